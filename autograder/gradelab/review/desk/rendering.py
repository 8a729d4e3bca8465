"""A notebook's cells as HTML in which nothing runs, and nothing is fetched."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from html import escape
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from gradelab.notebook.outputs import PICTURES, ShownCell
from gradelab.review.code import highlighted

MAX_CHARACTERS = 50_000  # of a cell's text, or of one output
MAX_OUTPUTS = 50
MAX_FORMULA = 3_000

_TAGS = """a b blockquote br caption code dd del div dl dt em h1 h2 h3 h4 h5 h6 hr i img li ol p pre
    s span strong sub sup table tbody td tfoot th thead tr u ul math menclose mfrac mi mn mo mover
    mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder
    munderover"""
_ATTRIBUTES = """accent colspan columnalign display displaystyle fence form linethickness
    mathvariant rowspan start stretchy"""
_NOT_LOADED = "[A picture that is not inside the notebook]"
_PICTURE_URLS = tuple(f"data:{each};base64," for each in PICTURES)
_MACRO = re.compile(r"\\(def|(re)?new\w+)\b")  # a few of these can expand for hours
_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def cell_html(cell: ShownCell) -> Markup:
    source = _shortened(cell.source)
    if not cell.is_code:
        return Markup('<div class="prose">{}</div>').format(_prose(source, cell.attachments))
    outputs = [_output(*each) for each in cell.outputs[:MAX_OUTPUTS]]
    if more := len(cell.outputs[MAX_OUTPUTS:]):
        outputs.append(_output("text/plain", f"… and {more} more outputs"))
    return Markup("<pre>{}</pre>{}").format(highlighted(source), Markup("").join(outputs))


def _output(kind: str, content: str) -> Markup:
    if kind in PICTURES:  # in an <img>, an SVG can neither run nor fetch anything
        return Markup('<img alt="A saved figure" src="{}">').format(content)
    if kind == "text/plain":
        return Markup('<pre class="output">{}</pre>').format(_shortened(_COLOUR.sub("", content)))
    text = _shortened(content)
    html = _cleaned(text, {}) if kind == "text/html" else _prose(text, {})
    return Markup('<div class="prose">{}</div>').format(html)


def _shortened(text: str) -> str:
    """A pasted picture is long, and is only a few characters to read."""
    pictures = sum(map(len, re.findall(r";base64,[\w+/=]+", text)))
    most = MAX_CHARACTERS + pictures
    return f"{text[:most]}\n… and {len(text) - most:,} more characters" if text[most:] else text


def _prose(text: str, attachments: Mapping[str, str]) -> Markup:
    return _cleaned(_markdown().render(text), attachments)


def _cleaned(html: str, attachments: Mapping[str, str]) -> Markup:
    def only_own_pictures(tag: str, name: str, value: str) -> str | None:
        if name != "src":
            return value
        url = attachments.get(unquote(value).removeprefix("attachment:"), value)
        return url if url.startswith(_PICTURE_URLS) else None

    return Markup(
        nh3.clean(
            html.encode(errors="replace").decode(),
            tags=set(_TAGS.split()),
            attributes={"*": set(_ATTRIBUTES.split()), "img": {"src"}},
            attribute_filter=only_own_pictures,
            set_tag_attribute_values={"img": {"alt": _NOT_LOADED}},
            url_schemes={"data", "attachment"},
        )
    )


@cache
def _markdown() -> MarkdownIt:
    return (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_formula)
        .use(amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True}))
    )


def _formula(latex: str, options: dict[str, Any]) -> str:
    """As it was typed, if it cannot be drawn."""
    if len(latex) <= MAX_FORMULA and not _MACRO.search(latex):
        with suppress(Exception):  # the library has no one type for bad input
            return convert(latex, display="block" if options["display_mode"] else "inline")
    return f"<code>{escape(latex)}</code>"
