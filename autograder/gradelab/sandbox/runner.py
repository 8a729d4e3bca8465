"""The runner in the sandbox: one run of a notebook, in as few guests as its accidents allow."""

import pickle
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from gradelab.errors import GraderFault
from gradelab.labcheck.definitions import Definition
from gradelab.labcheck.execution import MAX_CHECKPOINTS, Cells, Failure, Span
from gradelab.labcheck.key import Group, Question
from gradelab.labcheck.marks import MAX_MARKS, Mark
from gradelab.labcheck.missing import defined_in
from gradelab.labcheck.outcomes import Outcome, Raised, Stopped
from gradelab.labcheck.runner import CPU_SECONDS
from gradelab.labcheck.search import Search
from gradelab.labcheck.substitutes import Solution, Substitute

from .host import Sandbox
from .messages import (
    WARMABLE,
    Failed,
    FindPlace,
    Idle,
    Job,
    Observe,
    Paused,
    Reply,
    Resume,
    pack_request,
)
from .watch import Guest, GuestLost

SHORT_SECONDS = 0.25
NOTEBOOK_FACTOR = 3  # once all statements have taken this many limits, each gets the short one
MAX_STOPS = 40
MAX_FAILURES = 1000

_IMPORT = re.compile(r"(?m)^[ \t]*(?:import|from|%pylab)\b.*|\.plot\b|\.hist\b")
_pickled_probes = WeakKeyDictionary[Group, bytes]()

# Answers a guest's calls of the named solutions, until it replies with something else.
Lend = Callable[[Guest, list[Reply], Group, list[str]], list[Reply]]


class OutOfPatience(Exception):
    """A probe in a quick run is slow. The notebook is to be run again, with the full limits."""


@dataclass(frozen=True)
class RunLimits:
    statement_seconds: float
    quick: bool = False  # probes get the short limit too
    # Otherwise a guest goes back to an earlier checkpoint by restoring the variables alone.
    exact: bool = False
    is_lender: bool = False  # it runs solutions, beside a student's guest


@dataclass(frozen=True, eq=False)
class SandboxRunner:
    """One checkpoint of a run."""

    notebook: "NotebookRun"
    index: int
    definitions: dict[str, Definition]

    def definition(self, question: Question) -> Definition:
        return self.definitions[question.name]

    def run(
        self, group: Group, seconds: float, substitutes: Sequence[Substitute]
    ) -> list[Outcome] | Stopped:
        return self.notebook.observe(self.index, group, seconds, substitutes)

    def search(self, search: Search, substitutes: Sequence[Substitute]) -> list[Mark]:
        return self.notebook.search(self.index, search, substitutes)


class NotebookRun:
    """Close it when done. After that, a probe starts a guest again."""

    def __init__(
        self, sandbox: Sandbox, job: Job, limits: RunLimits, lend: Lend | None = None
    ) -> None:
        self._sandbox, self._limits, self._lend = sandbox, limits, lend
        self.cells = job.cells
        self._job = replace(job, cells=_without_setup(job, sandbox))
        self._warm = _likely_imports(self._job, sandbox)
        self._guest: Guest | None = None
        self._stay = ExitStack()
        self._passed_at: list[frozenset[str]] = []  # by checkpoint, for a later guest to be told
        self._cell_seconds = 0.0
        self.failures: dict[Span, Failure] = {}
        self.ends_early_at: int | None = None  # a cell, if too many statements had to be stopped

    @property
    def own_seconds(self) -> float:
        """By its present guest."""
        return self._guest.own_seconds if self._guest else 0

    def close(self) -> None:
        self._guest = None
        self._stay.close()

    def checkpoints(
        self, passed: set[str], describe: Callable[[str, Definition, list[Span]], Definition]
    ) -> Iterator[SandboxRunner]:
        """Add to `passed` on the way. The run ends once every question is in it."""
        questions = self._sandbox.handout.questions
        while len(self._passed_at) < MAX_CHECKPOINTS + 2:
            if questions and passed.issuperset(questions):
                return
            if not (paused := self._reach(index := len(self._passed_at))):
                return
            definitions = {
                name: describe(name, definition, paused.spans.get(name, []))
                for name, definition in paused.definitions.items()
                if name in questions
            }
            yield SandboxRunner(self, index, definitions)
            self._passed_at.append(frozenset(passed))

    def observe(
        self, index: int, group: Group, seconds: float, substitutes: Sequence[Substitute]
    ) -> list[Outcome] | Stopped:
        solutions = [each for each in substitutes if isinstance(each, Solution)]
        is_quotable = group.public and not any(each.code for each in solutions)
        is_only_compared = substitutes and not solutions
        if self._guest and (
            group.question in self._revealed
            or (is_quotable and self._saw_secrets and not is_only_compared)
            or (self._limits.exact and self._position > index)
        ):
            self.close()
        if not (self._guest and self._position >= index) and not self._reach(index):
            return Stopped("crash")  # the notebook runs differently each time
        assert self._guest
        if group not in _pickled_probes:
            _pickled_probes[group] = pickle.dumps([case.probe for case in group.cases], protocol=5)
        self._saw_secrets |= not is_quotable
        self._revealed.update(*(each.reveals for each in solutions))
        self._guest.send(pack_request(Observe(index, _pickled_probes[group], substitutes)))
        try:
            limit = SHORT_SECONDS if self._limits.quick else seconds
            replies = self._guest.receive(limit)
            if self._lend and (lent := [each.name for each in solutions if each.by_value]):
                replies = self._lend(self._guest, replies, group, lent)
            outcomes = [each for each in replies if isinstance(each, Outcome)]
            if len(outcomes) != len(group.cases):
                raise GuestLost("crash")
        except GuestLost as lost:
            stop = Stopped(lost.reason)
            if self._limits.quick and stop.is_timeout:
                raise OutOfPatience from None
            # Another question may have used up the memory or left the process in ruins.
            may_be_innocent = stop.reason != "time" and self._answered - {group.question}
            self.close()
            return self.observe(index, group, seconds, substitutes) if may_be_innocent else stop
        self._answered.add(group.question)
        self._blame_a_full_disk(outcomes)
        return outcomes

    def search(self, index: int, search: Search, substitutes: Sequence[Substitute]) -> list[Mark]:
        """In a guest of its own. What comes back can only be lines of the submitted cells."""
        self.close()
        with closing(self), suppress(GuestLost):
            if self._reach(index) and self._guest:
                self._guest.send(pack_request(FindPlace(index, search, substitutes)))
                marks = [
                    each for each in self._guest.receive(CPU_SECONDS) if isinstance(each, Mark)
                ]
                text = "\n".join(self._job.cells.values())
                lines, names = {*map(str.strip, text.split("\n"))}, {"<lambda>", *defined_in(text)}
                return [
                    each
                    for each in marks[:MAX_MARKS]
                    if each.line.strip() in lines and each.function in names
                    if 0 <= each.start <= each.end <= len(each.line) <= len(each.line.strip()) + 80
                ]
        return []

    def _start(self) -> Guest:
        guest = self._stay.enter_context(self._sandbox.guest(self._warm, self._limits.is_lender))
        guest.send(pack_request(self._job))
        self._position, self._saw_secrets = -1, False
        self._revealed: set[str] = set()  # questions whose solution this guest was sent
        self._answered: set[str] = set()
        self._running: Span | None = None
        return guest

    def _reach(self, index: int) -> Paused | None:
        """Runs cells up to that checkpoint. None if the notebook ends before it."""
        while True:
            guest = self._guest = self._guest or self._start()
            try:
                while (paused := self._next_pause(guest)) and self._position < index:
                    pass
                return paused
            except GuestLost as lost:
                # As above, a probe may have left the process in ruins.
                if lost.reason == "time" or not self._answered:
                    self._drop_statement(Stopped(lost.reason))
                self.close()

    def _next_pause(self, guest: Guest) -> Paused | None:
        if self._position >= len(self._passed_at):
            return None
        if self._position >= 0:
            guest.send(pack_request(Resume(self._passed_at[self._position])))
        self._position += 1
        budget = NOTEBOOK_FACTOR * max(self._limits.statement_seconds, 1)
        while True:
            limit = self._limits.statement_seconds if self._cell_seconds < budget else SHORT_SECONDS
            before = guest.seconds_used
            try:
                replies = guest.receive(limit)
            finally:
                self._cell_seconds += guest.seconds_used - before
            match replies:
                case [Span() as span] if guest.seconds_used < 10 * budget:
                    self._running = span
                case [Span()]:
                    raise GuestLost("time")
                case [Failed(span, error, is_alone)]:
                    self._blame_a_full_disk([error])
                    # What a guest says after it has seen a secret is never quoted.
                    if not self._saw_secrets and len(self.failures) < MAX_FAILURES:
                        self.failures.setdefault(span, Failure(span, error, is_alone))
                case [Paused() as paused]:
                    return paused
                case [Idle()]:
                    return None
                case _:
                    raise GuestLost("crash")

    def _drop_statement(self, stop: Stopped) -> None:
        job, span = self._job, self._running
        if span is None or (self.ends_early_at is not None and not job.cells):
            raise GraderFault("A guest stopped before it ran any of the student's code.")
        if not self._saw_secrets:
            self.failures[span] = Failure(span, stop, is_alone=True)
        self._job = replace(job, dropped=job.dropped | {span})
        if span in job.dropped or len(job.dropped) >= MAX_STOPS:
            kept = {number: source for number, source in job.cells.items() if number < span.cell}
            self.ends_early_at = span.cell
            self._job = replace(self._job, cells=kept if len(kept) < len(job.cells) else {})

    def _blame_a_full_disk(self, outcomes: Sequence[Outcome]) -> None:
        errors = (each.detail for each in outcomes if isinstance(each, Raised))
        if any("No space left" in each for each in errors) and self._sandbox.is_disk_full():
            raise GraderFault("The disk that holds the temporary folder is full.")


def _likely_imports(job: Job, sandbox: Sandbox) -> list[str]:
    """Keys of `WARMABLE`. They only save time, so a word too many does no harm."""
    code = "\n".join(job.cells.values())
    modules = {**sandbox.files, **job.modules}
    modules = {name[:-2]: each for name, each in modules.items() if name.endswith(".py")}
    if any(name in code for name in modules):  # as in `plots.`, which imports as it draws
        code += b"\n".join([b"", *modules.values()]).decode("latin-1")
    imports = " ".join(_IMPORT.findall(code))
    return [word for word in WARMABLE if word in imports]


def _without_setup(job: Job, sandbox: Sandbox) -> Cells:
    """The warm process has run those cells already, if the notebook begins as the handout does."""
    if sandbox.ready().setup_is_done and sandbox.files.keys().isdisjoint(job.modules):
        cells, ours = list(job.cells.items()), sandbox.handout.setup
        for setup in (ours, ours[1:]):  # a peer's handout lacks the cell that loads our checks
            if [source.strip() for _, source in cells[: len(setup)]] == setup:
                return dict(cells[len(setup) :])
    return job.cells
