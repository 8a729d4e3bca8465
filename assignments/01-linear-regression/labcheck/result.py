"""What a check says about one question."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

# "partial": the main cases pass and an edge case does not.
# "blocked": an earlier function that this one builds on must be fixed first.
QuestionStatus = Literal[
    "passed", "partial", "failed", "error", "timeout", "blocked", "not_attempted"
]


@dataclass
class Example:
    """A small public input, as text that is ready to show."""

    call: str
    expected: str
    got: str = ""  # empty where the student's output may not be quoted


@dataclass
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
    helped: bool = False  # judged on correct versions of earlier functions
    code: str = ""  # the student's definition

    @property
    def works(self) -> bool:
        """Whether later functions can rely on it as the student wrote it."""
        return self.status == "passed" and not self.helped

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> QuestionResult:
        example = stored["example"] and Example(**stored["example"])
        return cls(**{**stored, "example": example})
