"""What a check says about one question."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from .marks import Mark
from .storage import storable

# "partial": the main cases pass and an edge case does not.
# "blocked": another function that this one builds on must be fixed first.
# "unmarked": a written answer or a plot. Its score is 0 until a person gives one.
QuestionStatus = Literal[
    "passed", "partial", "failed", "error", "timeout", "blocked", "not_attempted", "unmarked"
]


@storable
@dataclass(frozen=True)
class Example:
    """A small public input, as text that is ready to show."""

    call: str
    expected: str
    got: str = ""  # empty where the student's output may not be quoted


@storable
@dataclass(frozen=True)
class QuestionResult:
    name: str
    score: float
    max_score: float
    status: QuestionStatus
    mistake: str | None = None  # an id
    message: str = ""  # the finding
    mistake_name: str = ""
    hint: str = ""
    line: str = ""  # the student's line that raised
    example: Example | None = None
    slope_check: str = ""  # the same example by finite differences, for a gradient
    behaviour: str = ""  # equal for wrong answers that gave equal outputs
    helped: bool = False  # judged on correct versions of the functions that it builds on
    code: str = ""  # the student's definition, or their written answer
    helpers: str = ""  # the student's other functions that it calls, if it is wrong
    place: str | None = None  # the student's line that the diagnosis points at
    marks: list[Mark] = field(default_factory=list)  # every such place, with what to look at
    waits_for: str = ""  # the one answer to change first, if this one builds on it
    graded: str = ""  # where the definition stands, if the name is defined more than once
    cells: list[int] = field(default_factory=list)  # where a written answer or a plot stands
    provisional: bool = False  # it passed public checks that cannot tell whether it is right
    failed_tests: list[str] = field(default_factory=list)  # of an imported question, by label

    @property
    def works(self) -> bool:
        """Whether other functions can rely on it as the student wrote it."""
        return self.status == "passed" and not self.helped
