"""The answer key of a lab: inputs, expected numbers, and the numbers each known mistake gives."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypedDict

# A float, None, a description of something that is not a number, or nested lists of those.
Plain = Any

EDGE_SHARE = 0.25


class Outcome(TypedDict, total=False):
    """How one call ended: with a `value`, with an `error`, or `stopped` from outside."""

    value: Plain
    printed: bool
    more_than: int  # in a key only: a value with over this many numbers, too long to store
    error: str  # the exception's nearest built-in class
    subclass: str  # its own, where that differs
    detail: str
    line: str
    inside: str  # the student's function that raised
    stopped: str  # "calls", "time", "blocked", "memory", "disk" or "crash"


@dataclass
class Case:
    label: str
    edge: bool
    public: bool
    args: list[Any]  # see arguments.py
    accepted: list[Outcome]  # the reference's outcome first, then other right readings
    floor: float  # differences below this are rounding noise
    between: list[float] | None = None  # any number in this range is right too
    # For each mistake that can fail here: each way to make it, with that way's readings.
    mistakes: dict[str, list[list[Outcome]]] = field(default_factory=dict)
    slopes: Plain = None  # by finite differences


@dataclass
class Group:
    """Cases that run together, under one time limit."""

    question: str
    edge: bool
    public: bool
    indices: list[int]

    def spoils(self, later: Group) -> bool:
        """Whether being stopped in this group makes it pointless to run a later one."""
        return later.question == self.question and (later.edge or not self.edge)


@dataclass
class Question:
    name: str
    points: float
    parameters: list[str]
    parts: list[str]  # the names of what it returns, where that is a tuple
    tolerance: float
    earlier: list[str]
    notebook_names: list[str]  # variables that a function may read by accident
    mistakes: dict[str, list[str]]  # id -> [name, hint]
    cases: list[Case]  # public ones first
    slope_of: str = ""

    @cached_property
    def groups(self) -> list[Group]:
        groups = [
            Group(self.name, edge, public, self._indices(edge, public))
            for public in (True, False)
            for edge in (False, True)
        ]
        return [group for group in groups if group.indices]

    @cached_property
    def passed_in(self) -> set[str]:
        """The student's own functions that some case hands to this one."""
        arguments = (arg for case in self.cases for arg in case.args if isinstance(arg, dict))
        return {arg["own"] for arg in arguments if "own" in arg}

    @cached_property
    def edge_points(self) -> float:
        return self.points * EDGE_SHARE if any(case.edge for case in self.cases) else 0

    @cached_property
    def public_part(self) -> Question:
        return replace(self, cases=[case for case in self.cases if case.public])

    def _indices(self, edge: bool, public: bool) -> list[int]:
        return [
            i for i, case in enumerate(self.cases) if (case.edge, case.public) == (edge, public)
        ]


@dataclass
class Key:
    lab: str
    title: str
    questions: list[Question]
    packages: list[str]  # importable names that a graded function may use
    helpers: dict[str, str] = field(default_factory=dict)  # reference code; private keys only

    def question(self, name: str) -> Question:
        for question in self.questions:
            if question.name == name:
                return question
        names = ", ".join(question.name for question in self.questions)
        raise LookupError(f"This lab has no question {name!r}. Its questions are: {names}.")

    def to_json(self) -> str:
        def fields(record: Any) -> dict[str, Any]:
            return {name: getattr(record, name) for name in record.__dataclass_fields__}

        return json.dumps(self, default=fields, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Key:
        stored = json.loads(text)
        questions = [
            Question(**{**each, "cases": [Case(**case) for case in each["cases"]]})
            for each in stored["questions"]
        ]
        return cls(**{**stored, "questions": questions})
