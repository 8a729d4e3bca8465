"""The one result type that every output and every platform adapter reads."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from gradelab.labcheck.result import QuestionResult

FORMAT = 1

# Only "graded" has a raw score. "grader_fault" is tried again by the next run.
Status = Literal["graded", "ungradable", "grader_fault"]


@dataclass(frozen=True)
class Scale:
    """Turns points into a score by Otter's `points_possible` and `score_threshold`."""

    points: float
    points_possible: float | None = None
    score_threshold: float | None = None

    @property
    def max_score(self) -> float:
        return self.points_possible or self.points

    def score(self, earned: float) -> float:
        share = earned / self.points
        if self.score_threshold is not None:
            return self.max_score if share >= self.score_threshold else 0
        return round(share * self.max_score, 6)


@dataclass
class Result:
    student: str
    lab: str
    status: Status
    score: float | None = None  # final: after any late penalty and overrides
    max_score: float = 0
    raw_score: float | None = None  # from the checks alone
    questions: list[QuestionResult] = field(default_factory=list)  # never adjusted
    public_questions: list[QuestionResult] | None = None  # shown instead, without show_hidden
    message: str = ""  # why there is no raw score
    name: str = ""
    file: str = ""  # the file that was graded
    notes: list[str] = field(default_factory=list)  # for the student and the instructor
    attention: list[str] = field(default_factory=list)  # for the instructor only
    intake_notes: list[str] = field(default_factory=list)  # the same two, about the handing in
    intake_attention: list[str] = field(default_factory=list)
    adjustments: list[str] = field(default_factory=list)  # why score differs from raw_score
    submitted_at: str | None = None
    days_late: int | None = None
    fingerprint: dict[str, str] = field(default_factory=dict)  # what the raw score depends on

    @property
    def points(self) -> float:
        return sum(question.score for question in self.questions)

    @property
    def all_notes(self) -> list[str]:
        return [*self.intake_notes, *self.notes]

    @property
    def concerns(self) -> list[str]:
        is_overridden = self.raw_score is None and self.score is not None
        return [*([] if is_overridden else self.attention), *self.intake_attention]

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **vars(self)}, default=vars)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Result":
        fields = {name: value for name, value in stored.items() if name != "format"}
        for name in ("questions", "public_questions"):
            fields[name] = stored[name] and [
                QuestionResult.from_dict(each) for each in stored[name]
            ]
        return cls(**fields)
