"""Who is who: across downloads, mailed files, the roster and the gradebook."""

from pathlib import Path

import pytest

from gradelab.errors import UserError
from intake import layouts
from intake.layouts import LAB, LAYOUTS, as_folder
from records import exports
from records.cheap import OVERRIDES, work
from records.exports import CANVAS_COLUMN, canvas_export, moodle_worksheet

CLASS = ["student-001", "student-002", "stüdent-003"]
ROSTER = "Username,First name,Last name,Role\n" + "".join(
    f"{student},{student[:7].capitalize()},{student[8:]},student\n" for student in CLASS
)
EXPORTS = {
    canvas_export: (CANVAS_COLUMN, "15"),
    moodle_worksheet: ("Grade", "75"),
    exports.brightspace_export: (exports.BRIGHTSPACE_COLUMN, "15"),
    exports.blackboard_export: (exports.BLACKBOARD_COLUMN, "15"),
}


def missing_and_unknown(lab):
    return [each.label for each in lab.run.summary.missing], lab.run.summary.unknown


@pytest.mark.parametrize("export", EXPORTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_reaches_each_gradebook(layout, export, lab):
    build, row_name = LAYOUTS[layout]
    lab.grade(
        build({CLASS[1]: work(1.5), CLASS[2]: work(0, 0)}),
        roster=ROSTER + "staff-001,Staff,001,teacher\n",
        gradebook=export(dict.fromkeys(CLASS, "")),
    )
    assert missing_and_unknown(lab) == (["student-001"], [])
    assert (lab.totals, lab.flagged) == ({row_name(CLASS[1]): 7.5, row_name(CLASS[2]): 0}, {})
    assert all(lab.column("name").values())
    column, grade = EXPORTS[export]
    cells = [(str(row).count("002") > 0, row[column]) for row in lab.upload[-2:]]
    assert cells == [(True, grade), (False, "0")]


@pytest.mark.parametrize(
    "name",
    [
        "4002.ipynb",
        "student-002.ipynb.json",
        "Student-002 (1).ipynb",
        "000002.ipynb",
        "002, Student.ipynb",
        "student002_4002.ipynb",
        "student-002@example.edu.ipynb",
    ],
)
def test_a_mailed_file_is_the_next_attempt_of_the_student_that_it_names(name, lab):
    export = canvas_export(dict.fromkeys(CLASS, ""))
    lab.grade(layouts.canvas(dict.fromkeys(CLASS, work(0))), gradebook=export)
    lab.grade(lab.mail(name, work()))
    assert (list(lab.totals.values()), lab.flagged) == ([6, 10, 6], {})
    assert lab.totals["student002_4002"] == 10


@pytest.mark.parametrize("name", ["4002.ipynb", "student-002.ipynb"])
def test_a_download_alone_is_enough_to_know_a_mailed_file(name, lab):
    lab.grade(layouts.canvas(dict.fromkeys(CLASS[:2], work(0))), lab.mail(name, work()))
    assert lab.totals == {"student001_4001": 6, "student002_4002": 10}


def test_a_number_that_two_students_have_is_neithers(lab):
    roster = "canvas id,student id,username\n4001,7,a\n4002,4001,b\n"
    lab.grade(lab.mail("4001.ipynb", work()), roster=roster)
    assert missing_and_unknown(lab) == (["a", "b"], ["4001"])
    assert "it fits a and b equally" in lab.flagged["4001"]


def test_two_platforms_accounts_are_one_student(lab):
    lab.grade(layouts.canvas({CLASS[0]: work(0)}), gradebook=canvas_export({CLASS[0]: ""}))
    lab.grade(layouts.gradescope({CLASS[0]: work()}))
    assert lab.totals == {"student001_4001": 10}


def test_namesakes_are_never_guessed_between_and_a_student_column_settles_them(lab):
    files = {"Student 001_3_assignsubmission_file/a.ipynb": work()}
    lab.grade(files, roster="id,name\n1,Student 001\n2,Student 001\n3,Stüdent 001\n")
    assert "fits 1 and 2 equally" in lab.flagged["Student 001_3"]
    lab.grade(roster="id,name,student\n1,Student 001,\n2,Student 001,Student 001_3\n")
    assert missing_and_unknown(lab) == (["1"], [])


def test_two_accounts_of_one_name_stay_two_students(lab):
    files = {f"{n}-55 - Student 001 - Jan 2, 2027 926 PM/a.ipynb": work(n) for n in (1, 2)}
    lab.grade(files, gradebook=exports.brightspace_export({"student-001": ""}))
    assert (list(lab.totals.values()), len(lab.flagged), lab.upload) == ([7, 8], 2, [])


def test_accents_keep_people_apart_and_case_does_where_the_roster_says_so(lab):
    sent = ["student-a", "stüdent-a", "Student-B", "Student-C", "42"]
    roster = "student\nstudent-a\nstudent-b\nSTUDENT-B\nstudent-c\n0042\n"
    lab.grade(layouts.loose(dict.fromkeys(sent, work())), roster=roster)
    assert missing_and_unknown(lab) == (["student-b", "STUDENT-B"], ["Student-B", "stüdent-a"])


def test_a_name_in_two_sections_is_two_students_until_the_roster_knows_one(lab, tmp_path):
    a = as_folder(tmp_path / "a", layouts.loose({"x": work(1), "p": work(), "q": work()}))
    b = as_folder(tmp_path / "b", layouts.loose({"x": work(2), "r": work(), "s": work()}))
    for paths in [(a, b), (a, b), (a,), (b, a / "x.ipynb")]:
        lab.grade(*paths)
        assert [lab.totals.get(each) for each in ("x (a)", "x (b)", "x")] == [7, 8, None]
    assert "2 submissions are named x" in lab.flagged["x (a)"]
    (a / "x.ipynb").write_bytes(work(3))
    lab.grade(a)
    assert (lab.totals["x (a)"], len(lab.totals)) == (9, 6)
    lab.grade(roster="username\nx\n")
    assert len(lab.totals) == 5


def test_a_name_is_one_student_from_one_command_to_the_next(lab):
    lab.grade(layouts.loose({"x": work(1), "y": work(1)}), lab.mail("y.ipynb", work(2)))
    lab.grade(lab.mail("X.ipynb", work(3)))
    assert lab.totals == {"x": 9, "y": 8}
    lab.grade(layouts.loose({"z": work()}))
    lab.grade(as_folder(lab.folder / "other", layouts.loose(dict.fromkeys("xuv", work(0)))))
    assert "If it is someone else's" in lab.flagged["x"]


@pytest.mark.parametrize("stem", [LAB, "Untitled1", "hw 1"])
def test_a_name_that_anyone_might_use_never_replaces_an_attempt(stem, lab):
    for points in (1, 2):
        lab.grade(as_folder(lab.folder / "mail", {f"{stem}.ipynb": work(points)}) / f"{stem}.ipynb")
    assert lab.totals == {stem: 7, f"{stem} (mail)": 8}


@pytest.mark.parametrize(
    ("export", "files"),
    [
        (canvas_export, {"001student_5_6_a.ipynb": work()}),
        (canvas_export, layouts.gradescope({"student-001": work()})),
        (moodle_worksheet, {"Team A_7001_assignsubmission_file/a.ipynb": work()}),
    ],
)
def test_a_doubtful_match_fills_no_cell(export, files, lab):
    files = {
        name: data.replace(b"000001", b"2").replace(b"student-001@", b"x@")
        for name, data in files.items()
    }
    printed = lab.grade(files, gradebook=export({"student-001": ""})).printed
    assert f"No row in the gradebook for: {next(iter(lab.totals))}." in printed
    assert "001" not in str(lab.upload)


def test_the_roster_leads_from_a_github_name_to_the_gradebook(lab):
    roster, export = "github_username,student id\noctet-1,1\n", canvas_export({"student-001": ""})
    lab.grade(
        layouts.classroom_clone({"octet-1": work(10 / 3, 0)}), roster=roster, gradebook=export
    )
    assert lab.upload[-1][CANVAS_COLUMN] == "6.67"


def test_excused_and_ungraded_students_are_left_out_and_a_replaced_grade_is_listed(lab):
    before = {f"student-00{n}": cell for n, cell in enumerate(["EX", "3", "4", "20.00", "5"], 1)}
    sent = dict.fromkeys(list(before)[:4], work()) | {"student-002": b"%PDF"}
    lab.grade(layouts.loose(sent), gradebook=canvas_export(before))
    assert [(row["ID"], row[CANVAS_COLUMN]) for row in lab.upload] == [
        ("", "20.00"),
        ("4003", "20"),
        ("4004", "20"),
    ]
    assert lab.run.messages == [
        f'Left as they were in "{CANVAS_COLUMN}": student-001 (EX).',
        f'Grades replaced in "{CANVAS_COLUMN}": student-003 (4 to 20).',
        "No score to put in the gradebook for: student-002.",
    ]
    lab.grade(gradebook=Path("none"))
    assert not (lab.out / "gradebook.csv").exists()


def test_a_decimal_comma_is_written_back_and_a_locked_grade_is_not(lab):
    sheet = "Identifier;Full name;Grade;Maximum grade;Grade can be changed\n"
    sheet += "Participant 1;a;;5,00;Yes\nParticipant 2;b;;5,00;No\n"
    printed = lab.grade(layouts.loose(dict.fromkeys("ab", work(1))), gradebook=sheet).printed
    assert [(row["Full name"], row["Grade"]) for row in lab.upload] == [("a", "3,5")]
    assert all(
        each in printed for each in ("b (locked)", '"Last modified (grade)"', "for comments")
    )


def test_a_canvas_export_that_was_translated_and_rearranged_is_written_as_canvas_wants_it(lab):
    export = "Section,Lab (7),ID,Student\nA,20,,Mögliche Punkte\nA,,4001.0,Student 001\n"
    lab.grade(layouts.canvas({CLASS[0]: work()}), gradebook=export)
    assert (list(lab.upload[1]), lab.upload[1]["Lab (7)"]) == (
        ["Student", "ID", "Section", "Lab (7)"],
        "20",
    )


TWO_LABS = "Student,ID,Lab 1 (11),Lab 10 (12),Linear regression quiz (13)\n"
TWO_LABS += "Points Possible,,1,2,3\na,1,,,\n"


@pytest.mark.parametrize(
    ("column", "chosen"),
    [("lab 1", "Lab 1 (11)"), ("Lab 10 (12)", "Lab 10 (12)"), ("12", "Lab 10 (12)")],
)
def test_a_column_can_be_named(column, chosen, lab):
    lab.grade(lab.mail("a.ipynb", work()), gradebook=TWO_LABS, column=column)
    assert list(lab.upload[0]) == ["Student", "ID", chosen]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gradebook": TWO_LABS}, r'Choose one:\n  --column "Lab 1 \(11\)"\n  --column "Lab 10'),
        ({"gradebook": TWO_LABS, "column": "lab"}, "Choose one"),
        ({"gradebook": "Student,ID,Quiz (1)\nPoints Possible,,5\na,1,4\n"}, "Choose one"),
        ({"gradebook": "Student,ID,Lab (1)\na,1,\n"}, "Points Possible"),
        ({"gradebook": "Student,Lab (1)\nPoints Possible,5\na,\n"}, 'no "ID" column'),
        ({"gradebook": "Identifier,Maximum grade\nParticipant 1,5\n"}, 'no "Grade" column'),
        ({"gradebook": "Identifier,Grade,Grade can be changed\nP 1,,Yes"}, 'no "Maximum grade"'),
        ({"gradebook": "Email,Lab Points Grade <Numeric MaxPoints:5>\na,"}, 'no "OrgDefinedId"'),
        ({"gradebook": "Username,Lab Points Grade\na,"}, 'the maximum "" of'),
        ({"gradebook": "Last Name,Lab [Total Pts: 5 Score] |1\na,"}, 'no "Username" column'),
        ({"gradebook": "Username,Lab [Total Pts: 5 Percentage] |1\na,"}, "Show it as Score"),
        ({"gradebook": canvas_export({"student-001": ""}, points="0")}, "line 3: the maximum"),
        ({"column": "Lab 1"}, "Add --gradebook"),
        ({"roster": "student\n"}, "no students are listed"),
        ({"roster": "student-001\nstudent-002\n"}, "a column such as student"),
        ({"overrides": "student,question,reason\n"}, 'line 1: there is no "score" column among'),
        ({"overrides": OVERRIDES + "b,,1,x"}, "neither the submissions nor the roster"),
    ],
)
def test_an_unusable_file_is_refused_before_anything_is_added(options, message, lab):
    with pytest.raises(UserError, match=message):
        lab.grade(lab.mail("a.ipynb", work()), **options)
    assert (lab.graded, list(lab.out.glob("*.*"))) == (0, [lab.out / ".gradelab"])
