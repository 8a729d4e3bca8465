"""What a class's results add up to. It keeps a line per student, never the whole result."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, median

from gradelab.grade.exam import Exam
from gradelab.grade.results import Result
from gradelab.labcheck.result import QuestionResult

BINS = 10


@dataclass(slots=True)
class Row:
    student: str
    name: str
    status: str
    score: float | None
    raw_score: float | None
    points: list[float]
    days_late: int | None
    adjustments: list[str]
    concerns: list[str]
    file: str
    feedback: str


@dataclass
class Cluster:
    """Students who went wrong in the same way."""

    example: QuestionResult
    student: str
    feedback: str
    count: int = 0


@dataclass
class ClassSummary:
    exam: Exam
    missing: list[str]
    unknown: list[str]
    statuses: Counter[tuple[str, str]] = field(default_factory=Counter)  # (question, status)
    _rows: list[Row] = field(default_factory=list)
    _clusters: dict[tuple[str, str | None, str], Cluster] = field(default_factory=dict)

    def add(self, result: Result, feedback: str) -> None:
        self._rows.append(
            Row(
                result.student,
                result.name,
                result.status,
                result.score,
                result.raw_score,
                [question.score for question in result.questions],
                result.days_late,
                result.adjustments,
                result.concerns,
                result.file,
                feedback,
            )
        )
        for each in result.questions:
            self.statuses[each.name, each.status] += 1
            if each.mistake or each.behaviour:
                fresh = Cluster(each, result.student, feedback)
                cluster = self._clusters.setdefault(
                    (each.name, each.mistake, each.behaviour), fresh
                )
                cluster.count += 1
                if (
                    result.student < cluster.student
                ):  # the same example in whatever order they finish
                    cluster.example, cluster.student, cluster.feedback = (
                        each,
                        result.student,
                        feedback,
                    )

    @cached_property
    def rows(self) -> list[Row]:
        return sorted(self._rows, key=lambda row: row.student)

    @cached_property
    def scores(self) -> list[float]:
        return [row.score for row in self.rows if row.score is not None]

    @cached_property
    def graded(self) -> int:
        return sum(row.status == "graded" for row in self.rows)

    @property
    def mean(self) -> float:
        return round(fmean(self.scores), 1)

    @property
    def median(self) -> float:
        return round(median(self.scores), 1)

    @property
    def needing_attention(self) -> list[Row]:
        return [row for row in self.rows if row.concerns]

    @property
    def histogram(self) -> list[int]:
        counts = Counter(
            min(int(score * BINS / self.exam.scale.max_score), BINS - 1) for score in self.scores
        )
        return [counts[each] for each in range(BINS)]

    def clusters(self, named: bool) -> list[Cluster]:
        """The commonest first."""
        found = [(key, each) for key, each in self._clusters.items() if bool(key[1]) == named]
        return [each for _, each in sorted(found, key=lambda pair: (-pair[1].count, pair[0]))]
