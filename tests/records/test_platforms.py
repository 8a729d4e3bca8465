"""From each platform's download to its gradebook and its students, under its own import rules."""

import io
import json
import zipfile

import nbformat
import pytest

from intake import layouts
from intake.layouts import NOTEBOOK
from records import exports, imports
from records.cheap import OVERRIDES, PDF, work

A, B, C, D = CLASS = [f"student-00{n}" for n in range(1, 5)]
WORK = {A: work(), B: work(gradient=1)}
BLANK = dict.fromkeys(CLASS, "")
POLICY = {"due": "2027-01-02 23:59", "timezone": "Europe/Berlin", "late_penalty": 10}


def text_of(notebook):
    nbformat.validate(json.loads(notebook))
    return "".join(cell["source"] for cell in json.loads(notebook)["cells"])


def test_canvas(lab):
    export = exports.canvas_export(BLANK | {C: "EX"})
    lab.grade(layouts.canvas(WORK | {C: work()}), gradebook=export)
    again = layouts.canvas({B: work(gradient=2)}, [B], "mine-1.ipynb", 95000)
    printed = lab.grade(again).printed

    entered_since = {("4001", "8811"): "5", ("4004", "8812"): "12", ("4003", "8812"): "EX"}
    assert imports.canvas_grades(lab.out / "gradebook.csv", dict(entered_since)) == {
        **entered_since,
        ("4001", "8812"): "20",
        ("4002", "8812"): "12",
    }
    current = {"4001": {"90001": NOTEBOOK}, "4002": {"95002": "mine-1.ipynb"}}
    current["4003"] = {"90003": NOTEBOOK}
    comments = imports.canvas_feedback(lab.out / "feedback.zip", current)
    assert list(comments) == ["4001", "4002", "4003"]
    text = text_of(comments["4002"][1])
    assert all(each in text for each in ("Score: 6 / 10.", "Mind the sign.", "&lt;b&gt;2"))
    assert "<b>2" not in text and "\n" not in text
    assert "Grades, Import" in printed and "Re-Upload Submissions" in printed


def test_canvas_feedback_is_of_the_kind_of_the_students_own_file(lab):
    files = {
        "student_17_4017_90017_a.ipynb": work(),
        "student018_4018_90018_a.zip": layouts.otter_zip(work()),
        "student019_4019_90019_a.pdf": PDF,
        "LATE_anon_Xy3Zq_777_a.ipynb": work(),
    }
    roster = "canvas id\n4017\n4018\n4019\n"
    printed = lab.grade(files, roster=roster).printed
    current = {"4017": {"90017": "a.ipynb"}, "4018": {"90018": "a.zip"}, "Xy3Zq": {"777": "a"}}
    comments = imports.canvas_feedback(lab.out / "feedback.zip", current)
    assert comments.keys() == current.keys()
    assert "10 / 10" in text_of(
        zipfile.ZipFile(io.BytesIO(comments["4018"][1])).read("feedback.ipynb")
    )
    assert "from feedback/ yourself: student019_4019." in printed


def test_a_canvas_group(lab):
    files = {
        f"team11_4002_90002_{NOTEBOOK}": work(gradient=1),
        f"team11_4003_90003_{NOTEBOOK}": work(),
    }
    printed = lab.grade(files, gradebook=exports.canvas_export(BLANK)).printed
    assert "export of the group set" in printed
    groups = exports.canvas_groups({"Team 1.1": [A, B], "Team 11": [C, D]})
    lab.grade(roster=groups, overrides=OVERRIDES + f"{A},total,1,Took no part\nTeam 11,cost,2,Both")
    assert imports.canvas_grades(lab.out / "gradebook.csv", {}) == {
        (f"400{n}", "8812"): grade for n, grade in enumerate(["2", "10", "16", "16"], 1)
    }
    current = {"4002": {"90002": NOTEBOOK}, "4003": {"90003": NOTEBOOK}}
    text = text_of(imports.canvas_feedback(lab.out / "feedback.zip", current)["4002"][1])
    assert "Team 1.1" in text and "Mind the sign" in text
    assert "Took no part" not in text and "Student" not in text
    assert lab.flagged == {}
    shared = imports.canvas_feedback(lab.out / "feedback.zip", current)["4003"]
    assert "Both" in text_of(shared[1])
    printed = lab.grade(lab.mail(f"{D}.ipynb", work(0, 0))).printed
    assert imports.canvas_feedback(lab.out / "feedback.zip", current)["4003"] == shared
    assert f"yourself: {D}." in printed


MOODLE = {
    "en": (
        ("Identifier", "Grade", "Last modified (grade)", "Feedback comments"),
        "Monday, {} January 2027, 9:05 PM",
        "Submitted for grading - 2 days late - Extension granted until: {}",
        "Draft (not submitted)",
    ),
    "de": (
        ("ID", "Bewertung", "Zuletzt geändert (Bewertung)", "Feedback als Kommentar"),
        "Montag, {}. Januar 2027, 21:05",
        "Zur Bewertung abgegeben -  - Erweiterung der Abgabe möglich bis: {}",
        "Entwurf (nicht abgegeben)",
    ),
    "ja": (
        ("ID", "評点", "最終更新日時 (評定)", "フィードバックコメント"),
        "2027年 01月 {}日(月曜日) 21:05",
        "評定のために提出済み - 次の日時まで延長が許可されました: {}",
        "下書き (未提出)",
    ),
}


@pytest.mark.parametrize("language", MOODLE)
def test_moodle(lab, language):
    headings, day, extended, draft = MOODLE[language]
    dates = ("Allow submissions from", "Due date", "Cut-off date") if language == "en" else "xyz"
    sheet = exports.moodle_worksheet(
        BLANK | {"student-005": ""},
        dict.fromkeys(CLASS, day.format(4)),
        status={B: extended.format(day.format(11)), D: draft},
        comments={A: "<p>See me.</p>"},
        more=dict(zip(dates, [{}, {A: day.format(2), C: day.format(4)}, {}], strict=True)),
        language=language,
    )
    sent = dict.fromkeys(CLASS, work(3.25))
    first = lab.grade(layouts.moodle(sent), gradebook=sheet, **POLICY).printed
    assert list(lab.totals.values()) == [7.25, 9.25, 9.25, 7.25]
    assert [(who, "draft" in why) for who, why in lab.flagged.items()] == [
        ("Student 004_7004", True)
    ]

    book = {f"700{n}": (None, "") for n in range(1, 5)} | {"7005": (50, "Entered since.")}
    imports.moodle_worksheet(lab.out / "gradebook.csv", headings, book)
    assert [grade for grade, _ in book.values()] == [72.5, 92.5, 92.5, 72.5, 50]
    assert book["7005"][1] == "Entered since."
    assert book["7001"][1].startswith("<p>See me.</p><br>Automatic feedback:")
    assert all(each in book["7001"][1] for each in ("7.25 / 10", "2 days late", "A &lt;slip&gt;"))
    assert ("72,5" in lab.upload[0].values()) == (language == "de")
    files = imports.moodle_feedback(lab.out / "feedback.zip", book)
    assert files["7002"] == (
        "feedback.html",
        (lab.out / "feedback/Student 002_7002.html").read_bytes(),
    )
    assert len(files) == 4
    assert first.index("grading worksheet") < first.index("feedback files in a zip")

    again = lab.grade(overrides=OVERRIDES + "student-005@example.edu,,8,On paper").printed
    assert ["Allow updating records" in each for each in (first, again)] == [False, True]
    imports.moodle_worksheet(lab.out / "gradebook.csv", headings, book, book.keys(), overwrite=True)
    assert book["7005"][0] == 80
    assert b"On paper" in imports.moodle_feedback(lab.out / "feedback.zip", book)["7005"][1]


def test_a_regrade_replaces_our_comment_and_keeps_a_persons(lab):
    lab.grade(layouts.moodle(WORK), gradebook=exports.moodle_worksheet(BLANK))
    edited = f"Before. {lab.upload[1]['Feedback comments']} After."
    lab.points["gradient"] = 1
    lab.grade(gradebook=exports.moodle_worksheet(BLANK, comments={B: edited}))
    assert lab.upload[1]["Feedback comments"] == (
        "Before.  After.<br>Automatic feedback:<br>Score: 5 / 5.<br>End of automatic feedback."
    )


@pytest.mark.parametrize(("language", "heading"), [("en", "Group"), ("de", "Gruppe")])
def test_a_moodle_team_whose_number_is_a_participants(lab, language, heading):
    groups = {A: "Team_A", B: "Team_A", C: "Team B", D: "Team C"}
    sheet = exports.moodle_worksheet(BLANK, more={heading: groups}, language=language)
    files = {"Team A_7003_assignsubmission_file/a.ipynb": work(0)}
    files["Team D_7004_assignsubmission_file/a.ipynb"] = work(1)
    lab.grade(files | {"Team B_7001_assignsubmission_file/a.ipynb": work()}, gradebook=sheet)
    book = dict.fromkeys(["7001", "7002", "7003", "7004"], (None, ""))
    imports.moodle_worksheet(lab.out / "gradebook.csv", MOODLE[language][0], book)
    assert [grade for grade, _ in book.values()] == [60, 60, 100, None]
    assert list(imports.moodle_feedback(lab.out / "feedback.zip", book)) == ["7001", "7002", "7003"]


@pytest.mark.parametrize(
    ("separator", "on_time", "late"),
    [
        ("/", "Jan 2, 2027 1159 PM", "Jan 3, 2027 1201 AM"),
        (" - ", "Jan 2, 2027 926 PM", "Jan 3, 2027 900 AM"),
        ("/", "2 janv. 2027 2126", "3 janv. 2027 0900"),
    ],
)
def test_brightspace(lab, separator, on_time, late):
    files = layouts.brightspace({B: work(gradient=5)}, late, separator)
    files |= layouts.brightspace(WORK, on_time, separator)
    printed = lab.grade(files, gradebook=exports.brightspace_export(BLANK), **POLICY).printed
    assert (lab.totals, lab.flagged) == ({"Student 001_1001": 10, "Student 002_1002": 8}, {})
    item = "Lab 1: Linear Regression"
    assert imports.brightspace_grades(lab.out / "gradebook.csv", {(A, "Quiz 1"): "5"}) == {
        (A, "Quiz 1"): "5",
        (A, item): "20",
        (B, item): "16",
    }
    submitters = {"1001": "Student 001", "1002": "Student 002"}
    feedback = imports.brightspace_feedback(lab.out / "feedback.zip", submitters)
    assert list(feedback) == ["1001", "1002"]
    assert b"latest of 2 attempts" in feedback["1002"]
    assert "Add Feedback Files" in printed


@pytest.mark.parametrize("saved", [(",", "utf-8-sig"), ("\t", "utf-16")])
def test_blackboard(lab, saved):
    export = exports.blackboard_export(BLANK | {A: "Needs Grading", B: "3.00"}, *saved)
    printed = lab.grade(layouts.blackboard(WORK), gradebook=export).printed
    book, comments = imports.blackboard_grades(lab.out / "gradebook.csv", {(A, "409585"): "5"})
    assert book == {(A, "409585"): "5", (A, "409586"): "20", (B, "409586"): "10"}
    assert "gradient: 1 / 6. A &lt;slip&gt;. Mind the sign." in comments[B]
    assert f"{B} (3.00 to 10)." in printed and "Needs Grading" not in printed
    assert not (lab.out / "feedback.zip").exists()
