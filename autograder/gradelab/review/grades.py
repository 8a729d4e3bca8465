"""The tables for a spreadsheet: a lab's grades.csv and similar.csv, and a term's."""

import csv
import io
from collections.abc import Iterable, Sequence

from gradelab.classroom.summary import Cell, ClassSummary
from gradelab.classroom.term import Term
from gradelab.labcheck.wording import printable


def grades_csv(summary: ClassSummary) -> str:
    questions, maximum = summary.outline.questions, number(summary.outline.scale.max_score)
    header = [
        *("student", "status", *map(_as_text, questions), "total", "max_score", "raw_total"),
        *("name", "days_late", "adjustments", "attention", "file"),
    ]
    rows = (
        [
            *(_as_text(row.student), row.state, *(points(row.cells.get(e)) for e in questions)),
            *(number(row.score), maximum, number(row.raw_score)),
            *(_as_text(row.name), number(row.days_late)),
            *map(_as_text, (" ".join(row.adjustments), " ".join(row.concerns), row.file)),
        ]
        for row in summary.rows
    )
    return _csv(header, rows)


def similar_csv(summary: ClassSummary) -> str:
    rows = ([each.student, each.other, each.evidence] for each in summary.similar)
    return _csv(["student", "other", "evidence"], (list(map(_as_text, each)) for each in rows))


def term_csv(term: Term) -> str:
    labs = [lab.outline.lab for lab in term.labs]
    header = ["student", "name", "email", *map(_as_text, labs), "total_percent", "status"]
    rows = (
        [
            *map(_as_text, (row.person.label, row.person.name, row.person.ids.get("email", ""))),
            *(each.state or number(each.line.score if each.line else None) for each in row.entries),
            number(None if row.share is None else round(100 * row.share, 2)),
            "final" if row.is_final else "not final",
            _as_text(
                " ".join(lab for lab, e in zip(labs, row.entries, strict=True) if e.is_dropped)
            ),
            *(_as_text(" ".join(row.behind)), _as_text(" ".join(row.doubts))),
        ]
        for row in term.rows
    )
    return _csv([*header, "dropped", "behind", "attention"], rows)


def points(cell: Cell | None) -> str:
    return "" if not cell else "unmarked" if cell.points is None else number(cell.points)


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def _csv(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    cell = printable(cell).replace("\n", " ")
    return f"'{cell}" if cell.lstrip()[:1] in ("=", "+", "-", "@") else cell
