"""A lab as its author wrote it: the lesson, loaded, and the checks declared against it."""

import linecache
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gradelab.course import LabFolder
from gradelab.errors import UserError
from gradelab.files import read_text, write_tree
from gradelab.grade.exam import Exam
from gradelab.labcheck.calls import quietly
from gradelab.labcheck.key import Key
from gradelab.sandbox.readable import top_level

from .blame import blaming_the_author
from .checks import Answer, Lab, QuestionChecks
from .code import answer_source
from .keys import KeyMaker
from .lesson import Lesson

HIDDEN_DRAWS = 2


class LabSource:
    def __init__(self, lab: LabFolder) -> None:
        self.lab = lab
        self.lesson = Lesson(lab.folder / "lesson.py")
        with self._as_in_the_notebook():
            self.namespace = self._run_lesson()
            self.checks = self._run_checks()

    def code(self, question: str, answer: Answer) -> str:
        return answer_source(answer, question, self.lesson.references[question].source)

    def with_answer(self, code: str) -> dict[str, Any]:
        """The lesson's names, with one function replaced."""
        namespace = dict(self.namespace)
        exec(code, namespace)
        return namespace

    @cached_property
    def public_key(self) -> Key:
        packages = {
            path.name.partition(".")[0]
            for requirement in self.lab.course.requirements
            for path in top_level(requirement)
            if path.suffix in ("", ".py")
        }
        questions = [KeyMaker(self, name).public_question() for name in self.checks]
        return Key(self.lab.name, self.lesson.title, questions, sorted(packages))

    def key(self, seed: str, with_helpers: bool) -> Key:
        """The public cases and hidden ones drawn from `seed`."""
        public = self.public_key
        questions = [
            KeyMaker(self, each.name).with_hidden_cases(each, seed, HIDDEN_DRAWS)
            for each in public.questions
        ]
        helpers = {name: self._helper(name) for name in self.checks} if with_helpers else {}
        return Key(public.lab, public.title, questions, public.packages, helpers)

    def exam(self, key: Key | None = None) -> Exam:
        """With the course's hidden seed, unless another key is given."""
        lab = self.lab
        return Exam(
            key or self.key(lab.course.seed, with_helpers=True),
            self.lesson.given_code,
            {name: content.decode("latin-1") for name, content in lab.data.items()},
            lab.course.requirements,
            fingerprint={} if key else lab.fingerprint(),
            **lab.course.otter_settings,
        )

    def _helper(self, name: str) -> str:
        return "\n".join(dict.fromkeys(each.source for each in self.lesson.needed_for([name])))

    @contextmanager
    def _as_in_the_notebook(self) -> Iterator[None]:
        """With the lab's data at hand and its modules importable, and nothing left behind."""
        folders = [str(self.lab.folder), str(self.lab.course.solutions)]
        sys.path[:0] = folders
        wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        linecache.checkcache()
        try:
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                write_tree(Path("data"), self.lab.data)
                yield
        finally:
            del sys.path[: len(folders)]
            sys.dont_write_bytecode = wrote_bytecode
            for name, module in list(sys.modules.items()):
                if str(Path(vars(module).get("__file__") or "").parent) in folders:
                    del sys.modules[name]

    def _run_lesson(self) -> dict[str, Any]:
        lesson = self.lesson
        namespace: dict[str, Any] = {"__name__": "__lesson__", "np": np}
        for statement in lesson.needed_for([*lesson.references, *lesson.variables, "pd"]):
            line = lesson.line_of(statement)
            try:
                with quietly():
                    exec(
                        compile("\n" * (line - 1) + statement.source, lesson.path, "exec"),
                        namespace,
                    )
            except Exception as error:
                cure = "Data files go in data/." if isinstance(error, OSError) else "Fix that line."
                raise UserError(
                    f"{lesson.place(line)}: {type(error).__name__}: {error}. {cure}"
                ) from None
        return namespace

    def _run_checks(self) -> dict[str, QuestionChecks]:
        path, references = self.lab.folder / "checks.py", self.lesson.references
        text = read_text(path, "`gradelab new` writes an example to start from.")
        namespace = dict(self.namespace)
        with blaming_the_author(self.lab.course.solutions):
            exec(compile(text, path, "exec"), namespace)
        lab = namespace.get("lab")
        if not isinstance(lab, Lab):
            raise UserError(
                f"{path}, line 1: begin with `lab = Lab()`, and declare the questions on it."
            )
        for name, checks in lab.questions.items():
            if name not in references:
                raise UserError(
                    f"{checks.place}: {name} is not a question of lesson.py. Put its body between "
                    "solution markers there, or remove these checks."
                )
            if not any(case.example is not None and not case.is_edge for case in checks.cases):
                raise UserError(f"{checks.place}: give {name} a `case` with an `example`.")
        for name, reference in references.items():
            if name not in lab.questions:
                raise UserError(
                    f"{self.lesson.place(reference.line)}: {name} has no checks. "
                    f"Add `lab.question({name}, points=4)` and its cases to checks.py."
                )
        return {name: lab.questions[name] for name in references}
