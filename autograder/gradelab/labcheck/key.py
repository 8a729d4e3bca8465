"""The answer key of a lab: probes, expectations, and what each known mistake gives."""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from .arguments import OwnFunction
from .comparison import Tolerance
from .expectations import Between, Close, Completes, Expectation, Raises
from .outcomes import Outcome, TooLong
from .probes import Call, Inspect, Probe
from .storage import loads, storable
from .substitutes import Solution
from .values import Value
from .written import Landmark

EDGE_SHARE = 0.25
ITS_VALUE = "its value"  # the label of a variable's one case

# "tests": whatever imported tests look at. "written": text or a plot, which a person marks.
Kind = Literal["function", "class", "variable", "tests", "written"]


@storable
@dataclass(frozen=True)
class Case:
    label: str
    edge: bool
    public: bool
    probe: Probe
    expectation: Expectation
    tolerance: Tolerance
    # For each mistake that can fail here: each way to make it, with that way's readings.
    mistakes: dict[str, list[list[Outcome | TooLong]]] = field(default_factory=dict)
    slopes: Value = None  # by finite differences
    long: bool = False  # an edge case of many steps, run only when all the others are right
    points: float | None = None  # an imported test has its own
    hint: str = ""  # for when it fails
    unproven: bool = False  # an imported test that its own solution fails

    @property
    def has_one_outcome(self) -> bool:
        """Only then do a known mistake's outcomes say anything."""
        is_exact = isinstance(self.expectation, (Close, Between, Raises))
        return is_exact and not isinstance(self.probe, Inspect)

    def share(self, outcome: Outcome) -> float:
        """Of its points."""
        if isinstance(self.expectation, Completes):
            return self.expectation.share(outcome)
        return float(self.accepts(outcome))

    def accepts(self, outcome: Outcome) -> bool:
        return self.expectation.accepts(outcome, self.tolerance)

    @property
    def expected(self) -> Value:
        """The reference's value, where the right outcome is one value."""
        if isinstance(self.expectation, Close) and not isinstance(self.probe, Inspect):
            return self.expectation.readings[0]
        return None


@dataclass(frozen=True, eq=False)
class Group:
    """Cases that run together, under one time limit."""

    question: str
    edge: bool
    public: bool
    long: bool
    cases: list[Case]


@storable
@dataclass(frozen=True)
class Question:
    name: str
    points: float
    parameters: list[str]
    parts: list[str]  # the names of what it returns, where that is a tuple
    notebook_names: list[str]  # variables that a function may read by accident
    mistakes: dict[str, list[str]]  # id -> [name, hint]
    cases: list[Case]
    slope_of: str = ""
    kind: Kind = "function"
    names: list[str] | None = None  # that an imported question's cells define
    grade_ids: list[str] = field(default_factory=list)  # of its test cells in nbgrader's handout
    methods: list[str] = field(default_factory=list)  # of a class
    builds_on: list[str] = field(default_factory=list)  # the questions behind a variable's value
    provisional: bool = False  # the public cases cannot tell whether an answer is right
    all_or_nothing: bool = False  # for imported tests

    @property
    def defines(self) -> list[str]:
        return [self.name] if self.names is None else self.names

    @cached_property
    def groups(self) -> list[Group]:
        """Long ones last; otherwise public before hidden, and main before edge."""
        kinds = [(edge, public, False) for public in (True, False) for edge in (False, True)]
        groups = [
            Group(self.name, *kind, [c for c in self.cases if (c.edge, c.public, c.long) == kind])
            for kind in [*kinds, (True, False, True), (True, True, True)]
        ]
        return [group for group in groups if group.cases]

    @cached_property
    def passed_in(self) -> set[str]:
        """The student's own functions that some case hands to this one."""
        arguments = (each for case in self.cases for each in case.probe.arguments)
        uses = (e.probe.use for e in self.cases if isinstance(e.probe, Call) and e.probe.use)
        given = [*arguments, *(each for use in uses for each in use.free.values())]
        return {each.name for each in given if isinstance(each, OwnFunction)}

    @cached_property
    def edge_points(self) -> float:
        return self.points * EDGE_SHARE if any(case.edge for case in self.cases) else 0


@storable
@dataclass(frozen=True)
class Key:
    lab: str
    title: str
    questions: list[Question]
    requirements: list[str]  # the distributions that a graded function may use
    packages: list[str]  # their importable names
    files: list[str]  # the handout's data and modules
    # The handout's cells that are only there to show something: digest -> the names that it binds.
    display_cells: dict[str, list[str]]
    lesson_names: dict[str, list[str]]  # likewise for its set-up cells
    check_cells: dict[str, str]  # digest -> the question that it checks
    outline: list[Landmark] = field(default_factory=list)  # of a lab with written or imported parts
    stubs: dict[str, str] = field(
        default_factory=dict
    )  # an untouched cell's digest -> its question
    time_factor: int = 1  # on every time limit, where the solution itself is slow
    # Only in a key that stays outside the student's process.
    solutions: dict[str, list[Solution]] = field(default_factory=dict)

    @cached_property
    def checked(self) -> list[Question]:
        """All but those that a person marks."""
        return [each for each in self.questions if each.kind != "written"]

    @cached_property
    def names(self) -> list[str]:
        """Of the checked questions."""
        return [question.name for question in self.checked]

    def question(self, name: str) -> Question:
        if not (found := [each for each in self.questions if each.name == name]):
            names = ", ".join(each.name for each in self.questions)
            raise LookupError(f"This lab has no question {name!r}. Its questions are: {names}.")
        return found[0]

    @cached_property
    def display_names(self) -> set[str]:
        return {name for names in self.display_cells.values() for name in names}

    def solutions_of(self, names: list[str], for_question: str) -> tuple[Solution, ...]:
        """None of them gives away the question that they are for. Empty unless there are all."""
        known = (self.solutions.get(name, ()) for name in names)
        fit = [[each for each in one if for_question not in each.reveals] for one in known]
        return tuple(each[0] for each in fit) if all(fit) else ()

    def without_solutions(self) -> Key:
        return replace(self, solutions={})


def cell_digest(source: str) -> str:
    """Of the code alone, whatever the cell waits for."""
    source = re.sub(r"\A\s*%%(needs|lesson)\b.*", "", source)
    return f"{zlib.crc32(source.strip().encode(errors='replace')):08x}"


@cache
def read_key(path: Path = Path(__file__).absolute().with_name("key.json")) -> Key:  # noqa: B008
    """By default the public one, which lies in the handout."""
    key: Key = loads(path.read_text(encoding="utf-8"))
    return key
