"""`gradelab term`."""

import csv

import pytest

from gradelab.cli.term import term
from gradelab.errors import UserError
from intake import layouts
from records import exports, imports
from records.cheap import OVERRIDES, PDF, CheapLab, work

A, B, C, D = CLASS = [f"student-00{n}" for n in range(1, 5)]
EXPORT = (
    "Student,ID,Section,Lab 1: One (1),Two (2),Third lab (3),Quiz (4),Labs (5)\n"
    "Points Possible,,,10,10,40,5,50\n"
) + "".join(f'"00{n}, Student",400{n},A,,{"EX" * (n == 3)},7,5,\n' for n in range(1, 5))


@pytest.fixture
def labs(tmp_path):
    """Shares: A 100, 50, 100. B 100, 100, 20. C 100, nothing, unmarked. D nothing at all."""
    one, two, three = labs = [CheapLab(tmp_path / e, e) for e in ("01-one", "02-two", "03-three")]
    one.grade(layouts.canvas(dict.fromkeys(CLASS[:3], work())), gradebook=EXPORT)
    two.grade(layouts.loose({A: work(4, 1), B: work()}))
    three.points = {"cost": 4, "gradient": 16}
    sent = {A: work(4, 16), B: work(4, 0), C: work(4, "text")}
    three.grade(layouts.moodle(sent))
    return labs


def run(labs, weights=(), drop=0, gradebook=None, column=None, out="term.csv"):
    folder = labs[0].folder.parent
    if gradebook:
        (folder / "export.csv").write_bytes(gradebook)
    book = gradebook and folder / "export.csv"
    term([each.out for each in labs], folder / out, list(weights), drop, None, book, column)
    with (folder / out).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_one_row_per_student_whichever_way_each_lab_came(labs, capsys):
    rows = run(labs)
    assert [list(row.values())[3:8] for row in rows] == [
        ["missing", "missing", "missing", "0", "final"],
        ["10", "5", "20", "87.5", "final"],
        ["10", "10", "4", "60", "final"],
        ["10", "missing", "unmarked", "35", "not final"],
    ]
    assert [row["behind"] for row in rows] == [
        "The total is under 50%. Sent nothing for 02-two or 03-three.",
        "",
        "20% in 03-three, after an average of 100%.",
        "Sent nothing for 02-two.",
    ]
    printed = capsys.readouterr().out
    assert "01-one 25%, 02-two 25%, 03-three 50%" in printed and "Falling behind:" in printed


@pytest.mark.parametrize(
    ("weights", "drop", "totals", "dropped"),
    [
        (["01=1", "02=2", "03=1"], 0, ["75", "80"], ["", ""]),
        (["01=20%", "02=20%", "03=60%"], 1, ["100", "100"], ["02-two", "03-three"]),
        (["01=1", "02=1", "03=0"], 1, ["100", "100"], ["02-two", "01-one"]),
    ],
)
def test_weights_and_dropping_the_lowest(weights, drop, totals, dropped, labs):
    rows = run(labs, weights, drop)[1:3]
    assert ([e["total_percent"] for e in rows], [e["dropped"] for e in rows]) == (totals, dropped)


def test_the_gradebook_gets_each_lab_and_only_final_totals(labs, tmp_path):
    (labs[1].out / "overrides.csv").write_text(OVERRIDES + f"{A},total,10,Written since")
    labs[2].grade(gradebook=EXPORT, column="Third lab")
    rows = run(labs, gradebook=EXPORT.encode(), column="Labs")
    assert [row["02-two"] for row in rows] == ["10", "10", "excused", "missing"]
    book = imports.canvas_grades(tmp_path / "term-gradebook.csv", {})
    assert [[book.get((f"400{n}", each)) for each in "12345"] for n in range(1, 5)] == [
        ["10", "10", "40", None, "50"],
        ["10", "10", "8", None, "30"],
        ["10", "EX", "7", None, ""],
        ["", "", "7", None, "0"],
    ]


def test_moodles_numbers_differ_from_lab_to_lab(tmp_path):
    one, two = labs = [CheapLab(tmp_path / each, each) for each in ("one", "two")]
    folder = "Student 00{}_{}_assignsubmission_file/a.ipynb".format
    one.grade({folder(1, 7001): work(), folder(2, 7002): work(0)})
    two.grade({folder(1, 7002): work(), folder(2, 7001): PDF})
    rows = run(labs, gradebook=exports.moodle_worksheet({A: "", B: ""}))
    assert [(row["one"], row["two"]) for row in rows] == [("10", "10"), ("6", "ungradable")]
    assert [row[4] for row in imports.rows_of(tmp_path / "term-gradebook.csv")] == ["Grade", "100"]


def test_namesakes_are_not_joined_by_a_guess(tmp_path):
    labs = [CheapLab(tmp_path / each, each) for each in ("one", "two")]
    for at, lab in enumerate(labs):
        lab.grade({f"Student 001_{at}{n}_assignsubmission_file/a.py": work(n) for n in (1, 2)})
    rows = run(labs)
    assert [(row["status"], row["behind"]) for row in rows] == [("not final", "")] * 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": ["01=1"]}, "none for 02-two, 03-three"),
        ({"weights": ["0=1"]}, "must be LAB=NUMBER"),
        ({"weights": ["01=much"]}, "is not a number"),
        ({"drop": 3}, "leaves none"),
        ({"out": "term"}, "End it in .csv"),
        ({"out": "01-one/out/grades.csv"}, "would be overwritten"),
        ({"gradebook": EXPORT.encode(), "column": "Two"}, "a lab's own column"),
        ({"gradebook": exports.canvas_export({A: ""})}, "Say which is for the term's total"),
    ],
)
def test_a_slip_is_named(options, message, labs):
    with pytest.raises(UserError, match=message):
        run(labs, **options)


def test_each_folder_must_hold_another_lab(labs, tmp_path):
    with pytest.raises(UserError, match="both hold 01-one"):
        run([labs[0], labs[0]])
    with pytest.raises(UserError, match="no output folder"):
        run([labs[0], CheapLab(tmp_path)])
