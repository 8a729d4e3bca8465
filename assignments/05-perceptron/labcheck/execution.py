"""Running a notebook from top to bottom, with a pause wherever a question is to be tried."""

from __future__ import annotations
import __future__

import ast
import linecache
import re
import sys
from abc import ABC, abstractmethod
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import ModuleType, SimpleNamespace
from typing import Any

from .cells import Statement, needs, statements
from .key import Key, Question, cell_digest
from .lesson_names import LessonNames
from .outcomes import MAX_TEXT, Raised, Stopped
from .quiet import do_nothing
from .seeding import Seeding
from .storage import storable
from .watchdog import TimeIsUp

STATEMENT_SECONDS = 10.0
MAX_CHECKPOINTS = 200
_LONG_CELL = 2000  # characters, from which even reading a cell is watched
STUB = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError\(\)\s*\Z")
_INERT_CHECKS = ("check_all", "validate", "public", "hidden_main", "hidden_edge")
_INERT_OTTER = ("check_all", "export", "to_pdf", "run_plugin", "add_plugin_files")

Cells = Mapping[int, str]  # the code cells, by their number in the notebook
Checks = Mapping[int, Sequence[str]]


@storable
@dataclass(frozen=True)
class RunOptions:
    pass_over: bool = True  # go on in a cell after an error, where Jupyter would leave the cell
    display_until: int = 0  # up to this cell, the display cells that bind a name are run too

    def cells_to_run(self, cells: Cells, key: Key) -> Cells:
        return {
            number: f"%%needs {name}"
            if (name := key.check_cells.get(cell_digest(source)))
            else source
            for number, source in cells.items()
            if (binds := key.display_cells.get(cell_digest(source))) is None
            or (binds and number <= self.display_until)
        }


@storable
@dataclass(frozen=True)
class Span:
    """Where a statement stands. One with no lines is the reading of its cell."""

    cell: int
    first: int = 0
    last: int = 0

    def text(self, cells: Cells) -> str:
        lines = cells.get(self.cell, "").split("\n")
        return "\n".join(lines[self.first - 1 : self.last] if self.first else lines)


@dataclass(frozen=True)
class Failure:
    span: Span
    outcome: Raised | Stopped
    is_alone: bool = False  # nothing ran that Jupyter would have left out


def other_options(
    failures: Sequence[Failure],
    missing: Iterable[str],
    cells: Cells,
    key: Key,
) -> list[RunOptions]:
    """The other ways to run a notebook that could give another result, by what the first showed.

    `missing` holds the names that questions with lost points did not find.
    """
    names = set(missing)
    for each in reversed(failures):
        name = each.outcome.missing_name if isinstance(each.outcome, Raised) else None
        if name and names.intersection(re.findall(r"\w+", each.span.text(cells))):
            names.add(name)
    options = [RunOptions()]
    if not all(each.is_alone for each in failures):
        options.append(RunOptions(pass_over=False))
    binding = [
        n for n, each in cells.items() if names & {*key.display_cells.get(cell_digest(each), ())}
    ]
    options += [replace(each, display_until=max(binding)) for each in options if binding]
    return options[1:]


class Execution(ABC):
    """A subclass says what happens at a checkpoint, and how a statement is watched."""

    def __init__(
        self, shell: Any, questions: Sequence[Question], lesson_names: Mapping[str, list[str]]
    ) -> None:
        self.namespace: dict[str, Any] = shell.user_ns
        self.questions = {each.name: each for each in questions}
        self.lent: dict[str, Any] = {}  # right answers, which stand whatever a cell binds
        self.passed: set[str] = set()  # these need no further try
        self.bindings: dict[str, list[tuple[Span, Any]]] = {
            name: [] for each in questions for name in each.defines
        }
        self._functions = {each.name for each in questions if each.kind in ("function", "class")}
        self._compile = shell.compile
        self._lesson = LessonNames(lesson_names, self.questions)
        self._globals = self.namespace  # the lesson's own, while one of its cells runs
        self._spans: dict[str, list[Span]] = defaultdict(list)  # by the file name of their cell
        self._checkpoints = 0
        self._stubs: set[Span] = set()
        self._too_early: list[tuple[Span, ast.stmt]] = []
        # The checks that the notebook imports are now these. The last two serve nbgrader's cells.
        package = sys.modules.setdefault("labcheck", ModuleType("labcheck"))
        for name in ("notebook", "scoring", "graded_cells"):
            module = sys.modules[f"labcheck.{name}"] = ModuleType(f"labcheck.{name}")
            vars(module).update(dict.fromkeys(_INERT_CHECKS, do_nothing), check=self._check)
            setattr(package, name, module)
        # And so are those of a notebook that Otter handed out.
        grader = SimpleNamespace(**dict.fromkeys(_INERT_OTTER, do_nothing), check=self._check)
        otter = sys.modules["otter"] = ModuleType("otter")
        vars(otter).update(Notebook=lambda *args, **kwargs: grader)

    @abstractmethod
    def checkpoint(self, names: list[str]) -> None:
        """Try these questions now, and add to `passed`."""

    @abstractmethod
    def failed(self, failure: Failure) -> None: ...

    def may_run(self, span: Span) -> bool:
        return True

    def execute(self, code: Any, scope: Mapping[str, Any]) -> Raised | Stopped | None:
        try:
            exec(code, self._globals, scope)
        except (TimeIsUp, MemoryError):
            raise
        except BaseException as error:
            return Raised.of(error, self._globals)
        return None

    def run(self, cells: Cells, pass_over: bool, seeding: Seeding, checks: Checks) -> None:
        """`checks` has questions to try after a cell, beside those that the cells ask for."""
        for number in sorted({*cells, *checks}):
            source = cells.get(number, "")
            if self.questions and self.passed.issuperset(self.questions):
                return
            seeding.apply(self.namespace)
            self._check(*(waits_for := needs(source)) or ())
            is_readable = len(source) < _LONG_CELL or self.may_run(Span(number))
            if waits_for is None and is_readable:
                self._run_cell(number, source, pass_over)
                self._lesson.after_cell(source, self.namespace)
            elif is_readable and self.passed.issuperset(waits_for or ()) and "\n" in source:
                with self._lesson.scope(self.namespace) as self._globals:
                    self._run_cell(number, source, pass_over)
                self._globals = self.namespace
            self._check(*(each for each in checks.get(number, ()) if each not in (waits_for or ())))

    def statement_at(self, filename: str, line: int) -> Span | None:
        ran = self._spans.get(filename, ())
        return next((each for each in ran if each.first <= line <= each.last), None)

    def finish(self) -> None:
        """Try the questions at the end, and again if an accident of order can be undone."""
        self._check(*self.questions)
        if not self.passed.issuperset(self.questions) and self._undo_accidents():
            self._check(*self.questions)

    def _check(self, *names: object, name: object = None, **others: object) -> None:
        open_ones = [each for each in self.questions if each in (*names, name)]
        open_ones = [each for each in open_ones if each not in self.passed]
        self._checkpoints += bool(open_ones)
        if open_ones and (self._checkpoints < MAX_CHECKPOINTS or names == tuple(self.questions)):
            self.checkpoint(open_ones)

    def _run_cell(self, number: int, source: str, pass_over: bool) -> None:
        filename = _filename(number)
        linecache.cache[filename] = (0, None, source.split("\n"), filename)
        found = statements(source)
        if not pass_over and any(isinstance(each.node, SyntaxError) for each in found):
            return
        for statement in found:
            span = Span(number, statement.first, statement.last)
            self._spans[filename].append(span)
            if statement is found[-1] and STUB.search(source):
                self._stubs.add(span)
            if outcome := self._run_statement(span, statement):
                is_syntax = isinstance(statement.node, SyntaxError)
                is_alone = len(found) == 1 if is_syntax else statement is found[-1]
                self.failed(Failure(span, outcome, is_alone))
                if not pass_over:
                    return

    def _run_statement(self, span: Span, statement: Statement) -> Raised | Stopped | None:
        if isinstance(node := statement.node, SyntaxError):
            return _syntax_error(node, span)
        outcome = self._run_node(span, node, self._globals)
        if (
            isinstance(outcome, Raised)
            and outcome.error == "NameError"
            and self._globals is self.namespace
        ):
            self._too_early.append((span, node))
        return outcome

    def _run_node(
        self, span: Span, node: ast.stmt, scope: Mapping[str, Any]
    ) -> Raised | Stopped | None:
        if not self.may_run(span):
            return None
        try:
            code = self._compile(ast.Module([node], []), _filename(span.cell), "exec")
        except SyntaxError as error:
            return _syntax_error(error, span)
        outcome = self.execute(code, scope)
        self.namespace.update(self.lent)
        for name, earlier in self.bindings.items():
            value = self.namespace.get(name, ...)
            is_answer = callable(value) if name in self._functions else value is not ...
            if is_answer and not (earlier and earlier[-1][1] is value):
                earlier.append((span, value))
        return outcome

    def _undo_accidents(self) -> bool:
        """Runs again what came before a name that it needs, and finds overwritten answers."""
        before = len(self._too_early)
        self._compile.flags |= __future__.annotations.compiler_flag  # as from Python 3.14 on
        for last_try in (False, False, True):
            waiting, self._too_early = self._too_early, []
            for span, node in waiting:
                # A default such as `x=x`, from a file that is not here, need not cost the function.
                scope: Mapping[str, Any] = self.namespace
                if last_try and isinstance(node, ast.FunctionDef):
                    builtins = vars(sys.modules["builtins"])
                    scope = ChainMap(self.namespace, builtins, defaultdict(do_nothing))
                if self._run_node(span, node, scope):
                    self._too_early.append((span, node))
        changed = len(self._too_early) < before
        for name in self._functions:
            answers = [
                value
                for span, value in self.bindings[name]
                if span not in self._stubs and getattr(value, "__module__", "") == "__main__"
            ]
            if answers and not any(value is self.namespace.get(name) for value in answers):
                self.namespace[name], changed = answers[-1], True
        return changed


def _filename(cell: int) -> str:
    return f"<cell {cell}>"


def _syntax_error(error: SyntaxError, span: Span) -> Raised:
    line = linecache.getline(_filename(span.cell), error.lineno or span.first).strip()
    texts = (error.msg, line)
    detail, line = (text[:MAX_TEXT].encode(errors="replace").decode() for text in texts)
    return Raised("SyntaxError", detail, line=line)
