"""`humean reproduce`."""

from collections import Counter
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

from humean.cli import options
from humean.cli.terminal import print_json, print_table, say
from humean.cli.waiting import Report, wait_for

if TYPE_CHECKING:
    from humean.scenarios.reproduce.checking import Finding

Names = Annotated[
    list[str] | None, typer.Argument(metavar="[NAME]...", help="Rows, scenarios or topics. Default: all.")
]
Full = Annotated[bool, typer.Option("--full", help="Run every row at its published size.")]


def command(
    names: Names = None, full: Full = False, workers: options.Workers = None, as_json: options.AsJson = False
) -> None:
    """Simulate published figures and judge ours against them."""

    def simulate(report: Report) -> tuple[list["Finding"], list[str]]:
        from humean.scenarios.reproduce.checking import check, select

        rows = select(names or [])
        findings = check(rows, full=full, workers=workers, progress=report)
        judged = {finding.row.name for finding in findings}
        return findings, [row.name for row in rows if row.name not in judged]

    findings, left_out = wait_for(simulate)
    if as_json:
        print_json({"rows": [_data(finding) for finding in findings], "left_out": left_out, "full": full})
    else:
        _print(findings, left_out)
    if any(finding.verdict == "miss" for finding in findings):
        raise typer.Exit(1)


def _data(finding: "Finding") -> dict[str, Any]:
    row, ours = finding.row, finding.ours
    return {
        "name": row.name,
        "claim": row.claim,
        "source": row.source,
        "published": row.published,
        "reference": {"kind": type(row.expected).__name__.lower()} | vars(row.expected),
        "ours": asdict(ours),
        "verdict": finding.verdict,
        "note": row.note,
    }


def _print(findings: list["Finding"], left_out: list[str]) -> None:
    for source, members in groupby(findings, lambda finding: finding.row.source):
        group = list(members)
        say(source)
        print_table(["row", "published", "reference", "ours", "95% interval", "verdict"], map(_cells, group))
        say()
        for finding in group:
            say(f"  {finding.row.name}: {finding.row.claim}. {finding.row.note}".rstrip())
        say()
    verdicts = Counter(finding.verdict for finding in findings)
    say(f"{verdicts['match']} matched, {verdicts['miss']} missed, {verdicts['undecided']} too noisy to decide.")
    if left_out:
        say(f"Left out without --full: {', '.join(left_out)}.")


def _cells(finding: "Finding") -> list[str]:
    from humean.scenarios.intervals import with_interval

    row, ours = finding.row, finding.ours
    return [
        row.name,
        row.published,
        str(row.expected),
        *with_interval(ours.value, ours.low, ours.high),
        finding.verdict,
    ]
