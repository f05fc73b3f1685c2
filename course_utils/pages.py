"""HTML for notebooks and reports. Every value is escaped, so text stays text."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape


def _with_code(text: str) -> Markup:
    """Escape the text, then set what stands between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


_templates = Environment(
    loader=PackageLoader("course_utils"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["with_code"] = _with_code
_templates.filters["points"] = lambda points: f"{round(points, 2):g}"


def render(template: str, /, **values: Any) -> str:
    return _templates.get_template(f"{template}.html").render(values)
