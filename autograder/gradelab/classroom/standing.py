"""A student's result, and what the class's records make of it. This is results/STUDENT.json."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from gradelab.grade.results import Result

FORMAT = 1


@dataclass(frozen=True)
class Standing:
    result: Result
    score: float | None = None  # final: after any late penalty and overrides
    name: str = ""
    intake_notes: list[str] = field(default_factory=list)  # as in a result, about the handing in
    intake_attention: list[str] = field(default_factory=list)
    adjustments: list[str] = field(default_factory=list)  # why score differs from the raw score
    submitted_at: str | None = None
    days_late: int | None = None
    unmarked: list[str] = field(default_factory=list)  # while there are any, score is not final
    overrides: dict[str, float] = field(default_factory=dict)  # by question
    fingerprint: dict[str, str] = field(default_factory=dict)  # what the result depends on

    @property
    def points(self) -> list[float | None]:
        """Per question. None while it waits for a mark."""
        return [
            None if each.name in self.unmarked else self.overrides.get(each.name, each.score)
            for each in self.result.questions
        ]

    @property
    def notes(self) -> list[str]:
        return [*self.intake_notes, *self.result.notes]

    @property
    def concerns(self) -> list[str]:
        is_overridden = self.result.raw_score is None and self.score is not None
        return [*([] if is_overridden else self.result.attention), *self.intake_attention]

    def to_dict(self) -> dict[str, Any]:
        fields = msgspec.to_builtins(self)
        return {"format": FORMAT, **fields.pop("result"), **fields}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Standing":
        return msgspec.convert({**stored, "result": stored}, cls)
