"""The solved notebook before the real grader, in the real sandbox."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

from gradelab.authoring.imported import ImportedTests
from gradelab.authoring.loading import LESSON_SECONDS
from gradelab.authoring.source import LabSource
from gradelab.errors import UserError
from gradelab.grade.grader import Grader, sandbox_for
from gradelab.grade.results import Result
from gradelab.grade.sandbox_proof import run_cells, shortfalls
from gradelab.labcheck.key import Key
from gradelab.labcheck.wording import details
from gradelab.publish.notebooks import student_notebook
from gradelab.sandbox.host import Sandbox
from gradelab.sandbox.messages import SandboxPolicy

from .plain_run import grade_plainly

Grade = Callable[[list[str]], Result]  # of a notebook's code cells
_ON_WINDOWS = (
    "Windows has no sandbox, so the solved notebook and the untouched handout ran in a plain "
    "Python. Before the lab goes out, run `gradelab verify` where you will grade, as in WSL: only "
    "that runs every picture, with only the lab's packages, and shows that one mistake costs once."
)


@contextmanager
def warming_sandbox(source: LabSource, confined: bool) -> Iterator[Sandbox | None]:
    """It starts up beside whatever comes next. None on Windows."""
    if sys.platform == "win32":
        yield None
        return
    policy = SandboxPolicy(confined, secrets=(str(source.lab.course.root),))
    spec = replace(source.public_spec(source.public_key), **source.lab.settings.otter)
    with closing(sandbox_for(spec, policy)) as sandbox:
        sandbox.start()
        yield sandbox


def sandbox_findings(
    source: LabSource, key: Key, sandbox: Sandbox | None
) -> Iterator[tuple[bool, str]]:
    """Each with whether it is a problem, and not only worth knowing."""
    if not sandbox:
        yield False, _ON_WINDOWS
        yield from _grading_findings(source, key, partial(grade_plainly, source, key), [])
        return
    lesson, spec = source.lesson, replace(source.spec(key), solved_cells=[])
    cells = [cell for cell in lesson.cells if cell.statements]
    for failure in run_cells(sandbox, [cell.source for cell in cells], LESSON_SECONDS):
        place = lesson.place(cells[failure.span.cell - 1].line + max(failure.span.first, 1) - 1)
        cure = "Fix that line. It has only the handout's files and packages."
        yield True, f"{place}: the solved lesson stops here. {failure.outcome.sentence} {cure}"
        return
    grade = partial(_grade, Grader(spec, sandbox.policy, sandbox))
    yield from _grading_findings(source, key, grade, _costing_twice(source, grade))


def _grading_findings(
    source: LabSource, key: Key, grade: Grade, once_it_passes: Iterable[str]
) -> Iterator[tuple[bool, str]]:
    try:
        failing = list(_failing_solutions(source, key, grade))
        yield from ((True, each) for each in failing or once_it_passes)
        yield from _earning_blanks(source, grade)
    except UserError as refusal:
        yield True, str(refusal)


def _failing_solutions(source: LabSource, key: Key, grade: Grade) -> Iterator[str]:
    result = grade(source.solved_cells())
    for each in shortfalls(key, result.questions):
        declared = source.declared[each.name]
        if not isinstance(declared, ImportedTests):
            said = "\n".join([details(each), *result.notes])
            if variable := source.lab.settings.otter["seed_variable"]:
                said += f"\nThe grader changes {variable}. If that matters, remove seed_variable."
            yield f"{declared.place}: the solution of {each.name} fails in the sandbox.\n{said}"
            continue
        for case in declared.cases:
            if case.label in each.failed_tests and not case.unproven:
                yield (
                    f"{declared.places[case.label]}: the solution fails the test “{case.label}”. "
                    "Fix one of the two or, if that is meant, add `solution_fails=True`. Until "
                    f"then, nobody is scored.\n{details(each)}"
                )


def _costing_twice(source: LabSource, grade: Grade) -> Iterator[str]:
    for left_out in source.checks:
        for each in grade(source.solved_cells(without=left_out)).questions:
            if each.name in source.checks.keys() - {left_out} and each.score < each.max_score:
                yield (
                    f"{source.checks[each.name].place}: without an answer to {left_out}, the "
                    f"solution of {each.name} loses points too. Let it use {left_out} only by "
                    f"calling or reading it.\n{details(each)}"
                )


def _earning_blanks(source: LabSource, grade: Grade) -> Iterator[tuple[bool, str]]:
    """What an imported test gives for nothing is its author's decision."""
    cells = [each.source for each in student_notebook(source).cells if each.cell_type == "code"]
    for each in grade(cells).questions:
        if each.score:
            declared = source.declared[each.name]
            yield (
                each.name in source.checks,
                (
                    f"{declared.place}: the untouched handout earns {each.score:g} for "
                    f"{each.name}. Put the whole answer between the solution markers, or give the "
                    "points to a test that needs it."
                ),
            )


def _grade(grader: Grader, cells: list[str]) -> Result:
    notebook = {
        "cells": [{"source": each} for each in cells],
        "metadata": {"gradelab": {"lab": grader.lab}},
    }
    result = grader.grade("solution", [("solution.ipynb", json.dumps(notebook).encode())])
    if result.status != "graded":
        raise UserError(result.message)
    return result
