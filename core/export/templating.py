"""Fills in the templates, escaping every value unless the template says otherwise."""

from pathlib import Path
from typing import Any

import jinja2

from phraseweave.core.export.xml_text import legal

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
_TEMPLATES.filters["legal"] = legal


def render(template: str, **values: Any) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode()
