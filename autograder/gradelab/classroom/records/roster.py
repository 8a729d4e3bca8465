"""The people in a table: the instructor's own list, or an export from an LMS or GitHub."""

import re
from pathlib import Path

from gradelab.classroom.records import worksheet
from gradelab.classroom.records.people import Person
from gradelab.classroom.records.table import Row, Table, squash

# In the order in which they are preferred as a person's label.
ID_COLUMNS = {
    "student": "students?",
    "username": "user(name|id)?|(sis)?login(id)?|netid",
    "github": "github(username|login|handle)?",
    "email": "(student)?e?mail(address)?",
    "sid": "sid|(sisuser|student|orgdefined)id|(student|id)(number|no)",
    "id": "id|(roster)?identifier",
    "canvas": "canvas(user)?id",
}
COLUMNS = {
    **ID_COLUMNS,
    **worksheet.COLUMNS,
    "name": "(full|student|display|sortable)?name",
    "first": "(first|given)names?",
    "last": "(last|family|sur)name",
    "role": "role",
    "group": "(group|team)(name)?",
    "comment": "feedback(comments|tolearner)",
    "comment format": "feedbackformat",
}
STAFF = re.compile(r"teach|instructor|staff|observer|designer|grader|^(head|h)?ta$")
_AS_DECIMAL = re.compile(r"^(\d+)\.0$")
NOT_A_PERSON = {"pointspossible", "total", "totals"}


def read_roster(path: Path) -> list[Person]:
    table = read_people_table(path, "with a column such as student, username, email, id or name")
    # Someone who is in two sections is listed twice.
    unique = {(person.name, *person.ids.items()): person for person in reversed(people_in(table))}
    if not unique:
        raise table.error(table.header_row, "no students are listed below this header.")
    return sorted(unique.values(), key=lambda person: person.line)


def read_people_table(path: Path, example: str) -> Table:
    required = ["|".join([*ID_COLUMNS, "name", "last"])]
    return Table(path, COLUMNS, required, example, worksheet.english_headings)


def people_in(table: Table) -> list[Person]:
    from_canvas = bool(points_row(table)) or "sisloginid" in map(squash, table.header)
    people = [_person(table, row, from_canvas) for row in table.rows]
    return [person for person in people if person]


def points_row(table: Table) -> Row | None:
    """Canvas's row of maximum points, just below its header. In any language, it has no id."""
    assignments = [at for at, each in enumerate(table.header) if re.search(r"\(\d+\)$", each)]
    ids = table.fields.get("id", [])
    for row in table.rows[:5]:
        has_points = any(row.cells[at][:1].isdigit() for at in assignments)
        is_nobody = ids and not row.cells[ids[0]] and row.line <= table.header_row.line + 2
        if "pointspossible" in map(squash, row.cells) or (has_points and is_nobody):
            return row
    return None


def _person(table: Table, row: Row, from_canvas: bool) -> Person | None:
    ids = {}
    for kind in ID_COLUMNS:
        for at in table.fields.get(kind, ()):
            # Brightspace puts # before every id, and a spreadsheet may put .0 after a number.
            value = _AS_DECIMAL.sub(r"\1", row.cells[at].removeprefix("#"))
            if value not in ("", "-"):
                ids[table.header[at] if kind in ids else kind] = value
    if from_canvas and "id" in ids:
        ids["canvas"] = ids.pop("id")
    elif participant := _participant(table, ids.get("id", "")):
        ids["moodle"] = participant[1]
        del ids["id"]

    names = [row.cells[at] for at in table.fields.get("name", ())]
    names.append(f"{table.get(row, 'first')} {table.get(row, 'last')}".strip())
    if from_canvas or " " in ids.get("student", ""):
        names.append(ids.pop("student", "") if from_canvas else ids["student"])
    name = next(filter(None, names), "")

    label = next((ids[kind] for kind in ids if kind not in ("canvas", "moodle")), name)
    if from_canvas and not ids:
        return None  # the rows of points and of posting policy
    label = label or next(iter(ids.values()), "")
    if not label or squash(label) in NOT_A_PERSON:
        return None
    is_staff = STAFF.search(squash(table.get(row, "role"))) or name == "Student, Test"
    groups = tuple(filter(None, (row.cells[at] for at in table.fields.get("group", ()))))
    return Person(label, name, ids, row.line, is_student=not is_staff, groups=groups)


def _participant(table: Table, identifier: str) -> re.Match[str] | None:
    is_moodles = "maximum" in table.fields or identifier.startswith("Participant")
    return worksheet.PARTICIPANT.fullmatch(identifier) if is_moodles else None
