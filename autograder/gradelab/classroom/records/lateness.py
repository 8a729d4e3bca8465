"""The due date, the extensions, and how many days late a recorded time is."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from functools import partial
from pathlib import Path
from typing import TypeVar

from gradelab.classroom.records import mentions
from gradelab.classroom.records.mentions import Mention
from gradelab.classroom.records.numbers import parse_number
from gradelab.classroom.records.options import ClassOptions
from gradelab.classroom.records.table import Table
from gradelab.classroom.records.times import parse_deadline, parse_zone
from gradelab.errors import UserError

T = TypeVar("T")

COLUMNS = mentions.COLUMNS | {
    "due": "(new|extended)?(due(date|at)?|deadline)|(extended)?until|extendedto",
    "days": "(extra|extension)?days",
    "time": "(due)?time",
    "timezone": "timezone|zone|tz",
}
MAX_EXTENSION_DAYS = 366
DAY_SECONDS = 24 * 3600


@dataclass
class Extension:
    who: Mention
    due: datetime


class LatePolicy:
    def __init__(self, options: ClassOptions) -> None:
        self.zone = parse_option("--timezone", options.timezone, parse_zone)
        self.due = parse_option(
            "--due", options.due, partial(parse_deadline, default_zone=self.zone)
        )
        self.percent = options.late_penalty or 0
        if not 0 <= self.percent <= 100:
            raise UserError(f"--late-penalty {self.percent:g} is not a percentage from 0 to 100.")
        if not self.due and (self.percent or options.extensions):
            option = "--late-penalty" if self.percent else "--extensions"
            raise UserError(f'{option} needs a due date. Add --due "2027-01-31 23:59 UTC".')
        self.extensions = []
        if options.extensions and self.due:
            self.extensions = _read_extensions(options.extensions, self.due, self.zone)

    def with_zone(self, recorded: datetime) -> datetime:
        """Most platforms record the time on the wall, without saying whose."""
        zone = recorded.tzinfo or self.zone or (self.due.tzinfo if self.due else None)
        return recorded.replace(tzinfo=zone)


def days_late(submitted: datetime, due: datetime) -> int:
    """Started periods of 24 hours. Timestamps, since Python subtracts wall times within a zone."""
    return max(0, math.ceil((submitted.timestamp() - due.timestamp()) / DAY_SECONDS))


def parse_option(name: str, text: str | None, parser: Callable[[str], T]) -> T | None:
    try:
        return parser(text) if text else None
    except ValueError as error:
        raise UserError(f'{name} "{text}" {error}') from error


def _read_extensions(path: Path, due: datetime, zone: tzinfo | None) -> list[Extension]:
    example = "with a student column, and a due or days column"
    table = Table(path, COLUMNS, [mentions.REQUIRED, "due|days"], example)
    extensions = []
    for row in table.rows:
        who = Mention.at(table, row)
        if bool(table.get(row, "due")) == bool(table.get(row, "days")):
            raise who.error("give either a new due date or a number of days, and not both.")
        if table.get(row, "time"):
            raise who.error("write the time in the same cell as the date: 2027-01-31 23:59.")
        if table.get(row, "days"):
            days = table.parse(row, "days", partial(parse_number, highest=MAX_EXTENSION_DAYS))
            extended = due + timedelta(days=days)
        else:
            own = table.parse(row, "timezone", parse_zone) if table.get(row, "timezone") else zone
            extended = table.parse(row, "due", partial(parse_deadline, default_zone=own))
        if extended < due:
            raise who.error(
                f'due "{table.get(row, "due")}" is before the due date of the class, '
                f"{due:%Y-%m-%d %H:%M %Z}. Correct it, or delete the row."
            )
        extensions.append(Extension(who, extended))
    return extensions
