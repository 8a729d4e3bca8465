"""A class as the marking page shows it, at the moment when its grades were last written."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from gradelab.classroom.answers import BLANK, is_written
from gradelab.classroom.marks import Marks
from gradelab.classroom.record import Attempt
from gradelab.classroom.run import ClassRun
from gradelab.classroom.summary import StudentLine
from gradelab.grade.results import Result
from gradelab.labcheck.result import QuestionResult
from gradelab.notebook.outputs import ShownCell, shown_cells


@dataclass(eq=False)
class Answer:
    """One thing to mark, and everyone who gets its mark."""

    question: str
    key: str
    rows: list[StudentLine]

    @property
    def is_written(self) -> bool:
        return is_written(self.key)

    @property
    def is_blank(self) -> bool:
        return self.key == BLANK


class ClassView:
    def __init__(self, run: ClassRun) -> None:
        self.run, self.outline, self.guide = run, run.record.outline, run.guide
        self.rows = {row.student: row for row in run.summary.rows}
        self.facts = {each.student: each for each in run.enrolment.facts.values()}
        self.attempts = {each.id: each for each in run.record.attempts}
        self.flagged, self.similar = run.summary.needing_attention, run.summary.similar
        self.given = self.guide.given_texts
        marks = Marks(run.log, self.guide, self.outline)
        found: dict[str, dict[str, list[StudentLine]]] = defaultdict(lambda: defaultdict(list))
        for row in (row for row in run.summary.rows if row.attempt):
            own = self.facts[row.student].attempts
            for question, key in marks.keys(self.attempts[row.attempt], own, run.record.answers):
                if question in row.cells and not row.cells[question].is_overridden:
                    found[question][key].append(row)
        # The largest first. The rest fall by their keys, which say nothing about who wrote them.
        self.answers = {
            question: sorted(
                (Answer(question, key, rows) for key, rows in found[question].items()),
                key=lambda each: (not each.is_blank, -len(each.rows), each.key),
            )
            for question, points in self.outline.questions.items()
            if found[question] and points
        }

    def result(self, attempt: Attempt) -> Result | None:
        return stored.result if (stored := self.run.result(attempt)) else None

    def question_result(self, row: StudentLine, question: str) -> QuestionResult | None:
        return self.run.summary.answer(row, question)

    def cells(self, attempt: Attempt) -> dict[int, ShownCell]:
        """Of the file that was graded, or else of the first that can be read."""
        result = self.result(attempt)
        names = [result.file] if result and result.file else attempt.files
        found = (shown_cells(name, self.run.folder.content(attempt, name)) for name in names)
        return next(filter(None, found), {})

    def earlier_keys(self, answer: Answer) -> Iterator[str]:
        """Of what its authors answered in other attempts, or under other checks. Latest first."""
        for row in answer.rows:
            for attempt in reversed(self.facts[row.student].attempts):
                if own := self.run.record.answers.get(attempt.work):
                    yield from (e for e in own.keys.get(answer.question, ()) if e != answer.key)
