"""`humean sweep`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import humean
from humean.cli import options
from humean.cli.terminal import counted, print_folder, print_json, print_notes, print_table, say
from humean.cli.waiting import Report, wait_for

if TYPE_CHECKING:
    from humean.scenarios.sweeps.estimate import Estimate
    from humean.scenarios.sweeps.result import SweepResult

MOST_POINTS, MOST_MEASURES, MOST_FAILURES = 24, 3, 10  # that are printed

Out = Annotated[Path | None, typer.Option(metavar="DIR", help="The sweep's folder. Run again, a sweep resumes.")]
Workers = Annotated[int | None, typer.Option(min=1, metavar="N", help="Cores to use. Default: all.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's cluster.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Check every point, and estimate time and disk.")]
Export = Annotated[bool, typer.Option("--export", help="Also write figures as SVG and PDF, and tables as CSV.")]
NoReport = Annotated[bool, typer.Option("--no-report", help="Do not draw report.html.")]


@options.with_changes
def command(
    changes: options.Changes,
    scenario: options.ScenarioName,
    out: Out = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    dry_run: DryRun = False,
    export: Export = False,
    no_report: NoReport = False,
    as_json: options.AsJson = False,
) -> None:
    """Run a scenario at every point of its [sweep] table."""

    def estimate(report: Report) -> "Estimate":
        return humean.dry_run(scenario, changes.prepare(), out=out, workers=workers, progress=report)

    def simulate(report: Report) -> "SweepResult":
        if out is None:
            raise humean.InputError("say where the results go, with --out DIR; or size the sweep up with --dry-run")
        overrides = changes.prepare()
        result = humean.sweep(
            scenario, overrides, out=out, workers=workers, scheduler=scheduler, report=not no_report, progress=report
        )
        if export:
            report("Exporting", 1)
            result.export()
        return result

    if dry_run:
        size = wait_for(estimate)
        if as_json:
            print_json(asdict(size))
        else:
            _print_estimate(size)
        return
    result = wait_for(simulate)
    show(result, as_json)
    if export:
        say(f"Export:  {result.folder / 'export'}", error=as_json)
    if len(result.failures):
        raise typer.Exit(1)


def show(result: "SweepResult", as_json: bool) -> None:
    from humean.scenarios.sweeps.grid import describe

    failures: list[Any] = result.failures.head(MOST_FAILURES).to_dict("records")
    if as_json:
        facts = {key: result.info[key] for key in ("seed", "points", "plays", "finished")}
        facts |= {"failed": len(result.failures), "failures": failures, "notes": result.notes}
        print_json({"title": result.title, "keys": result.keys, "folder": str(result.folder)} | facts)
    else:
        _print_summary(result)
    for failure in failures:
        error = failure.pop("error")
        say(f"Failed at {describe(failure)}: {error}", error=True)
    if failures:
        tally = f"{len(result.failures):,} of {counted(result.info['points'], 'point')} failed"
        say(f"{tally}; see {result.folder / 'failures.parquet'}. Running again tries only those.", error=True)


def _print_summary(result: "SweepResult") -> None:
    if result.title:
        say(result.title)
    say(f"{counted(result.info['points'], 'point')}, seed {result.info['seed']}")
    if result.info["finished"] and result.measures:
        if result.info["points"] <= MOST_POINTS:
            _print_points(result)
        else:
            say("They are too many to show here; summary.csv has each one's means.")
    print_notes(result.notes)
    print_folder(result.folder)


def _print_points(result: "SweepResult") -> None:
    from humean.scenarios.intervals import with_interval
    from humean.scenarios.sweeps.grid import as_text

    shares = [name for name in result.measures if name.startswith("share.")]
    measures = [result.measures[0], *(shares if len(shares) > 1 else [])][:MOST_MEASURES]
    points: dict[tuple[str, ...], dict[str, str]] = {}
    for row in result.summary(measures).to_dict("records"):
        mean, interval = with_interval(row["mean"], row["low"], row["high"])
        cells = points.setdefault(tuple(as_text(row[key]) for key in result.keys), {})
        cells[row["measure"]] = f"{mean} ({interval})" if interval else mean
    rows = ([*point, *(cells.get(name, "") for name in measures)] for point, cells in points.items())
    say()
    print_table([*result.keys, *measures], rows)


def _print_estimate(size: "Estimate") -> None:
    from rich.filesize import decimal

    say(f"{counted(size.points, 'point')}, all valid, with {counted(size.replicates, 'replicate')} in all")
    left = f", of which {size.plays_left:,} remain" if size.plays_left < size.plays else ""
    say(f"Plays: up to {size.plays:,}{left}")
    say(f"Time:  about {_duration(size.seconds)} on {counted(size.cores, 'core')}, besides starting and compiling")
    say(f"Disk:  about {decimal(size.bytes)}")


def _duration(seconds: float) -> str:
    units = {"day": 86_400, "hour": 3600, "minute": 60}
    unit, length = next((each for each in units.items() if seconds >= 2 * each[1]), ("second", 1))
    return counted(max(1, round(seconds / length)), unit)
