"""A question's result as plain text and as HTML. Whatever a student wrote stays text."""

from __future__ import annotations

import re
from html import escape
from textwrap import indent

from .marks import LOOK_AT, UNPROVEN_BY_AN_EDIT, Mark
from .result import Example, QuestionResult

STATUS_WORDS = {
    "passed": "passed",
    "partial": "nearly there",
    "failed": "not right yet",
    "error": "raised an error",
    "timeout": "did not finish",
    "blocked": "waiting",
    "not_attempted": "not attempted",
    "unmarked": "to be marked by a person",
}
MARKS = {"passed": "✓", "partial": "◐", "blocked": "…", "not_attempted": "○", "unmarked": "✎"}
_COLOURS = {"passed": "#009e73", "partial": "#e69f00", "unmarked": "#0072b2"}
_COLOURS |= dict.fromkeys(["blocked", "not_attempted"], "#888")
_CODE = "font-family:monospace;white-space:pre-wrap;overflow-wrap:anywhere"
_UNDERLINE = (
    "text-decoration:underline 2px #d55e00;text-underline-offset:.25em;background:#d55e0022"
)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Without the characters that steer a terminal or reverse the text."""
    return _UNPRINTABLE.sub("\ufffd", text)


def headline(result: QuestionResult) -> str:
    if result.provisional:
        return f"◇ {result.name}: answered"
    return f"{MARKS.get(result.status, '✗')} {result.name}: {STATUS_WORDS[result.status]}"


def sentences(result: QuestionResult) -> list[str]:
    lines = [] if result.message == "Passed." else [result.message]
    if result.mistake:
        lines += [f"Mistake: {result.mistake_name}.", f"Hint: {result.hint}"]
    return [*lines, which_definition(result)] if result.graded else lines


def which_definition(result: QuestionResult) -> str:
    return f"`{result.name}` is defined more than once. The one in {result.graded} was graded."


def pointers(result: QuestionResult) -> list[tuple[str, Mark]]:
    """Each marked line, with the sentence that goes above it."""
    edited = [mark for mark in result.marks if mark.kind not in UNPROVEN_BY_AN_EDIT]
    found = []
    for mark in result.marks:
        where = "your lambda" if mark.function == "<lambda>" else f"`{mark.function}`"
        if mark.kind == "raises":
            found.append((f"The error comes from this line of {where}:", mark))
        elif mark.kind == "unused":
            found.append(
                (f"{where} never uses its parameter `{mark.line[mark.start : mark.end]}`:", mark)
            )
        elif mark.kind == "nonfinite":
            found.append((f"NaN or infinity first arises in this line of {where}:", mark))
        elif mark.kind == "forbidden":
            found.append((f"It is in this line of {where}:", mark))
        elif mark.kind == "returns":
            found.append((f"This is where {where} returns:", mark))
        elif mark is edited[0]:
            more = " and one more" * (len(edited) == 2) + " and a few more" * (len(edited) > 2)
            found.append(
                (
                    f"A small change here in {where}{more} would put this case right. "
                    f"{LOOK_AT[mark.kind]}",
                    mark,
                )
            )
        else:
            found.append((f"Also here in {where}. {LOOK_AT[mark.kind]}", mark))
    return found


def evidence(result: QuestionResult) -> list[tuple[str, str]]:
    example = result.example or Example("", "")
    rows = [("input", example.call), ("expected", example.expected), ("got", example.got)]
    return [(label, text) for label, text in rows if text]


def _underlined_text(mark: Mark) -> str:
    indentation = len(mark.line) - len(mark.line.lstrip())
    carets = " " * (mark.start - indentation) + "^" * (mark.end - mark.start)
    return indent(f"{mark.line.strip()}\n{carets}".rstrip(), "    ")


def underlined_html(mark: Mark) -> str:
    line = mark.line
    parts = line[: mark.start].lstrip(), line[mark.start : mark.end], line[mark.end :]
    before, inside, after = (escape(printable(each)) for each in parts)
    underlined = f'<u style="{_UNDERLINE}">{inside}</u>'
    return f'<div style="{_CODE};padding-left:1em">{before}{underlined}{after}</div>'


def details(result: QuestionResult) -> str:
    places = [f"{sentence}\n{_underlined_text(mark)}" for sentence, mark in pointers(result)]
    rows = [f"{label:<10}{indent(text, ' ' * 10).lstrip()}" for label, text in evidence(result)]
    return printable("\n".join([*sentences(result), *places, *rows, result.slope_check]).strip())


def as_text(result: QuestionResult) -> str:
    return f"{headline(result)}\n{indent(details(result), '  ')}".strip()


def with_code_spans(text: str) -> str:
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(printable(text)))


def box(status: str, title: str, body: str = "") -> str:
    """Sets no text colour and a see-through background, so it suits light and dark themes."""
    colour = _COLOURS.get(status, "#d55e00")
    return (
        f'<div class="labcheck labcheck-{status} tex2jax_ignore mathjax_ignore" style="border-left:'
        f'4px solid {colour};background:#8881;padding:.5em .9em;line-height:1.5">'
        f"<b>{with_code_spans(title)}</b>{body}</div>"
    )


def as_html(result: QuestionResult, note: str = "") -> str:
    said = [
        re.sub("^Mistake: .*", r"<b>\g<0></b>", with_code_spans(each)) for each in sentences(result)
    ]
    places = "".join(
        f"<div>{with_code_spans(s)}</div>{underlined_html(m)}" for s, m in pointers(result)
    )
    rows = "".join(
        f'<div style="display:flex;gap:1em"><span style="flex:0 0 5em;opacity:.75">{label}</span>'
        "<span "
        f'style="{_CODE}">{escape(printable(text))}</span></div>'
        for label, text in evidence(result)
    )
    parts = ["".join(f"<div>{line}</div>" for line in said), places, rows]
    parts += map(with_code_spans, [result.slope_check, note])
    body = "".join(f'<div style="margin-top:.4em">{part}</div>' for part in parts if part)
    return box("unmarked" if result.provisional else result.status, headline(result), body)
