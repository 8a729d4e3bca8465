"""Where one student stands: the result that counts, and what the class's records make of it."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import msgspec

from gradelab.grade.results import Result
from gradelab.labcheck.result import QuestionResult

from .marks import Marked
from .record import FORMAT, Attempt


@dataclass(frozen=True)
class HandScore:
    score: float
    reason: str
    is_for_group: bool
    mark: Marked | None = None  # if it is for everyone who gave this answer


@dataclass(frozen=True)
class Standing:
    student: str
    name: str
    result: Result
    max_score: float
    score: float | None = None  # after overrides and any late penalty
    raw_score: float | None = None  # from the checks alone
    attempt: Attempt | None = None  # the one that counts
    attempts: list[str] = field(default_factory=list)  # the ids of all of them, earliest first
    overrides: dict[str, HandScore] = field(default_factory=dict)  # by question
    total: HandScore | None = None
    unmarked: list[str] = field(default_factory=list)  # while there are any, score is not final
    scaling: str = ""  # how the questions' points became the score, unless by adding them up
    adjustments: list[str] = field(default_factory=list)  # why score differs from the raw score
    submitted_at: datetime | None = None
    days_late: int | None = None
    notes: list[str] = field(default_factory=list)  # for the student and the instructor
    concerns: list[str] = field(default_factory=list)  # for the instructor only
    fingerprint: dict[str, str] = field(default_factory=dict)  # what the result depends on

    @property
    def status(self) -> str:
        return "manual" if self.total and not self.attempt else self.result.status

    @property
    def shows_scores(self) -> bool:
        """Whether the student may see them, by Otter's `show_hidden`."""
        return self.result.public_questions is None

    @property
    def shown_questions(self) -> list[QuestionResult]:
        public = self.result.public_questions
        return self.result.questions if public is None else public

    def remarks_on(self, question: str) -> list[str]:
        """What a person wrote about it. Students who may not see scores get the words alone."""
        by_hand = self.overrides.get(question)
        if by_hand and by_hand.mark:
            return by_hand.mark.lines(with_points=self.shows_scores)
        return [by_hand.reason] if by_hand and self.shows_scores else []

    def status_of(self, question: QuestionResult) -> str:
        """As the checks gave it, or as a score set by hand implies."""
        if not (by_hand := self.overrides.get(question.name)):
            return question.status
        is_full = by_hand.score >= question.max_score
        return "passed" if is_full else "partial" if by_hand.score else "failed"

    def points(self, question: QuestionResult) -> float | None:
        """None for an answer that nobody has marked."""
        if question.name in self.overrides:
            return self.overrides[question.name].score
        return None if question.status == "unmarked" and question.max_score else question.score

    def to_dict(self) -> dict[str, Any]:
        """results/STUDENT.json"""
        result: dict[str, Any] = msgspec.to_builtins(self.result)
        for question in result["questions"]:
            by_hand = self.overrides.get(question["name"])
            question |= {"raw_score": question["score"], "override": by_hand and by_hand.reason}
            if by_hand:
                question["score"] = by_hand.score
                question["status"] = question["status"].replace("unmarked", "marked")
        return {
            "format": FORMAT,
            **result,
            "student": self.student,
            "name": self.name,
            "status": self.status,
            "score": self.score,
            "raw_score": self.raw_score,
            "max_score": self.max_score,
            "unmarked": self.unmarked,
            "scaling": self.scaling,
            "adjustments": self.adjustments,
            "attempt": self.attempt and self.attempt.id,
            "attempts": self.attempts,
            "submitted_at": self.submitted_at and self.submitted_at.isoformat(timespec="seconds"),
            "days_late": self.days_late,
            "notes": self.notes,
            "attention": self.concerns,
            "fingerprint": self.fingerprint,
        }
