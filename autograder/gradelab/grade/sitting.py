"""Putting one program through a lab's cases, in as few guests as its accidents allow."""

import ast
import marshal
from collections.abc import Sequence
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
    def __init__(self, papers: Papers, sandbox: Sandbox, program: Program, hurried: bool) -> None:
        self._papers, self._sandbox, self._program = papers, sandbox, program
        self._statements = list(program.statements)
        self._words = {word for each in self._statements for word in each.words}
        limit = CPU_SECONDS * (DRAWING_FACTOR if self._words & DRAWING_NAMES else 1)
        self._hurried, self._limit = hurried, HURRIED_CPU_SECONDS if hurried else limit
        self._stops = 0
        self.skipped: dict[Statement, Outcome] = {}

    def attempts(self, questions: Sequence[Question], helpers: Sequence[str] = ()) -> list[Attempt]:
        """Run every case. With `helpers`, on the correct versions of those functions."""
        reaches: dict[str, Reach] = {}
        outcomes: dict[str, dict[int, Outcome]] = {question.name: {} for question in questions}
        # Public cases first: what code says after seeing a hidden input is never quoted.
        pending = sorted(
            (group for question in questions for group in question.groups),
            key=lambda group: not group.public,
        )
        while pending:
            with self._sandbox.guest(self._words) as guest:
                found = self._set_up(guest, questions, helpers)
                if found is None:
                    continue
                reaches = reaches or found
                pending = [group for group in pending if found[group.question]["defined"]]
                try:
                    self._run_groups(guest, pending, outcomes)
                except Stopped as stop:
                    self._give_way_if_hurried(stop)
                    culprit = pending[0]
                    # Whatever builds on a function that hangs would hang as well.
                    dependants = {
                        question.name
                        for question in questions
                        if not culprit.edge
                        and culprit.question in builds_on(question, reaches[question.name])
                    }
                    for group in list(pending):
                        if culprit.spoils(group) or group.question in dependants:
                            pending.remove(group)
                            stopped: Outcome = {"stopped": stop.reason}
                            outcomes[group.question].update(dict.fromkeys(group.indices, stopped))
        lost: Outcome = {"stopped": "crash"}  # its definition did not survive a restart
        return [
            Attempt(
                reaches[question.name],
                [outcomes[question.name].get(i, lost) for i in range(len(question.cases))],
                saw_solutions=bool(helpers),
            )
            for question in questions
        ]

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
                del pending[0]

    def _check_disk(self) -> None:
        if self._sandbox.is_disk_full():
            raise GraderFault("The disk that holds the temporary folder is full.")

    def _set_up(
        self, guest: Guest, questions: Sequence[Question], helpers: Sequence[str]
    ) -> dict[str, Reach] | None:
        """Run the statements. None if one had to be dropped, and a new guest is needed."""
        statements, running = self._statements, None
        guest.send(wire.pack(self._job(questions, helpers)))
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
            reaches = {each.name: replies.reach(reply, each.name) for each in questions}
        except Stopped as stop:
            self._give_way_if_hurried(stop)
            if running is None:
                raise GraderFault(
                    "A guest stopped before it ran any of the student's code."
                ) from None
            self._drop(running, stop.reason)
            return None
        if not helpers:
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

    def _job(self, questions: Sequence[Question], helpers: Sequence[str]) -> dict[str, Any]:
        cells = [self._program.places[each] for each in self._statements]
        is_random = bool(self._words & {"random", "sample", "rvs"})
        return {
            "statements": [
                _describe(each, starts_cell=i == 0 or cells[i] != cells[i - 1])
                for i, each in enumerate(self._statements)
            ],
            "functions": sorted(self._program.functions),
            "questions": [[each.name, each.earlier, each.notebook_names] for each in questions],
            "helpers": {name: self._papers.helpers[name] for name in helpers},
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
