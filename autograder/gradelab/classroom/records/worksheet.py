"""Moodle's grading worksheet in any language: its columns keep their order, and their look."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from gradelab.classroom.intake.times import recorded_time
from gradelab.classroom.records.table import Row, Table, squash
from gradelab.classroom.records.times import parse_time

PARTICIPANT = re.compile(r"\D+(\d+)")
COLUMNS = {
    "status": "status",
    "due": "duedate",
    "grade": "grade",
    "maximum": "maximumgrade",
    "changeable": "gradecanbechanged",
    "submission time": "lastmodifiedsubmission",
    "grade time": "lastmodifiedgrade",
}
_TIME = re.compile(r"(?=.*20\d\d).*\d[:.h]\d\d.*")
_STATUS_HEADING = re.compile(r"e?sta[tdv]|état|стат|状態|ステータス|状态|狀態", re.IGNORECASE)


@dataclass(frozen=True)
class Handin:
    """What the worksheet says of a student's latest submission."""

    table: Table
    row: Row

    @property
    def time_text(self) -> str:
        return self.table.get(self.row, "submission time").strip("-")

    @property
    def submitted_at(self) -> datetime:
        return self.table.parse(self.row, "submission time", _parse)

    @property
    def is_draft(self) -> bool:
        """Each language puts "not submitted" in brackets, and no other state has any."""
        return bool(re.search("[(（]", self._states[0]))

    @property
    def due_dates(self) -> list[datetime]:
        """From an override for the student or their group, and from an extension."""
        dates = []
        if self.table.get(self.row, "due").strip("-"):
            dates.append(self.table.parse(self.row, "due", _parse))
        if _TIME.fullmatch(last := self._states[-1]):
            until = re.sub(r"^\D*?[:：]", "", last).strip()
            dates.append(self.table.parse(self.row, "status", lambda _: _parse(until)))
        return dates

    @property
    def _states(self) -> list[str]:
        return self.table.get(self.row, "status").split(" - ")


def english_headings(header: list[str], below: Iterator[list[str]]) -> list[str]:
    """The headings as they are, unless this is a worksheet in another language."""
    if len(header) < 6 or re.search(r"\d", header[0]) or "maximumgrade" in map(squash, header):
        return header
    rows = []
    for row in (each for each in below if any(each)):
        if not PARTICIPANT.fullmatch(row[0].strip()):
            break
        rows.append([cell.strip() for cell in row] + [""] * (len(header) - len(row)))
    columns = [set(column) for column in zip(*rows, strict=False)][: len(header)]
    times = [at for at, each in enumerate(columns) if all(map(_is_time, each))]
    maximum = max((at for at, each in enumerate(columns) if _is_constant(each)), default=0)
    if maximum < 3 or not (after := [at for at in times if at > maximum + 1]):
        return header

    before = range(1, maximum - 1)
    email = [at for at in before if any("@" in each for each in columns[at])][:1]
    status = [
        *(at for at in before if _STATUS_HEADING.match(header[at])),
        *(at for at in before if any(map(_TIME.fullmatch, columns[at])) and at not in times),
        *(at + 1 for at in email),
        min(2, maximum - 2),
    ][0]
    # With overrides, three dates follow: from when, due, and the cut-off.
    has_dates = status + 3 < maximum - 1 and all(map(_is_time, columns[status + 2] - {""}))
    english = {
        **{at: "Login" for at in range(2, status) if len(columns[at]) == len(rows)},
        0: "Identifier",
        1: "Full name",
        **dict.fromkeys(email, "Email address"),
        status + (4 if has_dates else 1): "Group",
        **({status + 2: "Due date"} if has_dates else {}),
        status: "Status",
        maximum - 1: "Grade",
        maximum: "Maximum grade",
        after[0] - 1: "Grade can be changed",
        after[0]: "Last modified (submission)",
        after[-1]: "Last modified (grade)",
        after[-1] + 1: "Feedback comments",
    }
    return [english.get(at, "") for at in range(len(header))]


def _is_time(cell: str) -> bool:
    return cell == "-" or bool(_TIME.fullmatch(cell))


def _is_constant(column: set[str]) -> bool:
    return len(column) == 1 and bool(re.fullmatch(r"\d[\d., ]*", min(column)))


def _parse(text: str) -> datetime:
    """A spreadsheet may have turned Moodle's words into digits, which can be read in two ways."""
    is_in_words = re.search(r"[^\W\d]", re.sub(r"(?i)[ap]m\b", "", text))
    return (is_in_words and recorded_time(text)) or parse_time(text)
