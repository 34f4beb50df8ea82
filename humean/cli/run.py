"""`humean run`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import humean
from humean.cli import options
from humean.cli.summary import print_summary, summary_data
from humean.cli.terminal import print_folder, print_json
from humean.cli.waiting import Report, wait_for

if TYPE_CHECKING:
    from humean.scenarios.cuts import Cut
    from humean.scenarios.result import Result

Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where to store the results. Default: under results/, or with --json nowhere."),
]


@options.with_changes
def command(
    changes: options.Changes,
    scenario: options.ScenarioName,
    cuts: options.Cuts = None,
    out: Out = None,
    workers: options.Workers = None,
    as_json: options.AsJson = False,
) -> None:
    """Run a scenario, show its measures and store its results."""
    storing = out is not None or not as_json

    def simulate(report: Report) -> tuple["Result", list["Cut"]]:
        from humean.scenarios.cuts import Cut
        from humean.scenarios.result import require_room

        asked = [Cut.parse(cut) for cut in cuts or []]
        loaded = humean.load(scenario, changes.prepare())
        if storing:
            require_room(out, loaded.attachments())
        report("Model", None)
        expect = [cut.measure for cut in asked]
        return humean.run(loaded, workers=workers, progress=partial(report, "Running"), expect=expect), asked

    result, asked = wait_for(simulate)
    try:
        if not as_json:
            print_summary(result, asked)
    finally:  # neither a closed pipe nor a mistyped cut may cost the results
        if storing:
            print_folder(result.store(out), error=as_json)
    if as_json:
        print_json(summary_data(result, asked))
