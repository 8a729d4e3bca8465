"""Feedback for places that take no web page: a gradebook's comment cell, and a notebook."""

import json
from html import escape

from gradelab.classroom.standing import Standing
from gradelab.labcheck import wording
from gradelab.labcheck.result import QuestionResult

from .grades import number

_PUBLIC_ONLY = "These are the results of the public checks."


def feedback_comment(standing: Standing) -> str:
    """HTML, with no tag but <br>."""
    lines = _about_the_total(standing)
    for each in standing.shown_questions:
        by_hand = standing.overrides.get(each.name)
        advice = f"{each.mistake_name}. {each.hint}" if each.mistake else each.message
        if by_hand and by_hand.mark:
            said = [advice] * (each.status != "unmarked") + standing.remarks_on(each.name)
            lines.append(f"{each.name}: {_verdict(standing, each)}. {' · '.join(said)}")
        elif each.status != "passed" and not (by_hand and standing.shows_scores):
            lines.append(f"{each.name}: {_verdict(standing, each)}. {advice}")
    texts = (escape(wording.printable(each), quote=False) for each in (*lines, *standing.notes))
    return "<br>".join(" ".join(each.split()) for each in texts)


def feedback_notebook(standing: Standing, title: str, group: str) -> str:
    """A group's goes to every member, so it holds nothing that was decided about one of them."""
    if group:
        shared = {name: each for name, each in standing.overrides.items() if each.is_for_group}
        standing = Standing(group, group, standing.result, standing.max_score, overrides=shared)
        total = [standing.result.message or "Your own grade is in the gradebook."]
    else:
        total = _about_the_total(standing)
    cells = [f"<h1>{escape(title)}</h1>{_paragraphs([standing.name or standing.student, *total])}"]
    for each in standing.shown_questions:
        heading = f"<h3>{escape(each.name)}: {_verdict(standing, each)}</h3>"
        heading += _paragraphs(standing.remarks_on(each.name))
        if each.status != "passed":
            heading += wording.as_html(each) if each.status != "unmarked" else ""
            heading += f"<pre>{escape(each.code)}</pre>" * bool(each.code)
        cells.append(heading)
    if standing.notes:
        cells.append(f"<h3>Notes</h3>{_paragraphs(standing.notes)}")
    notebook = {
        "cells": [
            {"cell_type": "markdown", "metadata": {}, "source": _one_block(each)} for each in cells
        ],
        "metadata": {},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return json.dumps(notebook, indent=1)


def _about_the_total(standing: Standing) -> list[str]:
    lines = [] if standing.total else [standing.result.message]
    if not standing.shows_scores:
        return [_PUBLIC_ONLY]
    if standing.score is not None:
        so_far = " so far" * bool(standing.unmarked)
        lines.append(f"Score: {number(standing.score)} / {number(standing.max_score)}{so_far}.")
    if standing.unmarked:
        lines.append(f"Still to be marked by a person: {', '.join(standing.unmarked)}.")
    return [each for each in (*lines, standing.scaling, *standing.adjustments) if each]


def _verdict(standing: Standing, question: QuestionResult) -> str:
    if (
        not standing.shows_scores
        and question.status == "unmarked"
        and question.name in standing.overrides
    ):
        return "marked"
    if not standing.shows_scores or (points := standing.points(question)) is None:
        return "answered" if question.provisional else wording.STATUS_WORDS[question.status]
    return f"{number(points)} / {number(question.max_score)}"


def _paragraphs(lines: list[str]) -> str:
    return "".join(f"<p>{wording.with_code_spans(each)}</p>" for each in lines)


def _one_block(html: str) -> str:
    """After a blank line, Markdown would take over again, and read a student's text as markup."""
    text = wording.printable(html).replace("\n", "&#10;").replace("$", "&#36;")
    return f'<div class="tex2jax_ignore mathjax_ignore">{text}</div>'
