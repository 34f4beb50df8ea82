"""Filling a template: what every kind of report shares."""

import base64
from collections.abc import Mapping
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from humean.viz import palette, style
from humean.viz.chart import Chart


def fill(template: str, **values: Any) -> str:
    """Render one of `templates/`, which extends `page.html` and so needs a `title`. All text is escaped."""
    return _environment().get_template(template).render(palette=palette, **values)


def picture(chart: Chart) -> str:
    """A chart as a data URL. Inside an <img>, its ids and styles cannot clash with another's."""
    sheet = style.sheet()
    sheet.place(chart)
    return "data:image/svg+xml;base64," + base64.b64encode(sheet.svg().encode()).decode()


def provenance(info: Mapping[str, Any]) -> dict[str, str]:
    facts = {key: str(info[key]) for key in ("seed", "started", "system", "cpu") if key in info}
    if "seconds" in info:
        facts["took"] = f"{info['seconds']:,.2f} s"
    plugins = {f"plugin {plugin['file']}": f"SHA-256 {plugin['sha256']}" for plugin in info.get("plugins", [])}
    return facts | info.get("versions", {}) | plugins


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("humean.viz"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["picture"] = picture
    return environment
