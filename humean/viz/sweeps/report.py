"""A sweep's report, its overview figure, and its figures as files."""

import re
from collections.abc import Iterator

from matplotlib.figure import Figure

from humean.scenarios.sweeps.grid import SAMPLE, describe
from humean.scenarios.sweeps.result import SweepResult
from humean.viz.figures import MOST_CHARTS, arranged
from humean.viz.page import fill, provenance
from humean.viz.sweeps.choosing import Charts

MOST_FAILURES = 20
MOST_CHARACTERS = 20_000  # of the scenario


def render(result: SweepResult) -> str:
    charts, failures = Charts(result), result.failures
    sections = charts.sections()
    fewest, most = min(charts.replicates, default=0), max(charts.replicates, default=0)
    return fill(
        "sweep.html",
        title=result.title or "Untitled sweep",
        settings=result.settings,
        setup={
            "swept": ", ".join(key for key in result.keys if key != SAMPLE),
            "points": f"{result.info['points']:,}",
            "replicates of each": f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}",
            "seed": str(result.settings["seed"]),
        },
        notes=[*result.notes, *charts.notes, *(["One replicate gives no intervals."] if most == 1 else [])],
        sections=sections,
        failed=len(failures),
        failures=[(row.pop("error"), describe(row)) for row in failures.head(MOST_FAILURES).to_dict("records")],  # type: ignore[arg-type]
        toml=result.toml if len(result.toml) <= MOST_CHARACTERS else "# Too long to show: see scenario.toml.",
        provenance=provenance(result.info),
    )


def overview(result: SweepResult) -> Figure:
    """The first charts of each section, on one sheet."""
    sections = Charts(result).sections()
    charts = [chart for section in sections for chart in section.charts[: MOST_CHARTS // len(sections)]]
    return arranged(charts, result.title, f"Means across replicates. Seed {result.settings['seed']}.")


def figure_files(result: SweepResult) -> Iterator[tuple[str, bytes]]:
    """Each chart alone, as SVG and PDF with its text as text, and one file of all their captions."""
    charts, captions = [chart for section in Charts(result).sections() for chart in section.charts], []
    for number, chart in enumerate(charts, 1):
        name = f"{number:02}-" + "-".join(re.findall(r"[a-z0-9]+", chart.title.lower()))[:60]
        sheet = arranged([chart])
        yield f"{name}.svg", sheet.svg().encode()
        yield f"{name}.pdf", sheet.pdf()
        captions.append(f"{name}\n{chart.title}. {chart.caption}\n")
    yield "captions.txt", "\n".join(captions).encode()
