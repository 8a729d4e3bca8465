"""A lab as its author wrote it: the lesson, run, and the checks declared against it."""

import linecache
import os
import pickle
import random
import time
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from gradelab.errors import UserError
from gradelab.files import read_text
from gradelab.labcheck.cells import start_shell
from gradelab.labcheck.quiet import quietly
from gradelab.labcheck.seeding import seed_generators
from gradelab.labcheck.watchdog import TimeIsUp, run_limited

from .answers import Answer
from .blame import blaming_the_author
from .checks import QuestionChecks
from .code import answer_source, place_of
from .course import LabFolder
from .lab import Lab
from .lesson import Cell, Lesson, Statement
from .validation import check_declarations
from .workspace import as_in_the_notebook

LESSON_SECONDS = 300  # for one statement


class LoadedLab:
    def __init__(self, lab: LabFolder) -> None:
        self.lab = lab
        self.statement_seconds: list[float] = []  # of those that `grade` runs for each student
        linecache.checkcache()
        self.lesson = Lesson(lab.lesson_file)
        with as_in_the_notebook(lab):
            self.namespace = self._run_lesson()
            self.declarations = self._run_checks()
        self.declared = {name: self.declarations.questions[name] for name in self.lesson.questions}
        # Of the questions that have a reference to compute what is right.
        self.checks = {
            name: each for name, each in self.declared.items() if isinstance(each, QuestionChecks)
        }

    def code(self, question: str, answer: Answer) -> str:
        return answer_source(answer, self.lesson.references[question])

    def with_answer(self, code: str) -> dict[str, Any]:
        """The lesson's names, with one answer replaced."""
        namespace = dict(self.namespace)
        filename = f"<answer {hash(code):x}>"  # so that its lines can be found, as a cell's can
        linecache.cache[filename] = (0, None, code.splitlines(keepends=True), filename)
        exec(compile(code, filename, "exec"), namespace)
        return namespace

    def answering(self, question: str, answer: Answer) -> dict[str, Any]:
        """Likewise, for an answer that the author wrote."""
        code = self.code(question, answer)
        try:
            if self.lesson.kind(question) != "variable":
                return self.with_answer(code)
            with as_in_the_notebook(self.lab), quietly():
                self._seed()
                return self.with_answer(code)
        except Exception as error:
            raise UserError(
                f"{place_of(answer)}: {type(error).__name__}: {error}. Fix this answer. It runs as "
                "a student's would: it can use the lesson's names, and none from checks.py."
            ) from None

    def _seed(self) -> None:
        if (seed := self.lab.settings.public_seed) is not None:
            seed_generators(seed)

    def _is_run(self, cell: Cell) -> bool:
        """What only shows a result is left to `verify`, which runs the whole lesson."""
        is_plot = cell.question and self.lesson.kind(cell.question) == "written"
        return bool(cell.statements and not cell.is_display and (self.lesson.tested or not is_plot))

    def _run_lesson(self) -> dict[str, Any]:
        """Also settles which cells are for display: they show something, and change nothing."""
        os.environ["MPLBACKEND"] = "agg"
        namespace: dict[str, Any] = start_shell(ModuleType("__lesson__"), os.getcwd()).user_ns
        namespace["np"] = np
        seed_generators(0)
        for cell in filter(self._is_run, self.lesson.cells):
            self._seed()
            before = None if cell.binds or cell.question else _state(namespace)
            with quietly() as output:
                seconds = [self._run_statement(each, namespace) for each in cell.statements]
            cell.is_display = output.written and before is not None and before == _state(namespace)
            self.statement_seconds += [] if cell.is_display else seconds
        return namespace

    def _run_statement(self, statement: Statement, namespace: dict[str, Any]) -> float:
        """Returns its CPU time. An import's is spent once for the class."""
        place, started = self.lesson.place(statement.node.lineno), time.process_time()
        try:
            run_limited(lambda: exec(statement.code, namespace), LESSON_SECONDS)
        except TimeIsUp:
            raise UserError(
                f"{place}: still running after {LESSON_SECONDS} s. Make it end."
            ) from None
        except Exception as error:
            cure = "Data files go in data/." if isinstance(error, OSError) else "Fix that line."
            if isinstance(error, ModuleNotFoundError):
                cure = f"Install it, and list it in {self.lab.folder / 'requirements.txt'}."
            raise UserError(f"{place}: {type(error).__name__}: {error}. {cure}") from None
        return 0 if statement.is_import else time.process_time() - started

    def _run_checks(self) -> Lab:
        path = self.lab.folder / "checks.py"
        text = read_text(path, "`gradelab new` writes an example to start from.")
        namespace = dict(self.namespace)
        with blaming_the_author(self.lab.course.solutions):
            exec(compile(text, path, "exec"), namespace)
        lab = namespace.get("lab")
        if not isinstance(lab, Lab):
            raise UserError(
                f"{path}, line 1: begin with `lab = Lab()`, and declare the questions on it."
            )
        check_declarations(lab, self.lesson)
        return lab


def _state(namespace: dict[str, Any]) -> list[bytes]:
    """Of the variables and the random generators, as far as they can be copied."""
    state = []
    for value in [random.getstate(), np.random.get_state(), *namespace.values()]:
        with suppress(Exception):
            state.append(pickle.dumps(value))
    return state
