"""Due dates, extensions, overrides, and the options that a folder remembers."""

import shutil
from pathlib import Path

import pytest

from gradelab.errors import UserError
from intake import layouts
from records.cheap import OVERRIDES, PDF, CheapLab, work
from records.exports import CANVAS_COLUMN, canvas_export, moodle_worksheet

POLICY = {"due": "2027-03-27 23:59", "timezone": "Europe/Berlin", "late_penalty": 10}
A, B, C = "student-001", "student-002", "student-003"
SEVEN = work(gradient=3)


@pytest.mark.parametrize(
    ("when", "days", "score"),
    [
        ("2027-03-27T22:59:00Z", 0, 7),
        ("2027-03-27T22:59:01Z", 1, 6),
        ("2027-03-29T00:59:00", 1, 6),  # the clocks went forward in between
        ("2027-03-29T01:00:00", 2, 5),
        ("2027-04-27T00:00:00Z", 31, 0),
    ],
)
def test_each_started_day_costs_a_share_of_the_maximum(when, days, score, lab):
    graded = lab.grade(lab.mail(f"{A}.ipynb", SEVEN), received=when, **POLICY)
    found = graded.result(A)
    assert (found["days_late"], found["score"]) == (days, score)
    assert (len(found["adjustments"]), graded.printed) == (min(days, 1), "")


@pytest.mark.parametrize(
    "extensions",
    [
        "student,days\nStudent-001,2",
        "Student;New due date\nstudent-001;29.03.2027",
        "student,due,time zone\nstudent-001,2027-03-29 17:59,America/New_York",
    ],
)
def test_an_extension_moves_one_students_due_date(extensions, lab):
    files = layouts.blackboard({A: SEVEN, B: SEVEN}, "2027-03-30-09-00-00")
    lab.grade(files, **POLICY, extensions=extensions)
    assert lab.totals == {A: 6, B: 4}


def test_moodles_times_come_from_its_worksheet(lab):
    sheet = moodle_worksheet({A: ""}, {A: "Monday, 29 March 2027, 9:05 PM"})
    policy = {"due": "2027-03-29 21:00 +02:00", "late_penalty": 5}
    graded = lab.grade(layouts.moodle({A: SEVEN}), gradebook=sheet, **policy)
    assert "read in that of the due date" in graded.printed
    found = graded.result("Student 001_7001")
    assert (found["submitted_at"], found["score"]) == ("2027-03-29T21:05:00+02:00", 6.5)
    assert found["adjustments"] == [
        "1 day late (due 2027-03-29 21:00 UTC+02:00), at 5% a day: -0.5"
    ]


def test_a_moodle_time_stays_with_the_attempt_that_it_was_the_time_of(lab):
    def sheet(day):
        return moodle_worksheet({A: ""}, {A: f"Monday, {day} March 2027, 9:05 PM"})

    def outcome():
        return next(iter(lab.totals.values())), "".join(lab.flagged.values())

    lab.grade(layouts.moodle({A: SEVEN}), gradebook=sheet(27), **POLICY)
    lab.grade(gradebook=sheet(29))
    assert outcome()[0] == 7 and "download the submissions again" in outcome()[1]
    lab.grade(layouts.moodle({A: PDF}), gradebook=sheet(29))
    assert outcome()[0] == 7 and "An earlier attempt counts" in outcome()[1]
    lab.grade(layouts.moodle({A: work()}))
    assert outcome()[0] == 10 and "The worksheet is older" in outcome()[1]
    lab.grade(gradebook=sheet(30))
    assert outcome() == (7, "")


@pytest.mark.parametrize("time", ["soon", "03/04/2027 10:00"])
def test_an_unclear_moodle_time_matters_only_with_a_due_date(time, lab):
    lab.grade(layouts.moodle({A: SEVEN}), gradebook=moodle_worksheet({A: ""}, {A: time}))
    with pytest.raises(UserError, match=f'line 2: submission time "{time}"'):
        lab.grade(**POLICY)


def test_work_that_only_the_worksheet_knows_of_is_pointed_out(lab):
    sheet = moodle_worksheet({A: "", B: "", C: ""}, {B: "Monday, 29 March 2027, 9:05 PM"})
    printed = lab.grade(layouts.moodle({A: SEVEN}), gradebook=sheet).printed
    assert f"in no download so far, from: {B}@example.edu." in printed


@pytest.mark.parametrize("column", ["Status", "Last modified (submission)"])
def test_a_column_that_the_late_policy_needs_is_named(column, lab):
    sheet = moodle_worksheet({A: ""}).replace(column.encode(), b"Other")
    assert f'"{column}"' in lab.grade(layouts.moodle({A: SEVEN}), gradebook=sheet, **POLICY).printed


def test_a_marker_without_a_time_costs_nothing_and_is_reported(lab):
    lab.grade(layouts.canvas({A: SEVEN}, late=[A]), **POLICY)
    marker, no_times = lab.run.messages
    assert marker.endswith("no penalty was applied: student001_4001.")
    assert "records no submission times" in no_times
    assert "Canvas marked this late" in lab.flagged["student001_4001"]
    assert (lab.totals, lab.column("days_late")) == (
        {"student001_4001": 7},
        {"student001_4001": ""},
    )


def test_a_question_override_is_scaled_and_penalised_and_a_total_is_final(lab):
    lab.settings = {"points_possible": 100}
    rows = f"{A},Gradient,6,Right on paper\n{B},,95,Agreed\n"
    files = layouts.blackboard({A: SEVEN, B: SEVEN}, "2027-03-28-09-00-00")
    graded = lab.grade(files, **POLICY, overrides=OVERRIDES + rows)
    first, second = graded.rows.values()
    assert (first["total"], first["raw_total"], first["gradient"]) == ("90", "70", "6")
    assert first["adjustments"].startswith("gradient set to 6 (was 3): Right on paper")
    question = graded.questions(A)["gradient"]
    assert (question["score"], question["raw_score"], question["override"]) == (
        6,
        3,
        "Right on paper",
    )
    assert (second["total"], second["days_late"]) == ("95", "1")
    assert second["adjustments"] == "Total set to 95: Agreed"
    assert "10 of 10 points, scaled to 100 of 100." in graded.feedback(A)
    assert "points_possible" in (lab.out / "report.html").read_text()


def test_a_threshold_is_explained_where_it_gives_nothing(lab):
    lab.settings = {"score_threshold": 0.8}
    graded = lab.grade(layouts.loose({A: SEVEN}))
    assert lab.totals == {A: 0}
    assert "7 of 10 points. This lab is pass or fail: 8 points (80%) or more" in graded.feedback(A)
    assert "score_threshold" in (lab.out / "report.html").read_text()


def test_a_total_scores_what_cannot_be_graded_or_was_not_sent(lab):
    rows = f"4001,total,5,Read the PDF\nStudent 002,,8,On paper\n{C},cost,1,Partly right\n"
    export = canvas_export(dict.fromkeys([A, B, C], ""))
    graded = lab.grade(
        layouts.loose({A: PDF, C: PDF}), gradebook=export, overrides=OVERRIDES + rows
    )
    assert lab.totals == {A: 5, B: 8, C: None}
    assert list(lab.flagged) == [C] and "is not applied" in lab.flagged[C]
    assert [row[CANVAS_COLUMN] for row in lab.upload[1:]] == ["10", "16"]
    assert (graded.rows[B]["status"], lab.run.summary.missing) == ("manual", [])
    for page in (graded.feedback(A), graded.feedback(B), (lab.out / "report.html").read_text()):
        assert not any(each in page for each in ("Not graded", "othing was", "No submission"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"due": "2027-01-31 23:59"}, '--due "2027-01-31 23:59" has no time zone'),
        ({"timezone": "EST"}, "no known time zone"),
        ({"late_penalty": 10}, "needs a due date"),
        ({"extensions": "student,days\n"}, "needs a due date"),
        (POLICY | {"late_penalty": float("nan")}, "not a percentage"),
        (POLICY | {"extensions": "student,due\na1,04/05/2027"}, 'line 2: due "04/05/2027" could'),
        (POLICY | {"extensions": "student,due\na1,2026-04-05"}, "before the due date"),
        (POLICY | {"extensions": "student,due,days\na1,2027-04-05,1"}, "not both"),
        (POLICY | {"extensions": "student,days\na1,1\nA1,2"}, "line 3: line 2 already"),
        ({"due": "2027-01-01 UTC", "extensions": "student,due\na1,2027-04-05"}, "no time zone"),
        ({"overrides": OVERRIDES + "a1,,5,"}, "line 2: the reason is empty"),
        ({"overrides": OVERRIDES + "Total,,50,"}, '"Total" is not a student'),
        ({"overrides": OVERRIDES + "a1,cost,5,x"}, "from 0 to 4"),
        ({"overrides": OVERRIDES + "a1,costs,1,x"}, "one of cost, gradient"),
        ({"overrides": "student,q,score,reason\na1,cost,1,x"}, 'no column is headed "question"'),
        ({"overrides": OVERRIDES + "a11,,1,x"}, 'Did you mean "a1"'),
        ({"overrides": OVERRIDES + "Student 001,,1,x"}, 'could be "a1" or "b2"'),
        (
            {"overrides": OVERRIDES + "a1,,1,x\na1,total,2,y"},
            "line 3: line 2 already overrides the",
        ),
        ({"overrides": OVERRIDES + "c3,cost,1,x"}, "c3 has no submission"),
        ({"overrides": "student,score,reason,attempt\na1,1,x,2"}, 'attempt "2" is not one of a1'),
        ({"received": "2027-01-01"}, "one submission, and 2 were found"),
        ({"student": "a11"}, '--student "a11" is in neither.*Did you mean "a1"'),
    ],
)
def test_a_slip_is_named_before_grading(options, message, lab):
    roster = "username,name\na1,Student 001\nb2,Student 001\nc3,Student 003\n"
    with pytest.raises(UserError, match=message):
        lab.grade(layouts.loose({"a1": SEVEN, "b2": SEVEN}), roster=roster, **options)
    assert lab.graded == 0


def test_options_survive_a_regrade_from_another_folder_until_they_are_dropped(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    Path("o.csv").write_text(OVERRIDES + f"{A},cost,2,x")
    late = layouts.blackboard({A: work()}, "2027-03-28-09-00-00")
    lab.grade(late, overrides=Path("o.csv"), **POLICY)
    Path("o.csv").write_text(OVERRIDES + f"{A},cost,3,x")
    monkeypatch.chdir(lab.out)
    assert (
        "Reusing --due '2027-03-27 23:59' (--due none drops it)."
        in lab.grade(late_penalty=5).printed
    )
    assert lab.totals == {A: 8.5}
    lab.grade(overrides=Path("none"), due="none")
    assert (lab.grade().printed.count("Reusing"), lab.totals) == (1, {A: 10})


@pytest.mark.parametrize("with_its_files", [True, False])
def test_a_copy_of_the_folder_works_on_its_own(with_its_files, tmp_path):
    mine, theirs = CheapLab(tmp_path / "mine"), CheapLab(tmp_path / "far/away")
    files = {"gradebook": canvas_export({A: ""}), "overrides": OVERRIDES + f"{A},cost,2,x"}
    mine.grade(layouts.canvas({A: SEVEN}), **files)
    source, target = (e.folder if with_its_files else e.out for e in (mine, theirs))
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(".*", "download-*"))
    shutil.rmtree(mine.folder)
    theirs.points["gradient"] = 3
    for _ in range(2):
        assert ("its copy is used" in theirs.grade().printed) != with_its_files
        assert (theirs.totals, theirs.upload[1][CANVAS_COLUMN]) == ({"student001_4001": 5}, "14.29")
    assert str(tmp_path) not in "".join(each.read_text() for each in theirs.out.glob("*.json"))


def test_overrides_in_the_output_folder_count_while_they_exist(lab):
    lab.grade(layouts.loose({A: SEVEN}))
    (lab.out / "overrides.csv").write_text(OVERRIDES + f"{A},,9,x")
    assert lab.grade().rows[A]["total"] == "9"
    (lab.out / "overrides.csv").unlink()
    assert lab.grade().rows[A]["total"] == "7"


@pytest.mark.parametrize("text", ["{", "[]", '{"colour": 1}', '{"roster": 3}'])
@pytest.mark.parametrize("name", ["options", "record"])
def test_a_damaged_file_of_the_record_is_named_and_left_alone(name, text, lab):
    lab.grade(layouts.loose({A: SEVEN}))
    (lab.out / f"{name}.json").write_text(text)
    with pytest.raises(UserError, match=rf"{name}\.json cannot be read"):
        lab.grade()
    assert (lab.out / f"{name}.json").read_text() == text
