"""What the platforms' grade files have in common: people in rows, and assignments in columns."""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

from gradelab.classroom.records import roster
from gradelab.classroom.records.numbers import parse_number, show, some
from gradelab.classroom.records.people import Person
from gradelab.classroom.records.table import Row, Table, squash, words
from gradelab.errors import UserError

GENERIC_WORDS = {"lab", "assignment", "homework", "hw", "exercise", "notebook", "week"}
EXCUSED = {"ex", "excused", "exempt", "na"}
# Our comment stands between these, so that a regrade replaces it and keeps what a person wrote.
COMMENT_START, COMMENT_END = "Automatic feedback:", "End of automatic feedback."
_OUR_COMMENT = re.compile(rf"(?s)(<br>)?{COMMENT_START}.*{re.escape(COMMENT_END)}")


@dataclass(frozen=True)
class Assignment:
    column: int
    heading: str
    title: str  # without the platform's additions
    points: str  # as written, since grades copy its decimal mark
    points_row: Row


@dataclass(frozen=True)
class Grade:
    share: float  # of the maximum
    comment: str = ""  # HTML


class Gradebook(ABC):
    platform: str
    upload_steps: str
    takes_comments = ""  # how to get an export with a column for them
    has_one_assignment = False

    def __init__(self, table: Table) -> None:
        self.table = table
        self.people = roster.people_in(table)
        self.rows = {row.line: row for row in table.rows}
        if not self.people:
            raise table.error(table.header_row, "no students are listed below this header.")

    @abstractmethod
    def assignments(self) -> list[Assignment]: ...

    @abstractmethod
    def upload(self, columns: list[int], rows: list[list[str]]) -> list[list[str]]:
        """The file to import, from the filled assignments' columns and their students' rows."""

    @property
    def comment_column(self) -> int | None:
        return next(iter(self.table.fields.get("comment", ())), None)

    def set_comment(self, cells: list[str], comment: str) -> None:
        if (at := self.comment_column) is not None:
            theirs = _OUR_COMMENT.sub("", cells[at]).strip()
            ours = f"{COMMENT_START}<br>{comment}<br>{COMMENT_END}"
            cells[at] = f"{theirs}<br>{ours}" if theirs else ours

    def matching(self, lab: str, wanted: str | None) -> list[Assignment]:
        every = self.assignments()
        if not wanted:
            return [each for each in every if _is_title_of(lab, words(each.title))]
        exact = [e for e in every if words(wanted) in (words(e.title), words(e.heading))]
        return exact or [e for e in every if _contains(words(e.heading), words(wanted))]

    def assignment(self, lab: str, wanted: str | None) -> Assignment:
        every, found = self.assignments(), self.matching(lab, wanted)
        if not every:
            raise UserError(f"{self.table.path} has no assignment. Publish it, and export again.")
        is_unused = not wanted and len(every) == 1 and not self._has_grades(every[0])
        if self.has_one_assignment or is_unused:
            found = every
        if len(found) != 1:
            choices = "".join(f'\n  --column "{each.heading}"' for each in found or every)
            raise UserError(
                f'{self.table.path}: it is not clear which column "{wanted or lab}" means. '
                f"Choose one:{choices}"
            )
        self._maximum(found[0])
        return found[0]

    def is_excused(self, person: Person, assignment: Assignment) -> bool:
        return squash(self.rows[person.line].cells[assignment.column]) in EXCUSED

    def is_locked(self, row: Row) -> bool:
        return False

    def filled(
        self, grades: list[tuple[Assignment, Mapping[Person, Grade]]]
    ) -> tuple[bytes, list[str]]:
        """Only rows with a grade: an old cell would undo whatever was entered since the export."""
        rows: dict[int, list[str]] = {}
        warnings = []
        for assignment, own in grades:
            kept, replaced, maximum = [], [], self._maximum(assignment)
            mark = "," if re.search(r",\d+$", assignment.points) else "."
            for person, grade in own.items():
                row = self.rows[person.line]
                old, new = row.cells[assignment.column], show(grade.share * maximum)
                if (is_locked := self.is_locked(row)) or self.is_excused(person, assignment):
                    kept.append(f"{person.label} ({'locked' if is_locked else old})")
                    continue
                cells = rows.setdefault(row.line, list(row.raw))
                cells[assignment.column] = new.replace(".", mark)
                if grade.comment:
                    self.set_comment(cells, grade.comment)
                if re.search(r"\d", old) and not _same_number(old, new):
                    replaced.append(f"{person.label} ({old} to {cells[assignment.column]})")
            warnings += [
                f'{what} in "{assignment.heading}": {some(whose)}.'
                for what, whose in (("Left as they were", kept), ("Grades replaced", replaced))
                if whose
            ]
        text = io.StringIO()
        columns = sorted(assignment.column for assignment, _ in grades)
        csv.writer(text).writerows(self.upload(columns, [rows[line] for line in sorted(rows)]))
        return text.getvalue().encode("utf-8-sig" if self.table.has_bom else "utf-8"), warnings

    def _maximum(self, assignment: Assignment) -> float:
        try:
            if not (points := parse_number(assignment.points)):
                raise ValueError("leaves nothing to earn. Give it points, and export again.")
        except ValueError as error:
            message = f'the maximum "{assignment.points}" of "{assignment.heading}" {error}'
            raise self.table.error(assignment.points_row, message) from error
        return points

    def _has_grades(self, assignment: Assignment) -> bool:
        cells = (self.rows[each.line].cells[assignment.column] for each in self.people)
        return any(re.search(r"\d", each) for each in cells)


def only(columns: list[int], rows: list[list[str]]) -> list[list[str]]:
    return [[row[at] for at in columns] for row in rows]


def _is_title_of(lab: str, title: list[str]) -> bool:
    """True for "Lab 1: Linear Regression", but not for a quiz on the same topic."""

    def topic(parts: list[str]) -> list[str]:
        return [word for word in parts if word.rstrip("0123456789") not in {"", *GENERIC_WORDS}]

    return title == words(lab) or "".join(topic(title)) == "".join(topic(words(lab))) != ""


def _contains(whole: list[str], part: list[str]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "


def _same_number(old: str, new: str) -> bool:
    try:
        return parse_number(old) == float(new)
    except ValueError:
        return False
