"""Fills templates, in which every value stays text."""

import base64
import html
import re
import zlib
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup
from pydantic_core import from_json, to_json

from krafty_lib.report.findings import provenance
from krafty_lib.report.pages import assets
from krafty_lib.text.words import counted

# What would start emphasis, code, a link, a table cell or a formula, and GitHub's bare links.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]|~$#@]|:(?=//)|(?<=www)\.")


def render(template: str, **values: object) -> str:
    return _environment(is_markdown=template.endswith(".md")).get_template(template).render(values)


def pack(data: Mapping[str, Any]) -> Markup:
    """A block of a page's data, compressed; base64 can't hold markup."""
    # `json` and `zlib` would add two fifths to the time that a large site takes.
    text = to_json(data)
    if b"NaN" in text or b"Infinity" in text:
        from_json(text, allow_inf_nan=False)  # Refuses such a number, but not such a word.
    return Markup(base64.b64encode(zlib.compress(text, level=1)).decode())


def markdown_text(value: object) -> str:
    """Any value as one line that Markdown shows as it is; `Markup` is text of our own."""
    if isinstance(value, Markup):
        return value
    line = " ".join(str(value).split())
    return html.escape(_MARKDOWN_SYNTAX.sub(r"\\\g<0>", line), quote=False)


@cache
def _environment(*, is_markdown: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("krafty_lib.report"),
        autoescape=select_autoescape(["html", "svg"]),
        finalize=markdown_text if is_markdown else None,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {"counted": counted}
    environment.globals |= {
        "assets": assets,
        "credit": provenance.credit,
        "version": version("krafty"),
    }
    return environment
