"""How a result shows itself in a notebook."""

from collections.abc import Iterable
from html import escape


def cell(heading: str, table: str, notes: Iterable[str]) -> str:
    """The table is HTML and the rest is text, in which MathJax must not look for formulas."""
    remarks = "".join(f"<p>{escape(note)}</p>" for note in notes)
    return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(heading)}</b></p>{table}{remarks}</div>'
