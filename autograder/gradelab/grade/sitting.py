"""Putting one program through a lab's cases, in as few guests as its accidents allow."""

import ast
import marshal
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from gradelab.errors import GraderFault
from gradelab.labcheck.calls import CPU_SECONDS, DRAWING_FACTOR
from gradelab.labcheck.key import Group, Outcome, Question
from gradelab.labcheck.reach import DRAWING_NAMES, Reach
from gradelab.labcheck.verdict import Attempt, builds_on
from gradelab.read.cells import Ungradable
from gradelab.read.program import Program
from gradelab.read.statements import Statement
from gradelab.sandbox import wire
from gradelab.sandbox.host import Sandbox
from gradelab.sandbox.watch import Guest, Stopped

from . import replies
from .exam import Exam

HURRIED_CPU_SECONDS = 0.25
SETUP_FACTOR = 4  # all top-level statements together may take this many times the limit
STOPS_BEFORE_DEFINITIONS_ONLY = 4
MAX_SETUP_STOPS = 8


class Slow(Exception):
    """A hurried sitting met slow code. It is to be repeated later, with the full limit."""


class Papers:
    """An exam in the form that guests are sent, made once for the whole class."""

    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        questions = exam.key.questions
        self.helpers = {
            name: marshal.dumps(compile(source, "<reference>", "exec"))
            for name, source in exam.key.helpers.items()
        }
        self.requests: dict[int, tuple[int, bytes]] = {}
        for question in questions:
            for group in question.groups:
                number, calls = len(self.requests), [question.cases[i].args for i in group.indices]
                self.requests[id(group)] = number, wire.pack([number, question.name, calls])
        arguments = (arg for each in questions for case in each.cases for arg in case.args)
        has_tables = any(isinstance(arg, dict) and "table" in arg for arg in arguments)
        self.modules = ["pandas"] if has_tables else []


class Sitting:
    """Close it when done. Its guest is replaced only after an accident."""

    def __init__(self, papers: Papers, sandbox: Sandbox, program: Program, hurried: bool) -> None:
        self._papers, self._sandbox, self._program = papers, sandbox, program
        self._questions = papers.exam.key.questions
        self._statements = list(program.statements)
        self._words = {word for each in self._statements for word in each.words}
        limit = CPU_SECONDS * (DRAWING_FACTOR if self._words & DRAWING_NAMES else 1)
        self._hurried, self._limit = hurried, HURRIED_CPU_SECONDS if hurried else limit
        self._stay = ExitStack()
        self._guest: Guest | None = None
        self._has_answered: set[str] = set()  # in the present guest
        self._reaches: dict[str, Reach] = {}
        self._stops = 0
        self.skipped: dict[Statement, Outcome] = {}

    def close(self) -> None:
        self._guest, self._has_answered = None, set()
        self._stay.close()

    def first_attempts(self) -> list[Attempt]:
        return self._attempts(self._questions, [])

    def retry(self, question: Question, helpers: list[str]) -> Attempt:
        """Again, on the correct versions of earlier functions.

        Call it in the questions' order. Then a function's score is settled before its correct
        version is sent, and code that keeps that version gains nothing.
        """
        return self._attempts([question], helpers)[0]

    def _attempts(self, questions: Sequence[Question], helpers: list[str]) -> list[Attempt]:
        outcomes: dict[str, dict[int, Outcome]] = {question.name: {} for question in questions}
        # Public cases first: what code says after seeing a hidden input is never quoted.
        groups = (group for question in questions for group in question.groups)
        pending = sorted(groups, key=lambda group: not group.public)
        while pending:
            guest = self._ready_guest()
            pending = [group for group in pending if self._reaches[group.question]["defined"]]
            guest.send(wire.pack({name: self._papers.helpers[name] for name in helpers}))
            try:
                self._run_groups(guest, pending, outcomes)
            except Stopped as stop:
                self._give_way_if_hurried(stop)
                culprit = pending[0]
                # Another question may have used up the memory or left the process in ruins.
                may_be_innocent = stop.reason != "time" and self._has_answered - {culprit.question}
                self.close()
                for group in [] if may_be_innocent else self._spoilt(culprit, pending):
                    pending.remove(group)
                    stopped: Outcome = {"stopped": stop.reason}
                    outcomes[group.question].update(dict.fromkeys(group.indices, stopped))
        lost: Outcome = {"stopped": "crash"}
        return [
            Attempt(
                self._reaches[question.name],
                [outcomes[question.name].get(i, lost) for i in range(len(question.cases))],
                saw_solutions=bool(helpers),
            )
            for question in questions
        ]

    def _spoilt(self, culprit: Group, pending: list[Group]) -> list[Group]:
        """Whatever builds on a function that hangs would hang as well."""
        dependants = {
            question.name
            for question in self._questions
            if culprit.question in builds_on(question, self._reaches[question.name])
        }
        return [
            group
            for group in pending
            if culprit.spoils(group) or (group.question in dependants and not culprit.edge)
        ]

    def _ready_guest(self) -> Guest:
        while not self._guest:
            guest = self._stay.enter_context(self._sandbox.guest(self._words))
            if found := self._set_up(guest):
                self._guest, self._reaches = guest, self._reaches or found
            else:
                self.close()
        return self._guest

    def _run_groups(
        self, guest: Guest, pending: list[Group], outcomes: dict[str, dict[int, Outcome]]
    ) -> None:
        """Takes each group off `pending` once it is answered."""
        for public in (True, False):
            batch = [group for group in pending if group.public == public]
            guest.send(b"".join(self._papers.requests[id(group)][1] for group in batch))
            for group in batch:
                number = self._papers.requests[id(group)][0]
                ended = replies.outcomes(guest.receive(self._limit), number, len(group.indices))
                if any("No space left" in each.get("detail", "") for each in ended):
                    self._check_disk()
                outcomes[group.question].update(zip(group.indices, ended, strict=True))
                self._has_answered.add(group.question)
                del pending[0]

    def _check_disk(self) -> None:
        if self._sandbox.is_disk_full():
            raise GraderFault("The disk that holds the temporary folder is full.")

    def _set_up(self, guest: Guest) -> dict[str, Reach] | None:
        """Run the statements. None if one had to be dropped, and a new guest is needed."""
        statements, running = self._statements, None
        guest.send(wire.pack(self._job()))
        try:
            for _ in range(4 * len(statements) + 1):
                reply = guest.receive(self._limit)
                if not (isinstance(reply, int) and 0 <= reply < len(statements)):
                    break
                if guest.cpu_seconds > SETUP_FACTOR * self._limit:
                    raise Stopped("time")
                running = statements[reply]
            errors = replies.statement_errors(reply, len(statements))
            reply = guest.receive(self._limit)
            reaches = {each.name: replies.reach(reply, each.name) for each in self._questions}
        except Stopped as stop:
            self._give_way_if_hurried(stop)
            if running is None:
                raise GraderFault(
                    "A guest stopped before it ran any of the student's code."
                ) from None
            self._drop(running, stop.reason)
            return None
        self.skipped.update({statements[index]: error for index, error in errors.items()})
        return reaches

    def _drop(self, statement: Statement, reason: str) -> None:
        self._stops += 1
        if self._stops > MAX_SETUP_STOPS:
            raise Ungradable(
                f"{self._program.file} hangs or crashes in too many places to be run. Remove the "
                "experiments from it, check that Run All reaches the end, and hand it in again."
            )
        self.skipped[statement] = {"stopped": reason}
        self._statements.remove(statement)
        if self._stops == STOPS_BEFORE_DEFINITIONS_ONLY:
            self._statements = [each for each in self._statements if each.binds]

    def _give_way_if_hurried(self, stop: Stopped) -> None:
        if self._hurried and stop.reason in ("time", "blocked"):
            raise Slow

    def _job(self) -> dict[str, Any]:
        cells = [self._program.places[each] for each in self._statements]
        is_random = bool(self._words & {"random", "sample", "rvs"})
        return {
            "statements": [
                _describe(each, starts_cell=i == 0 or cells[i] != cells[i - 1])
                for i, each in enumerate(self._statements)
            ],
            "functions": sorted(self._program.functions),
            "questions": [
                [each.name, each.earlier, each.notebook_names] for each in self._questions
            ],
            # Always some seed, so that a score never depends on chance.
            "seed": (self._papers.exam.seed or 0) if is_random else None,
        }


def _describe(statement: Statement, starts_cell: bool) -> dict[str, Any]:
    node = statement.node
    defaults = (
        [*node.args.defaults, *node.args.kw_defaults] if isinstance(node, ast.FunctionDef) else []
    )
    computed = [each for each in defaults if each and not isinstance(each, ast.Constant)]
    return {
        "code": marshal.dumps(statement.code),
        "source": statement.source,
        "first_line": statement.first_line_in_code,
        "defines": list(statement.binds),
        "defaults": [
            each.id for one in computed for each in ast.walk(one) if isinstance(each, ast.Name)
        ],
        "is_safe": isinstance(node, ast.FunctionDef) and statement.is_inert and not computed,
        "is_star": statement.is_star_import,
        "starts_cell": starts_cell,
    }
