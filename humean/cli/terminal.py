"""Writing text, tables, numbers and JSON. Users' text is never read as markup or as terminal codes."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def harmless(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda code: repr(code[0])[1:-1], text)


def say(text: str = "", *, error: bool = False) -> None:
    print(harmless(text), file=sys.stderr if error else sys.stdout, flush=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Aligned columns, folded to fit a terminal, and one line a row when piped."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(harmless(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 10_000, color_system=None)
    for line in console.render_lines(table, pad=False):
        say("".join(segment.text for segment in line).rstrip())


def print_json(data: Any) -> None:
    """NaN and infinity, which JSON lacks, become null."""
    finite = json.loads(json.dumps(data), parse_constant=lambda name: None)
    print(json.dumps(finite, indent=2), flush=True)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"\nNote: {note}")


def print_folder(folder: Path, *, error: bool = False) -> None:
    say(f"\nResults: {folder}", error=error)
    if (report := folder / "report.html").exists():
        say(f"Report:  {report}", error=error)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
