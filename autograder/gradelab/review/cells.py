"""The pieces of a table of students. They are in Python, since a report has thousands of them."""

from collections.abc import Iterable, Mapping
from functools import cache
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from gradelab.classroom.summary import StudentLine

from .grades import number, points


def link(path: str) -> str:
    return quote(path, errors="replace")


def page_link(row: StudentLine) -> Markup:
    return _anchor(row.feedback, row.student)


@cache
def _anchor(path: str, text: str) -> Markup:
    return Markup(f'<a href="{link(path)}">{escape(text)}</a>')


def also(student: str, name: str, ids: Iterable[str]) -> Markup:
    """What else a search finds the row by. No browser knows that Ł is a kind of L."""
    words = [each for each in ids if each != student]
    if not (text := " ".join([student, name, *words])).isascii():
        from anyascii import anyascii

        words.append(anyascii(text))
    return Markup(f' data-also="{escape(" ".join(words))}"' if words else "")


def state(row: StudentLine) -> str:
    more = {"late": row.days_late, f"{row.attempts} attempts": row.attempts > 1}
    flags = [word for word, is_so in (more | {"attention": row.concerns}).items() if is_so]
    return ", ".join([row.state.replace("_", " "), *flags])


def score_cells(row: StudentLine, questions: Mapping[str, float]) -> Markup:
    why = f' title="{escape(" ".join(row.adjustments))}"' if row.adjustments else ""
    so_far = "+" if row.unmarked and row.score is not None else ""
    cells = [
        f'<td class="n"{why}><b>{number(row.score)}{so_far}</b></td>',
        f'<td class="n">{number(row.raw_score)}</td>',
    ]
    for name, maximum in questions.items():
        cell = row.cells.get(name)
        if cell and cell.override:
            look = f'"n by-hand" title="{escape(cell.override)}"'
        elif cell and cell.points is not None:
            look = '"n"' if cell.points == maximum else '"n lost"'
        else:
            look = '"n soft"'
        cells.append(f"<td class={look}>{points(cell)}</td>")
    return Markup("".join(cells))
