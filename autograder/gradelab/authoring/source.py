"""What is made from a loaded lab: its keys, and all else that grading it needs."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from gradelab.grade.spec import GradingSpec
from gradelab.labcheck.definitions import operands
from gradelab.labcheck.key import Key, Question, cell_digest
from gradelab.labcheck.scripts import Script
from gradelab.labcheck.substitutes import Solution
from gradelab.labcheck.written import Landmark
from gradelab.sandbox.readable import top_level

from .check_cells import CHECK, CHECK_ALL, IMPORT_CHECKS
from .handed_out import HandedOut
from .imported import ImportedTests
from .keys import KeyMaker
from .pace import time_factor

HIDDEN_DRAWS = 2


class LabSource(HandedOut):
    @cached_property
    def public_key(self) -> Key:
        lesson, distributions = self.lesson, self.lab.settings.distributions
        paths = (path for name in distributions for path in top_level(name))
        display = [cell for cell in lesson.cells if cell.is_display]
        # Imported cells share their variables with the student's, as their author meant them to.
        given = [] if lesson.tested else lesson.given_cells
        questions = list(map(self._public_question, self.declared))
        peers_cells = {
            cell_digest(case.probe.parts[-1]): each.name
            for each in questions
            for case in each.cases
            if isinstance(case.probe, Script) and case.probe.style == "cell"
        }
        return Key(
            self.lab.name,
            lesson.title,
            questions,
            distributions,
            sorted({path.name.partition(".")[0] for path in paths if path.suffix in ("", ".py")}),
            list(self.files),
            {cell_digest(cell.source): sorted(cell.binds) for cell in display},
            {
                cell_digest(cell.source): sorted(cell.binds)
                for cell in given
                if cell.binds and not (cell.is_display or cell.needs)
            },
            peers_cells | {cell_digest(CHECK.format(name)): name for name in self.declared},
            list(self._outline()),
            {
                cell_digest(self.stub(cell)): name
                for name, cells in lesson.questions.items()
                for cell in cells
                if cell.kind == "code" and lesson.kind(name) in ("variable", "tests")
            },
            time_factor(self, questions),
        )

    def _public_question(self, name: str) -> Question:
        if name in self.checks:
            return KeyMaker(self, name).public_question()
        declared = self.declared[name]
        question = Question(name, declared.points, [], [], [], {}, [], kind=self.lesson.kind(name))
        if not isinstance(declared, ImportedTests):
            return question
        return replace(
            question,
            cases=[case for case in declared.cases if case.public],
            names=self.names_to_define(name),
            grade_ids=declared.grade_ids,
            provisional=not all(case.public for case in declared.cases),
            all_or_nothing=declared.all_or_nothing,
        )

    def _outline(self) -> Iterator[Landmark]:
        lesson = self.lesson
        for cell in lesson.cells if lesson.questions.keys() - lesson.references else ():
            if not cell.question:
                yield from filter(lambda e: e.length, [Landmark.of(lesson.given_source(cell))])
            elif lesson.kind(cell.question) == "written":
                yield Landmark.of(self.stub(cell), cell.question)
            if self.ends_its_question(cell):
                yield Landmark.of(CHECK.format(cell.question), is_check=True)

    def key(self, seed: str, only: str | None = None) -> Key:
        """The public cases, and hidden ones drawn from `seed`. It holds no solution."""
        questions = [
            self._with_hidden_cases(each, seed) if only in (None, each.name) else each
            for each in self.public_key.questions
        ]
        return replace(self.public_key, questions=questions)

    def practice_key(self, seed: str) -> Key:
        """Without the hidden cases that are the same under every seed, so students may read it."""
        questions = [
            each if each.provisional else self._with_hidden_cases(each, seed)
            for each in self.public_key.questions
        ]
        return replace(self.public_key, questions=questions)

    def _with_hidden_cases(self, public: Question, seed: str) -> Question:
        if isinstance(declared := self.declared[public.name], ImportedTests):
            return replace(public, cases=declared.cases)
        if public.name not in self.checks:
            return public
        return KeyMaker(self, public.name).with_hidden_cases(public, seed, HIDDEN_DRAWS)

    def public_spec(self, key: Key) -> GradingSpec:
        """Fit for students to read, if `key` is."""
        given = [self.lesson.given_source(cell).strip() for cell in self.lesson.given_cells]
        return GradingSpec(
            key,
            [IMPORT_CHECKS, *(cell.source.strip() for cell in self.lesson.setup_cells)],
            [IMPORT_CHECKS, *given, *map(CHECK.format, self.declared), CHECK_ALL],
            [],
            {name: content.decode("latin-1") for name, content in self.files.items()},
            self.lab.settings.requirements,
            self.lab.settings.public_seed,
        )

    def spec(self, key: Key | None = None) -> GradingSpec:
        """With the solutions, and by default with the course's hidden cases."""
        solutions = {name: list(self._solutions(name)) for name in self.checks}
        return replace(
            self.public_spec(replace(key or self.key(self.lab.course.seed), solutions=solutions)),
            solved_cells=self.solved_cells(),
            fingerprint=self.lab.fingerprint(),
            **self.lab.settings.otter,
        )

    def solved_cells(self, without: str = "") -> list[str]:
        """The code of the solved notebook, perhaps with one answer left out."""
        cells = [IMPORT_CHECKS]
        for cell in self.lesson.cells:
            if cell.question != without:
                cells += [self.lesson.given_source(cell)] if cell.statements else []
                cells += [CHECK.format(cell.question)] if self.ends_its_question(cell) else []
        return cells

    def _solutions(self, name: str) -> Iterator[Solution]:
        """The reference. If that calls other questions, also a right answer that calls none.

        Each runs on the names of the set-up, and brings the lesson's later cells with it.
        """
        lesson = self.lesson
        setup = lesson.setup_cells
        always = [e for e in lesson.given_cells if not (e.is_display or e.needs or e in setup)]

        def questions_behind(names: set[str]) -> set[str]:
            cells = lesson.behind(names)
            return {each.question for each in cells if each.question}

        def solution(names: set[str], last: str = "") -> Solution:
            cells = {*always, *lesson.behind(names)} - {*setup}
            parts = (each for cell in lesson.cells if cell in cells for each in cell.statements)
            code = "\n".join(["import numpy as np", *(ast.unparse(e.node) for e in parts), last])
            return Solution(name, code, sorted({name, *questions_behind(names)}))

        yield solution({name})
        codes = (self.code(name, each) for each in self.checks[name].right_answers)
        alone = (
            each
            for each in codes
            if not questions_behind(
                {*operands(compile(each, "", "exec"), "LOAD_GLOBAL", "LOAD_NAME")}
            )
        )
        if len(questions_behind({name})) > 1 and (code := next(alone, None)):
            yield solution(set(), code)
