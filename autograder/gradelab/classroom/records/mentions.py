"""A student as the instructor names them: in an option, or a row of extensions or overrides."""

import difflib
from dataclasses import dataclass

from gradelab.classroom.records import roster
from gradelab.classroom.records.people import Directory, Person
from gradelab.classroom.records.table import Row, Table, squash
from gradelab.errors import UserError

COLUMNS = {field: roster.COLUMNS[field] for field in [*roster.ID_COLUMNS, "name"]}
REQUIRED = "|".join(COLUMNS)


@dataclass
class Mention:
    text: str
    table: Table
    row: Row

    @classmethod
    def at(cls, table: Table, row: Row) -> "Mention":
        if not (text := next(filter(None, (table.get(row, field) for field in COLUMNS)), "")):
            raise table.error(row, "the student is empty. Name one, or delete the row.")
        if squash(text) in roster.NOT_A_PERSON:
            raise table.error(row, f'"{text}" is not a student. Delete the row.')
        return cls(text, table, row)

    def student(self, everyone: Directory) -> Person:
        try:
            return one_student(everyone, self.text)
        except ValueError as error:
            raise self.error(f'student "{self.text}" {error}') from None

    def error(self, message: str) -> UserError:
        return self.table.error(self.row, message)


def one_student(everyone: Directory, text: str) -> Person:
    """Its ValueError continues a sentence that quotes the text."""
    found = everyone.look_up(text)
    if len(found) == 1:
        return found[0]
    if found:
        choices = " or ".join(f'"{person.label}"' for person in found)
        raise ValueError(f"could be {choices}. Write one of these.")
    close = difflib.get_close_matches(text, [each.label for each in everyone.people], 1)
    raise ValueError(
        "is in neither the submissions nor the roster. "
        + (f'Did you mean "{close[0]}"? ' if close else "")
        + "Correct the name, or pass a --roster that lists them."
    )
