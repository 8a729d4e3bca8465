"""The solved notebook and the student's, made from a lesson."""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode, v4

from gradelab.authoring.check_cells import CHECK, CHECK_ALL, IMPORT_CHECKS
from gradelab.authoring.datasets import stand_ins
from gradelab.authoring.lab import WrittenChecks
from gradelab.authoring.lesson import Cell
from gradelab.authoring.source import LabSource
from gradelab.files import digest

NOT_FOR_OTTER = "otter_ignore"

_HOW_IT_WORKS = """\
**How this lab works.** Run the cells in order, with Shift+Enter. Where a function says
`# YOUR CODE HERE`, replace that line and the `raise` below it with your code; the docstring says
all that is graded. The folded cell after it tells you at once whether it is right and, if not,
what to look at. A cell that begins with `%%needs` waits until the functions it names pass.

Your grade comes from the same checks on other numbers, so an honest answer that passes here
passes there. Keep each function's name. You may add cells and helper functions. Your functions may
import Python's own modules and these packages: {packages}."""

_HOW_ANY_LAB_WORKS = """\
**How this lab works.** Run the cells in order, with Shift+Enter. Put your answers in place of
`YOUR CODE HERE`, `...` and `Type your answer here`, and keep the names as they are. The folded cell
after each question checks your answer at once. {}You may add cells and helper functions. Your code
may import Python's own modules and these packages: {packages}."""
_GRADED_BY = {
    "checks": "A check that says *passed* is as strict as the grading. ",
    "hidden": "One that says *answered* has seen only part of what is graded. ",
    "a person": "A person marks written answers and plots: run a plot's cell before you save. ",
}


def solved_notebook(source: LabSource) -> NotebookNode:
    """With each rubric, for those who mark."""

    def solved(cell: Cell) -> str:
        declared = source.declared[cell.question or ""]
        is_last = source.ends_its_question(cell)
        rubric = declared.rubric if is_last and isinstance(declared, WrittenChecks) else {}
        lead = "# Rubric: " if cell.kind == "code" else "\n**Rubric:** "
        lines = [f"{lead}{item} ({points:g})" for item, points in rubric.items()]
        return "\n".join([source.solved(cell), *lines])

    return lab_notebook(source, solved)


def student_notebook(source: LabSource) -> NotebookNode:
    return lab_notebook(source, source.stub)


def lab_notebook(source: LabSource, answer: Callable[[Cell], str]) -> NotebookNode:
    lesson, cells = source.lesson, list[NotebookNode]()
    opening = [v4.new_markdown_cell(_introduction(source)), _code(IMPORT_CHECKS, role="import")]
    for cell in lesson.cells:
        if cell.kind == "code" or cell.question:
            cells, opening = cells + opening, []
        if not cell.question:
            role = "display" if cell.is_display else "setup"
            cells.append(_cell(cell, lesson.given_source(cell), role=role))
        elif cell.kind != "tests":
            cells.append(_cell(cell, answer(cell), role="answer", question=cell.question))
        if cell.question and source.ends_its_question(cell):
            cells.append(_code(CHECK.format(cell.question), role="check", question=cell.question))
        if cell is lesson.title_cell:
            cells, opening = cells + opening, []
    cells.append(
        v4.new_markdown_cell(
            "## How did you do?\n\nThis runs the saved notebook afresh, as the grader will, "
            "and checks all your answers."
        )
    )
    cells.append(_code(CHECK_ALL, role="summary"))
    for number, each in enumerate(cells, 1):
        each.id = f"cell-{number:03}"
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        "gradelab": {"lab": source.lab.name},
    }
    notebook: NotebookNode = v4.new_notebook(cells=cells, metadata=metadata)
    return notebook


def notebook_text(notebook: NotebookNode) -> str:
    """Sealed with a digest of its cells, by which a rebuild tells that nobody worked in it."""
    notebook.metadata.gradelab["cells"] = cells_digest(notebook.cells)
    return f"{nbformat.writes(notebook)}\n"


def cells_digest(cells: list[Any]) -> str:
    return digest("".join(cell["source"]).encode() for cell in cells)


def _cell(cell: Cell, text: str, **about: str) -> NotebookNode:
    if cell.kind == "code":
        return _code(text, **about)
    made: NotebookNode = (
        v4.new_markdown_cell(text) if cell.kind == "markdown" else v4.new_raw_cell(text)
    )
    # One that only a model answer shows stays behind with it.
    if shown := {n: each for n, each in cell.attachments.items() if n in unquote(text)}:
        made.attachments = shown
    if cell.question:
        made.metadata.gradelab = about
    return made


def _code(source: str, **about: str) -> NotebookNode:
    metadata: dict[str, Any] = {"gradelab": about}
    if about["role"] in ("display", "summary"):
        metadata["tags"] = [NOT_FOR_OTTER]
    if about["role"] in ("import", "check", "summary"):
        metadata["jupyter"] = {"source_hidden": True}
    cell: NotebookNode = v4.new_code_cell(source, metadata=metadata)
    return cell


def _introduction(source: LabSource) -> str:
    questions = source.public_key.questions
    packages = ", ".join(source.lab.settings.distributions)
    total = f"| **Total** | **{sum(each.points for each in questions):g}** |"
    if all(each.kind == "function" for each in questions):
        rows = "\n".join(f"| `{each.name}` | {each.points:g} |" for each in questions)
        table = f"| Function | Points |\n|:--|--:|\n{rows}\n{total}"
        parts = [table, _HOW_IT_WORKS.format(packages=packages)]
    else:
        ways = [
            "a person" if each.kind == "written" else "hidden" if each.provisional else "checks"
            for each in questions
        ]
        rows = "\n".join(
            f"| `{each.name}`{', marked by a person' * (way == 'a person')} | {each.points:g} |"
            for each, way in zip(questions, ways, strict=True)
        )
        said = "".join(text for way, text in _GRADED_BY.items() if way in ways)
        table = f"| Question | Points |\n|:--|--:|\n{rows}\n{total}"
        parts = [table, _HOW_ANY_LAB_WORKS.format(said, packages=packages)]
    data = (name.removeprefix("data/") for name in source.files)
    if made_up := stand_ins(source.lab.course.root / "data", data):
        parts.append(
            f"**About the data.** {' and '.join(f'`{name}`' for name in made_up)}: generated "
            "stand-in data, with the size, ranges and trends of the real data set. No row is a "
            "real record."
        )
    return "\n\n".join(parts)
