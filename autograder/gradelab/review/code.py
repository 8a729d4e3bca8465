"""A student's code as HTML: highlighted, with the marked places underlined."""

from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from itertools import chain, groupby
from typing import Any

from markupsafe import Markup

from gradelab.labcheck.marks import Mark

_CLASSES = {
    "Keyword": "k",
    "Comment": "c",
    "String": "s",
    "Number": "d",
    "Builtin": "b",
    "Word": "k",
}


def highlighted(code: str, marks: Sequence[Mark] = ()) -> Markup:
    # A class writes the same lines over and over, and the lexer is slow.
    spans_lines = any(each in code for each in ('"""', "'''", "\\\n"))
    parts = [code] if spans_lines else code.splitlines(keepends=True)
    classes = list(chain.from_iterable(map(_classes, parts)))
    for mark in marks:
        line, indentation = mark.line.strip(), len(mark.line) - len(mark.line.lstrip())
        if (at := code.find(line, max(code.find(f"def {mark.function}("), 0))) >= 0:
            first, last = (
                (mark.start - indentation, mark.end - indentation) if mark.end else (0, len(line))
            )
            span = slice(at + max(first, 0), at + last)
            classes[span] = [f"{each} marked" for each in classes[span]]
    pieces, start = [], 0
    for name, run in groupby(classes):
        end = start + len(list(run))
        text, start = escape(code[start:end]), end
        pieces.append(f'<span class="{name}">{text}</span>' if name else text)
    return Markup("".join(pieces))


@lru_cache(2048)
def _classes(code: str) -> list[str]:
    """One for each character."""
    classes = [""] * len(code)
    for start, kind, text in _lexer().get_tokens_unprocessed(code):
        name = next(filter(None, map(_CLASSES.get, kind)), "")
        classes[start : start + len(text)] = [name] * len(text)
    return classes


@cache
def _lexer() -> Any:
    from pygments.lexers.python import PythonLexer

    return PythonLexer()
