"""The HTML pages. Each is one file that works offline, and escapes all that students wrote."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from gradelab.grade.results import Result
from gradelab.labcheck import wording

from .grades import number
from .summary import ClassSummary


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        number=number,
        prose=lambda text: Markup(wording.with_code_spans(text)),
        link=lambda path: quote(path, errors="replace"),
    )
    environment.globals.update(
        evidence=wording.evidence, words=wording.STATUS_WORDS, marks=wording.MARKS
    )
    return environment.get_template(name)


def feedback_page(result: Result, title: str) -> str:
    return wording.printable(_template("feedback.html").render(result=result, title=title))


def report_page(summary: ClassSummary, messages: Sequence[str]) -> str:
    return wording.printable(_template("report.html").render(summary=summary, messages=messages))
