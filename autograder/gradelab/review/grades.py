"""grades.csv: a row per student."""

import csv
import io

from gradelab.classroom.summary import ClassSummary
from gradelab.labcheck.wording import printable


def grades_csv(summary: ClassSummary) -> str:
    questions = [question.name for question in summary.spec.key.questions]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(
        [
            *("student", "status", *questions, "total", "max_score", "raw_total", "name"),
            *("days_late", "adjustments", "attention", "file"),
        ]
    )
    blanks = [""] * len(questions)
    for row in summary.rows:
        cells = ["unmarked" if each is None else number(each) for each in row.points] or blanks
        numbers = [
            row.score,
            summary.spec.scale.max_score,
            row.raw_score,
        ]
        writer.writerow(
            [
                *(_as_text(row.student), "unmarked" if row.unmarked else row.status, *cells),
                *(*map(number, numbers), _as_text(row.name)),
                number(row.days_late),
                *map(_as_text, (" ".join(row.adjustments), " ".join(row.concerns), row.file)),
            ]
        )
    return text.getvalue()


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = printable(cell).replace("\n", " ")
    return f"'{cell}" if cell.lstrip()[:1] in ("=", "+", "-", "@") else cell
