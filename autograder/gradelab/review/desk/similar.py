"""A pair of look-alike submissions, side by side."""

from collections import defaultdict

from flask import Blueprint, redirect, url_for
from markupsafe import Markup
from werkzeug import Response

from gradelab.classroom.similarity.likenesses import SOLUTION
from gradelab.classroom.similarity.traits import runs
from gradelab.notebook.outputs import ShownCell, shown_cell

from .class_view import ClassView
from .rendering import MAX_CHARACTERS
from .web import page, the_desk

views = Blueprint("similar", __name__)

OTHER_CELLS = "Other cells"


@views.get("/similar/<int:number>")
def pair(number: int) -> str | Response:
    view = the_desk().view
    if not 1 <= number <= len(view.similar):
        return redirect(url_for("marking.overview"))
    found = view.similar[number - 1]
    shared = view.run.likenesses.shared_traits(found)
    sides = [_own_cells(view, each) for each in (found.student, found.other)]
    parts = {
        name: [[_with_shared_lines(cell, shared) for cell in side.get(name, ())] for side in sides]
        for name in (*view.outline.questions, OTHER_CELLS)
        if any(name in side for side in sides)
    }
    parts = dict(sorted(parts.items(), key=lambda part: "<mark>" not in str(part[1])))
    return page("similar.html", pair=found, number=number, parts=parts, solution=SOLUTION)


def _own_cells(view: ClassView, student: str) -> dict[str, list[ShownCell]]:
    """By the question that they answer."""
    if student == SOLUTION:
        questions = view.guide.questions.items()
        return {name: list(map(shown_cell, each.model_answer)) for name, each in questions}
    attempt = view.attempts[view.rows[student].attempt]
    answers = result.questions if (result := view.result(attempt)) else []
    if not (cells := view.cells(attempt)):  # an earlier release kept no files
        return {each.name: [ShownCell(True, each.code)] for each in answers if each.code}
    found = defaultdict(list)
    for at, cell in cells.items():
        if cell.source.strip() and cell.source.strip() not in view.given:
            names = (
                each.name
                for each in answers
                if at in each.cells
                or (each.code and not each.cells and each.code.split("\n")[0] in cell.source)
            )
            found[next(names, OTHER_CELLS)].append(cell)
    return found


def _with_shared_lines(cell: ShownCell, shared: set[int]) -> Markup:
    text, marked = cell.source[:MAX_CHARACTERS], set[int]()
    for trait, first, last in runs(text, cell.is_code):
        if trait in shared:
            marked.update(range(text.count("\n", 0, first), text.count("\n", 0, last) + 1))
    return Markup("\n").join(
        Markup("<mark>{}</mark>").format(line) if at in marked and line.strip() else line
        for at, line in enumerate(text.split("\n"))
    )
