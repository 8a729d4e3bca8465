"""Reading an nbgrader source notebook, with nbgrader's own preprocessors."""

import ast
import logging
import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbgrader import utils
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from gradelab.authoring import markers
from gradelab.authoring.lesson import Statement
from gradelab.errors import UserError
from gradelab.labcheck.cells import statements
from gradelab.labcheck.missing import assigned_in, defined_in

from .assignment import Assignment, PeerQuestion, PeerTest

_SILENT = logging.Logger("nbgrader", logging.CRITICAL)  # its errors are told once, by us
_REGION_LINE = re.compile(r"(?m)^.*(BEGIN|END) (HIDDEN TESTS|MARK SCHEME).*\n?")
_MARK_SCHEME = re.compile(r"(?s)BEGIN MARK SCHEME[^\n]*\n(.*?)[^\n]*END MARK SCHEME")
_SOLUTION_LINE = re.compile(r"(?m)^([ \t]*).*?((?:BEGIN|END) SOLUTION).*$")
_AUTOTEST = re.compile(r"(?m)^\s*#+\s*(HASHED )?AUTOTEST\b")


def is_a_source(notebook: Any) -> bool:
    return any(utils.is_grade(each) or utils.is_task(each) for each in notebook.cells)


def read_source(path: Path, notebook: Any) -> Assignment:
    return _SourceReader(path, notebook).assignment


class _SourceReader:
    def __init__(self, path: Path, notebook: Any) -> None:
        self._path, self.assignment = path, Assignment("nbgrader")
        self._open: PeerQuestion | None = None  # the question that a test cell would belong to
        self._waiting: list[tuple[int, Any, Any]] = []  # answer cells that no test has followed yet
        self._tests_at: int | None = None  # where the open question's tests stand in the lesson
        for number, cell in enumerate(notebook.cells, 1):
            if "checksum" in cell.metadata.get("nbgrader", {}):
                raise UserError(
                    f"{path}, cell {number}: this is a released or submitted notebook, which has "
                    "no solutions. Import the one in source/."
                )
            self._read(number, cell, self._released(number, cell))
        self._give_out_untested()

    def _released(self, number: int, cell: Any) -> str:
        """What students see of it."""
        released = deepcopy(cell)
        try:
            for step in (ClearSolutions, ClearHiddenTests, ClearMarkScheme):
                step(log=_SILENT).preprocess_cell(released, {"language": "python"}, number)
        except RuntimeError as error:
            raise UserError(
                f"{self._path}, cell {number}: {' '.join(str(error).split()).rstrip('.')}. Fix "
                "that, so that nbgrader takes it."
            ) from None
        return str(released.source)

    def _read(self, number: int, cell: Any, released: str) -> None:
        assignment, marks = self.assignment, cell.metadata.get("nbgrader", {})
        if utils.is_task(cell):
            assignment.add_cell(cell.cell_type, released, cell)
            scheme = "\n".join(_MARK_SCHEME.findall(cell.source))
            self._add_written(number, marks, "markdown", scheme, cell)
        elif utils.is_solution(cell) and utils.is_grade(cell):
            self._add_written(number, marks, cell.cell_type, _answer(cell), cell)
        elif utils.is_solution(cell):
            self._open = None
            assignment.add_cell(cell.cell_type, _answer(cell), cell)
            self._waiting.append((number, marks.get("grade_id", "answer"), assignment.cells[-1]))
        elif utils.is_grade(cell) and cell.cell_type == "code":
            self._add_test(number, marks, cell.source, released)
        elif markers.holds_a_secret(cell.cell_type, released):
            assignment.remark(
                number, "left out: it is marked as a solution, but is no answer cell."
            )
        else:
            assignment.add_cell(cell.cell_type, released, cell)

    def _add_written(self, number: int, marks: Any, kind: str, source: str, cell: Any) -> None:
        wanted = marks["grade_id"]
        if kind == "code" and wanted in [*defined_in(source), *assigned_in(source)]:
            wanted += "-written"  # or the lesson would take it for a function to check
        points = marks.get("points") or 1
        question = self.assignment.add_question(
            wanted, number, is_written=True, written_points=points
        )
        if not marks.get("points"):
            self.assignment.remark(number, f"{question.name} has no points, and gets 1.")
        self.assignment.add_cell(kind, source, cell, heading=f"### QUESTION {question.name}")
        self._open = None

    def _add_test(self, number: int, marks: Any, source: str, released: str) -> None:
        assignment, label, points = self.assignment, marks["grade_id"], marks.get("points", 0)
        if _AUTOTEST.search(source):
            raise UserError(
                f"{self._path}, cell {number}: AUTOTEST lines become tests only when nbgrader runs "
                "them. Run `nbgrader generate_assignment --source_with_tests`, and import the "
                "notebook in source_with_tests/."
            )
        if self._open and self._tests_at is not None:
            del assignment.cells[self._tests_at]
        else:
            code = [each for each in self._waiting if each[2].cell_type == "code"]
            self._open = assignment.add_question(code[-1][1] if code else label, number)
            for each in code:
                self._waiting.remove(each)
                each[2].source = f"### QUESTION {self._open.name}\n{each[2].source}"
        self._tests_at = len(assignment.cells)
        assignment.add_cell("code", "", heading=f"### TESTS {self._open.name}")
        whole, shown = _REGION_LINE.sub("", source).strip("\n"), released.strip("\n")
        tests = [PeerTest(label, whole, "cell", points, hidden=whole != shown)]
        if whole != shown and _does_something(shown):
            tests.insert(0, PeerTest(f"{label}, visible part", shown, "cell", 0))
        for test in tests:
            test.setup = self._setup_for(test)
        self._open.tests += tests
        self._open.grade_ids.append(label)

    def _setup_for(self, test: PeerTest) -> str:
        """In nbgrader, a test sees what earlier ones imported, defined and assigned."""
        earlier = [
            e for q in self.assignment.questions for e in q.tests if test.hidden or not e.hidden
        ]
        given = "\n".join(each.source for each in self.assignment.cells if each.cell_type == "code")
        wanted, found = _free_names(test.code) - _bound(given), list[str]()
        for statement in reversed([each for one in earlier for each in _texts(one.code)]):
            if _bound(statement) & wanted:
                found.insert(0, statement)
                wanted = (wanted - _bound(statement)) | (_free_names(statement) - _bound(given))
        return "\n".join(found)

    def _give_out_untested(self) -> None:
        for number, name, cell in self._waiting:
            self.assignment.remark(
                number, f"no test follows the answer {name}, so a person marks it, for 1 point."
            )
            wanted = f"{name}-written" if name in _bound(cell.source) else name
            question = self.assignment.add_question(
                wanted, number, is_written=True, written_points=1
            )
            cell.source = f"### QUESTION {question.name}\n{cell.source}"


def _answer(cell: Any) -> str:
    return _SOLUTION_LINE.sub(r"\1### \2", cell.source)


def _nodes(source: str) -> list[ast.stmt]:
    return [each.node for each in statements(source) if isinstance(each.node, ast.stmt)]


def _texts(source: str) -> list[str]:
    lines = source.split("\n")
    return ["\n".join(lines[each.first - 1 : each.last]) for each in statements(source)]


def _does_something(source: str) -> bool:
    is_prose = (
        isinstance(e, ast.Expr) and isinstance(e.value, ast.Constant) for e in _nodes(source)
    )
    return not all(is_prose)


def _bound(source: str) -> set[str]:
    return {name for node in _nodes(source) for name in _statement(node).binds}


def _free_names(source: str) -> set[str]:
    """Those that it reads before it binds them."""
    free, bound = set[str](), set[str]()
    for each in map(_statement, _nodes(source)):
        free |= each.reads - bound
        bound |= each.binds
    return free


def _statement(node: ast.stmt) -> Statement:
    return Statement(node, compile(ast.Module([node], []), "<cell>", "exec"))
