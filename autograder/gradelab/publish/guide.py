"""Making a lab's guide for markers from its lesson."""

import io
import mimetypes
import sys
from base64 import b64encode
from contextlib import suppress
from itertools import takewhile
from types import ModuleType
from typing import Any
from urllib.parse import unquote

from gradelab.authoring.imported import ImportedTests
from gradelab.authoring.lab import WrittenChecks
from gradelab.authoring.lesson import Cell
from gradelab.authoring.markers import PICTURE
from gradelab.authoring.source import LabSource
from gradelab.authoring.workspace import as_in_the_notebook
from gradelab.grade.guide import Guide, NotebookCell, QuestionGuide
from gradelab.labcheck.cells import start_shell
from gradelab.labcheck.quiet import quietly
from gradelab.labcheck.seeding import seed_generators

from .notebooks import student_notebook


def guide_of(source: LabSource) -> Guide:
    lesson, figures = source.lesson, _model_figures(source)
    questions = {}
    for name, declared in source.declared.items():
        cells = lesson.questions[name]
        own = [each for each in cells if each.kind != "tests"]  # none, if it only has tests
        model = [_as_in_a_notebook(source, e) | {"outputs": figures.get(e, [])} for e in own]
        prompt = [_as_in_a_notebook(source, each) for each in _prompt(lesson.cells, cells[0])]
        rubric = declared.rubric if isinstance(declared, WrittenChecks) else {}
        questions[name] = QuestionGuide(prompt, model, rubric)
    imported = (each for each in source.declared.values() if isinstance(each, ImportedTests))
    given = [
        *(each.source for each in student_notebook(source).cells),
        *(case.probe.show([]) for each in imported for case in each.cases if case.public),
    ]
    checks = source.checks.items()
    return Guide(
        questions,
        given,
        [source.code(name, answer) for name, each in checks for answer in each.right_answers],
        [
            source.code(name, answer)
            for name, each in checks
            for mistake in each.mistakes.values()
            for answer in mistake.answers
        ],
    )


def _prompt(cells: list[Cell], first: Cell) -> list[Cell]:
    """From the last run of prose above the answer, unless that is an earlier question's."""
    above = list(takewhile(lambda each: not each.question, reversed(cells[: cells.index(first)])))
    code = list(takewhile(lambda each: each.kind != "markdown", above))
    prose = list(takewhile(lambda each: each.kind == "markdown", above[len(code) :]))
    return [*code, *prose][::-1] if prose else []


def _as_in_a_notebook(source: LabSource, cell: Cell) -> NotebookCell:
    """It carries the pictures that it shows."""
    paths = (unquote(path) for _, path in PICTURE.findall(cell.source))
    pictures = {
        path: {mimetypes.guess_type(path)[0]: b64encode(content).decode()}
        for path in paths
        if (content := source.lab.files.get(path.removeprefix("./")))
    }
    attachments = {**cell.attachments, **pictures}
    return {"cell_type": cell.kind, "source": cell.source, "attachments": attachments}


def _model_figures(source: LabSource) -> dict[Cell, list[dict[str, Any]]]:
    """The lesson runs again, since a later cell may have changed what a plot shows."""
    lesson = source.lesson
    cells = [each for each in lesson.cells if each.statements and not each.is_display]
    plots = [each for each in cells if each.question and lesson.kind(each.question) == "written"]
    if not plots:
        return {}
    figures = {}
    with as_in_the_notebook(source.lab):
        namespace = start_shell(ModuleType("__lesson__"), ".").user_ns
        exec("import numpy as np", namespace)
        seed_generators(0)
        for cell in cells[: cells.index(plots[-1]) + 1]:
            # `verify` reports a cell that fails. Here that costs only a picture.
            with quietly(), suppress(Exception):
                for statement in cell.statements:
                    exec(statement.code, namespace)
                if cell in plots:
                    figures[cell] = drawn_figures()
    return figures


def drawn_figures() -> list[dict[str, Any]]:
    """The open ones, as a cell's outputs."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    return [_output(pyplot.figure(each)) for each in pyplot.get_fignums()] if pyplot else []


def _output(figure: Any) -> dict[str, Any]:
    figure.savefig(buffer := io.BytesIO(), format="png", bbox_inches="tight")
    data = {"image/png": b64encode(buffer.getvalue()).decode()}
    return {"output_type": "display_data", "metadata": {}, "data": data}
