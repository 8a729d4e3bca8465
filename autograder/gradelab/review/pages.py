"""The HTML pages. Each is one file that works offline, and escapes all that students wrote."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from gradelab.classroom.records.scoring import pass_mark
from gradelab.classroom.standing import Standing
from gradelab.classroom.summary import ClassSummary
from gradelab.classroom.term import Term
from gradelab.grade.results import Scale
from gradelab.labcheck import wording

from . import cells
from .code import highlighted
from .comments import feedback_comment, feedback_notebook
from .grades import grades_csv, number, similar_csv

__all__ = [
    "feedback_comment",
    "feedback_notebook",
    "feedback_page",
    "grades_csv",
    "report_page",
    "similar_csv",
]


@cache
def environment() -> Environment:
    made = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters.update(
        number=number,
        highlighted=highlighted,
        prose=lambda text: Markup(wording.with_code_spans(text)),
        link=cells.link,
        page_link=cells.page_link,
        state=cells.state,
    )
    made.globals.update(
        also=cells.also,
        score_cells=cells.score_cells,
        evidence=wording.evidence,
        pointers=wording.pointers,
        words=wording.STATUS_WORDS,
        marks=wording.MARKS,
        which_definition=wording.which_definition,
    )
    return made


def feedback_page(standing: Standing, title: str) -> str:
    return _page("feedback.html", standing=standing, result=standing.result, title=title)


def report_page(summary: ClassSummary, messages: Sequence[str]) -> str:
    note = scale_note(summary.outline.scale)
    return _page("report.html", summary=summary, messages=messages, scale_note=note)


def term_page(term: Term, rule: str, messages: Sequence[str]) -> str:
    return _page("term.html", term=term, rule=rule, messages=messages)


def scale_note(scale: Scale) -> str:
    """Why totals are not the sum of the questions, if they are not."""
    if scale.score_threshold is not None:
        return f"{pass_mark(scale)} That is score_threshold, in otter_config.json."
    if round(scale.max_score - scale.points, 6):
        return (
            f"The questions' {number(scale.points)} points are scaled to "
            f"{number(scale.max_score)}. That is points_possible, in otter_config.json."
        )
    return ""


def _page(template: str, **values: object) -> str:
    return wording.printable(environment().get_template(template).render(values))
