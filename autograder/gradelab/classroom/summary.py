"""What a class's results add up to. It keeps a line per student, never the whole result."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median

from msgspec import Struct

from gradelab.labcheck.result import QuestionResult
from gradelab.labcheck.wording import printable

from .folder import OutputFolder
from .record import Outline
from .records.people import Person
from .similarity.likenesses import Pair
from .standing import Standing

BINS = 10


class Cell(Struct, array_like=True):
    """One student's answer to one question."""

    points: float | None  # None until it is marked
    status: str
    override: str  # its reason
    mistake: str | None
    behaviour: str
    is_overridden: bool  # for this student alone, so that no mark matters


class StudentLine(Struct):
    student: str
    name: str
    status: str
    score: float | None
    raw_score: float | None
    cells: dict[str, Cell]
    unmarked: list[str]
    days_late: int | None
    adjustments: list[str]
    concerns: list[str]
    file: str
    attempt: str
    attempts: int
    work: str
    feedback: str = ""  # these two are paths in the output folder
    notebook: str = ""
    excerpts: list[tuple[int, str]] = []  # the cells that the concerns are about, by number
    comment: str = ""  # for a gradebook that takes one

    @classmethod
    def of(cls, standing: Standing) -> "StudentLine":
        attempt, is_graded = standing.attempt, standing.result.status == "graded"
        return cls(
            standing.student,
            standing.name,
            standing.status,
            standing.score,
            # An undecided threshold has no score yet, from the checks or otherwise.
            None if is_graded and standing.score is None else standing.raw_score,
            {each.name: _cell(standing, each) for each in standing.result.questions},
            standing.unmarked,
            standing.days_late,
            standing.adjustments,
            [printable(each) for each in standing.concerns],
            standing.result.file,
            attempt.id if attempt else "",
            len(standing.attempts),
            attempt.work if attempt else "",
        )

    @property
    def state(self) -> str:
        return "unmarked" if self.unmarked else self.status

    @property
    def final_score(self) -> float | None:
        return None if self.unmarked else self.score


def _cell(standing: Standing, question: QuestionResult) -> Cell:
    by_hand = standing.overrides.get(question.name)
    return Cell(
        standing.points(question),
        standing.status_of(question),
        by_hand.reason if by_hand else "",
        question.mistake,
        question.behaviour,
        bool(standing.total or (by_hand and not by_hand.mark)),
    )


@dataclass
class Cluster:
    """Students who went wrong in the same way."""

    question: str
    rows: list[StudentLine]


@dataclass
class ClassSummary:
    outline: Outline
    rows: list[StudentLine]  # sorted
    missing: list[Person]
    unknown: list[str]
    ids: dict[str, list[str]]  # every id and address of each row, to search by
    folder: OutputFolder
    similar: list[Pair]

    @cached_property
    def statuses(self) -> Counter[tuple[str, str]]:
        return Counter((name, each.status) for row in self.rows for name, each in row.cells.items())

    @cached_property
    def scores(self) -> list[float]:
        return [row.score for row in self.rows if row.score is not None]

    @cached_property
    def graded(self) -> int:
        return sum(row.status == "graded" for row in self.rows)

    @cached_property
    def waiting(self) -> list[str]:
        return [row.student for row in self.rows if row.unmarked]

    @property
    def mean(self) -> float:
        return round(fmean(self.scores), 1)

    @property
    def median(self) -> float:
        return round(median(self.scores), 1)

    @cached_property
    def needing_attention(self) -> list[StudentLine]:
        return [row for row in self.rows if row.concerns]

    @property
    def histogram(self) -> list[int]:
        maximum = self.outline.scale.max_score or 1
        counts = Counter(min(int(score * BINS / maximum), BINS - 1) for score in self.scores)
        return [counts[each] for each in range(BINS)]

    def clusters(self, named: bool) -> list[Cluster]:
        """The commonest first."""
        return [each for is_named, each in self._clusters if is_named == named]

    def answer(self, row: StudentLine, question: str) -> QuestionResult | None:
        stored = self.folder.result(row.work)
        answers = stored.result.questions if stored else []
        return next((each for each in answers if each.name == question), None)

    def example(self, cluster: Cluster) -> QuestionResult | None:
        return self.answer(cluster.rows[0], cluster.question)

    @cached_property
    def _clusters(self) -> list[tuple[bool, Cluster]]:
        found = defaultdict(list)
        for row in self.rows:
            for name, each in row.cells.items():
                if each.mistake or each.behaviour:
                    found[name, each.mistake or "", each.behaviour].append(row)
        ranked = sorted(found.items(), key=lambda pair: (-len(pair[1]), pair[0]))
        return [(bool(mistake), Cluster(name, rows)) for (name, mistake, _), rows in ranked]
