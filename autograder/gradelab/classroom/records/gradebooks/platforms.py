"""The grade files of Canvas, Moodle, Brightspace and Blackboard."""

import re
from pathlib import Path

from gradelab.classroom.records import roster
from gradelab.classroom.records.table import Row, Table, squash
from gradelab.errors import UserError

from .base import Assignment, Gradebook, only


class Canvas(Gradebook):
    platform = "Canvas"
    upload_steps = "Grades, Import"
    ID = re.compile(r" *\(\d+\)$")
    # In the order that its import insists on.
    IDENTITY = (
        *("student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid"),
        *("rootaccount", "section"),
    )

    def __init__(self, table: Table, points: Row) -> None:
        super().__init__(table)
        self._points = points

    def assignments(self) -> list[Assignment]:
        return [
            Assignment(at, heading, self.ID.sub("", heading), self._points.cells[at], self._points)
            for at, heading in enumerate(self.table.header)
            if self.ID.search(heading) or self._points.cells[at][:1].isdigit()
        ]

    def upload(self, columns: list[int], rows: list[list[str]]) -> list[list[str]]:
        """Canvas imports every assignment's column, blanks and all."""
        headings = [squash(each) for each in self.table.header]
        identity = [headings.index(each) for each in self.IDENTITY if each in headings]
        return only([*identity, *columns], [self.table.header_row.raw, self._points.raw, *rows])


class Moodle(Gradebook):
    platform = "Moodle"
    upload_steps = "in the assignment, Upload grading worksheet"
    takes_comments = "turn on the feedback type “Feedback comments”, and download it again"
    has_one_assignment = True

    def assignments(self) -> list[Assignment]:
        column, row = self.table.fields["grade"][0], self.rows[self.people[0].line]
        heading = self.table.header[column]
        return [Assignment(column, heading, heading, self.table.get(row, "maximum"), row)]

    def is_locked(self, row: Row) -> bool:
        """Moodle passes over a locked row anyway, so another language loses only the warning."""
        return squash(self.table.get(row, "changeable")) in ("no", "non", "nein", "nee", "nie")

    def upload(self, columns: list[int], rows: list[list[str]]) -> list[list[str]]:
        """Without students' online text, which a spreadsheet could take for a formula."""
        known = sorted(at for own in self.table.fields.values() for at in own)
        return only(known, [self.table.header_row.raw, *rows])


class Brightspace(Gradebook):
    platform = "Brightspace"
    upload_steps = "Grades, Enter Grades, Import"
    HEADING = re.compile(
        r"(?i)(?P<title>.+) Points Grade(?: <.*?(?:Max ?Points:(?P<points>[\d.,]+).*)?>)?"
    )

    def assignments(self) -> list[Assignment]:
        return _by_heading(self.table, self.HEADING)

    def upload(self, columns: list[int], rows: list[list[str]]) -> list[list[str]]:
        headings = enumerate(map(squash, self.table.header))
        keys = [at for at, each in headings if each in ("orgdefinedid", "username")]
        header, *body = only([*keys, *columns], [self.table.header_row.raw, *rows])
        return [[*header, "End-of-Line Indicator"], *([*row, "#"] for row in body)]


class Blackboard(Gradebook):
    platform = "Blackboard"
    upload_steps = "Gradebook, Upload (in Original: Grade Center, Work Offline)"
    takes_comments = "download this one column, with its feedback"
    HEADING = re.compile(r"(?P<title>.+?) ?\[[^\d\]]*(?P<points>\d[\d.,]*)[^\]]*\] ?\|\d+")

    def assignments(self) -> list[Assignment]:
        return _by_heading(self.table, self.HEADING)

    def assignment(self, lab: str, wanted: str | None) -> Assignment:
        found = super().assignment(lab, wanted)
        if shown_as := re.search(r"(Percentage|Letter|Text|Complete/Incomplete)\]", found.heading):
            raise UserError(
                f'{self.table.path}: "{found.title}" is shown as {shown_as[1]}, so Blackboard may '
                "misread points. Show it as Score, and download it again."
            )
        return found

    def set_comment(self, cells: list[str], comment: str) -> None:
        super().set_comment(cells, comment)
        for at in self.table.fields.get("comment format", ()):
            cells[at] = "HTML" if cells[at] == "HTML" else "SMART_TEXT"

    def upload(self, columns: list[int], rows: list[list[str]]) -> list[list[str]]:
        headings = enumerate(self.table.header)
        kept = [at for at, each in headings if at in columns or not re.search(r"\|\d+$", each)]
        return only(kept, [self.table.header_row.raw, *rows])


def read_gradebook(path: Path) -> Gradebook:
    table = roster.read_people_table(path, "as your LMS exports its grades")
    if points := roster.points_row(table):
        _require(table, "Canvas", id="ID")
        return Canvas(table, points)
    if any(map(Brightspace.HEADING.fullmatch, table.header)):
        if not {"orgdefinedid", "username"} & set(map(squash, table.header)):
            _require(table, "Brightspace", key='OrgDefinedId" or "Username')
        return Brightspace(table)
    if any(map(Blackboard.HEADING.fullmatch, table.header)):
        _require(table, "Blackboard", username="Username")
        return Blackboard(table)
    if table.fields.keys() & {"maximum", "changeable", "submission time", "grade time"}:
        _require(table, "Moodle", id="Identifier", grade="Grade", maximum="Maximum grade")
        return Moodle(table)
    raise UserError(
        f'{path} has no maximum to scale scores to: neither Canvas\'s "Points Possible" row, '
        'Moodle\'s "Maximum grade" column, Brightspace\'s "Points Grade" nor Blackboard\'s '
        '"[Total Pts: …]". Export it again, for an assignment that is graded in points, and '
        "move no column."
    )


def _require(table: Table, platform: str, **headings: str) -> None:
    for field, heading in headings.items():
        if field not in table.fields:
            raise table.error(
                table.header_row,
                f'there is no "{heading}" column, which {platform} needs. Export it again, for an '
                "assignment that is graded in points, and delete no column.",
            )


def _by_heading(table: Table, pattern: re.Pattern[str]) -> list[Assignment]:
    return [
        Assignment(at, heading, match["title"], match["points"] or "", table.header_row)
        for at, heading in enumerate(table.header)
        if (match := pattern.fullmatch(heading))
    ]
