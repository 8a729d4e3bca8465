"""What a class's results add up to. It keeps a line per student, never the whole result."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean, median

from gradelab.grade.spec import GradingSpec
from gradelab.labcheck.result import QuestionResult

from .standing import Standing

BINS = 10


@dataclass(slots=True)
class StudentLine:
    student: str
    name: str
    status: str
    score: float | None
    raw_score: float | None
    points: list[float | None]
    unmarked: list[str]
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
    spec: GradingSpec
    missing: list[str]
    unknown: list[str]
    statuses: Counter[tuple[str, str]] = field(default_factory=Counter)  # (question, status)
    _rows: list[StudentLine] = field(default_factory=list)
    _clusters: dict[tuple[str, str | None, str], Cluster] = field(default_factory=dict)

    def add(self, standing: Standing, feedback: str) -> None:
        result = standing.result
        self._rows.append(
            StudentLine(
                result.student,
                standing.name,
                result.status,
                standing.score,
                result.raw_score,
                standing.points,
                standing.unmarked,
                standing.days_late,
                standing.adjustments,
                standing.concerns,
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
    def rows(self) -> list[StudentLine]:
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
    def needing_attention(self) -> list[StudentLine]:
        return [row for row in self.rows if row.concerns]

    @property
    def histogram(self) -> list[int]:
        counts = Counter(
            min(int(score * BINS / self.spec.scale.max_score), BINS - 1) for score in self.scores
        )
        return [counts[each] for each in range(BINS)]

    def clusters(self, named: bool) -> list[Cluster]:
        """The commonest first."""
        found = [(key, each) for key, each in self._clusters.items() if bool(key[1]) == named]
        return [each for _, each in sorted(found, key=lambda pair: (-pair[1].count, pair[0]))]
