from datetime import date, datetime

import openpyxl
import pytest

from gradelab.classroom.records.numbers import parse_number
from gradelab.classroom.records.table import Table
from gradelab.classroom.records.times import parse_deadline, parse_zone
from gradelab.errors import UserError


@pytest.fixture
def table(tmp_path):
    def table(content):
        (tmp_path / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        columns = {"student": "student", "score": "newscore"}
        return Table(tmp_path / "t.csv", columns, list(columns), "with two columns")

    return table


@pytest.mark.parametrize(
    "text",
    [
        "student,new score\ns1,7.5",
        "```csv\nstudent,new score\ns1,7.5\n```\n",
        "\ufeffStudent ; NEW_SCORE \r\n s1\u200b ;7,5\r\n;\r\n",
        "student\tnew score\t\r\r  \rs1\t7.50\t\r",
        'sep=;\nWeek 1, "final\n\n"New score";"Student";x\n"7,5"; "s1"\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text, table):
    read = table(text)
    rows = [(read.get(row, "student"), read.parse(row, "score", parse_number)) for row in read.rows]
    assert rows == [("s1", 7.5)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("student,new score\ns1,7,5\n", "t.csv, line 2: there are more values"),
        ('student,new score\n\n"s1,7\ns2,8\n', "line 3: a quotation mark"),
        ("s1,7\n", "no header row was found"),
        ("", "no header row was found"),
        ("student,new score\nstüdent,1".encode("cp1252"), "CSV UTF-8"),
        ("x\nstudent,score\n", 'line 2: there is no "score" column among student, score'),
    ],
)
def test_an_unreadable_table_says_where_and_why(content, message, table):
    with pytest.raises(UserError, match=message):
        table(content)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_read(encoding, table):
    assert table("student\tnew score\r\nstüdent\t1".encode(encoding)).rows[0].cells == [
        "stüdent",
        "1",
    ]


def test_a_workbook_reads_as_it_is_shown(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "t.xlsx"
    book.active.append(["Notes"])
    sheet = book.create_sheet("Week 1")
    values = [0.1 + 0.2, 4150.0, date(2027, 1, 3), datetime(2027, 1, 3), 0.8, 'a,"b']
    for row in [["A title"], [], ["student", "value"], *(["s", each] for each in values)]:
        sheet.append(row)
    sheet["B8"].number_format = "0%"
    book.save(path)
    read = Table(path, {"student": "student"}, ["student"], "")
    shown = ["0.3", "4150", "2027-01-03", "2027-01-03 00:00:00", "80%", 'a,"b']
    assert [(row.line, row.cells[1]) for row in read.rows] == list(enumerate(shown, 4))

    book.copy_worksheet(sheet).title = "Week 2"
    book.save(path)
    with pytest.raises(UserError, match="Week 1 and Week 2 could each be meant"):
        Table(path, {"student": "student"}, ["student"], "")
    path.write_bytes(path.read_bytes()[:-99])
    with pytest.raises(UserError, match="cannot be read as an Excel workbook"):
        Table(path, {"student": "student"}, ["student"], "")


@pytest.mark.parametrize(
    ("text", "number"),
    [("1,000.00", 1000), ("1.000,00", 1000), ("0,125", 0.125), ("1e1", 10), ("２．５", 2.5)],
)
def test_numbers(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize("text", ["1,000", "nan", "inf", "-1", "80%", "7/10", "", "1_0"])
def test_unclear_numbers_are_refused(text):
    with pytest.raises(ValueError, match="Write"):
        parse_number(text)


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2027-01-03 23:59", "2027-01-03T23:59:00+01:00"),
        ("2027-01-12", "2027-01-12T23:59:59+01:00"),
        ("2027-01-03 24:00", "2027-01-04T00:00:00+01:00"),
        ("2027-01-03T23:59:00-0500", "2027-01-03T23:59:00-05:00"),
        ("2027-01-03T23:59Z", "2027-01-03T23:59:00+00:00"),
        ("2027-01-03 23:59 UTC+2", "2027-01-03T23:59:00+02:00"),
        ("2027-07-03 11:59 pm America/New_York", "2027-07-03T23:59:00-04:00"),
        ("2027-07-03 Asia/Kolkata", "2027-07-03T23:59:59+05:30"),
        ("2027/01/03 5pm", "2027-01-03T17:00:00+01:00"),
        ("03.01.2027 23:59", "2027-01-03T23:59:00+01:00"),
        ("31/01/2027 23:59", "2027-01-31T23:59:00+01:00"),
        ("1/31/27 23:59", "2027-01-31T23:59:00+01:00"),
        ("Sunday, 3 January 2027, 12:05 AM", "2027-01-03T00:05:00+01:00"),
    ],
)
def test_deadlines(text, moment):
    assert parse_deadline(text, parse_zone("Europe/Berlin")).isoformat() == moment


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("01/02/2027 10:00", "could mean 2027-01-02 or 2027-02-01"),
        ("3 January 23:59", "not a full date"),
        ("46390.99", "date"),
        ("2027-02-30", "not a date"),
        ("2027-01-03 23:59 EST", "unclear time zone"),
        ("2027-01-03 23:59 Europe/Nowhere", "no known time zone"),
        ("2027-03-28 02:30", "clocks change"),
        ("2027-10-31 02:30", "clocks change"),
    ],
)
def test_unclear_deadlines_are_refused(text, message):
    with pytest.raises(ValueError, match=message):
        parse_deadline(text, parse_zone("Europe/Berlin"))
