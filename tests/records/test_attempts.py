"""A folder over a term: late files, resubmissions, and what the instructor says about them."""

import json
import shutil

import pytest

from gradelab.cli.attempts import Change, attempts
from gradelab.errors import UserError
from intake import layouts
from records.cheap import OVERRIDES, PDF, Interrupted, work
from records.exports import CANVAS_COLUMN, canvas_export

A, B, C = CLASS = "student-001", "student-002", "student-003"
POLICY = {"due": "2027-01-02 23:59", "timezone": "UTC", "late_penalty": 10}
LATE = "2027-01-04-10-00-00"


def ids_of(lab, student):
    return json.loads((lab.out / f"results/{student}.json").read_bytes())["attempts"]


def decide(lab, which, run=None, **change):
    attempts(lab.out, which, run, Change(**change))


def test_late_files_add_to_the_record_and_touch_nobody_else(lab):
    lab.grade(layouts.canvas({A: work()}), gradebook=canvas_export(dict.fromkeys(CLASS, "")))
    shutil.rmtree(lab.folder / "download-1")
    files = [*lab.out.glob("results/*"), *lab.out.glob("feedback/*"), *lab.out.glob("attempts/*/*")]
    before = [each.stat().st_mtime_ns for each in files]
    lab.grade(lab.mail("4002.ipynb", work(1)))
    lab.grade(lab.mail(f"{C}.ipynb", work(2)))
    decide(lab, C, count=True)
    assert [row[CANVAS_COLUMN] for row in lab.upload[1:]] == ["20", "14", "16"]
    assert (lab.graded, [each.stat().st_mtime_ns for each in files]) == (3, before)


def test_a_mailed_replacement_keeps_the_extension_and_meets_the_late_policy(lab):
    files = layouts.blackboard({A: work(0), B: work(0)})
    lab.grade(files, extensions=f"student,days\n{A},2", **POLICY)
    for student in (A, B):
        lab.grade(lab.mail("fixed.ipynb", work()), student=student, received="2027-01-04 10:00")
    assert (lab.totals, lab.flagged) == ({A: 10, B: 8}, {})
    assert f"later attempt than this for: {A}, {B}." in lab.grade(files).printed
    assert lab.totals == {A: 10, B: 8}


def test_a_replacement_without_a_time_is_pointed_out(lab):
    lab.grade(layouts.blackboard({A: work(0)}, LATE), **POLICY)
    lab.grade(lab.mail(f"{A}.ipynb", work()))
    assert lab.totals == {A: 10} and "has no time" in lab.flagged[A]
    decide(lab, ids_of(lab, A)[1], received="2027-01-05 10:00")
    assert (lab.totals, lab.flagged) == ({A: 7}, {})


@pytest.mark.parametrize("written_with_the_download", [False, True])
def test_an_override_stays_with_the_attempt_that_was_in_view(written_with_the_download, lab):
    rows = OVERRIDES + f"{A},cost,1,Partly right\n{B},total,3,Generous\n"
    lab.grade(layouts.canvas({A: work(0), B: work(0, 0)}))
    if not written_with_the_download:
        assert list(lab.grade(overrides=rows).rows["student001_4001"].values())[2:5] == [
            "1",
            "6",
            "7",
        ]
    lab.grade(layouts.canvas({A: work(), B: work()}, first_file_id=95000), overrides=rows)
    lab.grade(overrides=rows.replace("Partly", "Half").replace(A, "4001"))
    assert list(lab.totals.values()) == [10, 10]
    first, latest = ids_of(lab, "student001_4001")
    assert f'write {latest} in its "attempt" column' in lab.flagged["student001_4001"]

    lab.grade(overrides=f"{OVERRIDES[:-1]},attempt\n{A},cost,1,x,{latest}\n{B},,3,x\n{B},,9,Anew")
    assert (list(lab.totals.values()), lab.flagged) == ([7, 9], {})
    decide(lab, first, count=True)
    assert lab.totals["student001_4001"] == 6


@pytest.mark.parametrize(
    "later", [PDF, work(None, None), work(None, "")], ids=["pdf", "untouched", "untouched-essay"]
)
def test_a_later_attempt_without_work_wipes_nothing(later, lab):
    lab.grade(layouts.blackboard({A: work()}), **POLICY)
    graded = lab.grade(layouts.blackboard({A: later}, LATE))
    assert lab.totals == {A: 10} and "An earlier attempt counts" in lab.flagged[A]
    assert "Attempt 1 of 2 was graded, since the latest cannot be." in graded.feedback(A)


def test_the_same_files_again_are_neither_late_nor_new_work(lab):
    lab.grade(layouts.blackboard({A: work(0)}), overrides=OVERRIDES + f"{A},cost,2,x", **POLICY)
    lab.grade(layouts.blackboard({A: work(0)}, LATE, file="again.ipynb"))
    assert (lab.totals, lab.flagged) == ({A: 8}, {})


def test_a_total_for_paper_outlasts_a_pdf_and_gives_way_to_a_notebook(lab):
    lab.grade(layouts.loose({B: work()}), roster=f"id\n{A}\n{B}", overrides=OVERRIDES + f"{A},,8,x")
    lab.grade(lab.mail(f"{A}.pdf", PDF))
    assert lab.totals[A] == 8
    lab.grade(lab.mail(f"{A}.ipynb", work()))
    assert lab.totals[A] == 10 and "the total (8)" in lab.flagged[A]


def test_a_total_that_comes_with_a_students_first_file_is_for_that_file(lab):
    lab.grade(layouts.loose({B: work()}))
    printed = lab.grade(lab.mail(f"{A}.ipynb", work()), overrides=OVERRIDES + f"{A},,8,x").printed
    assert lab.totals[A] == 8 and "which the checks give 10" in printed


@pytest.mark.parametrize("layout", ["canvas", "blackboard"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_platforms_order_holds_in_whichever_order_its_downloads_come(layout, step, lab):
    old = getattr(layouts, layout)({A: work(1)})
    new = layouts.canvas({A: work(2)}, (), "x.py", 95000)
    new = new if layout == "canvas" else layouts.blackboard({A: work(2)}, LATE)
    for files in [old, new][::step]:
        graded = lab.grade(files)
    assert (list(lab.totals.values()), lab.flagged) == ([8], {})
    assert graded.result(*lab.totals)["notes"] == ["The latest of 2 attempts was graded."]


@pytest.mark.parametrize("step", [1, -1])
def test_canvas_on_time_is_before_a_late_mail_in_either_order(step, lab):
    mail = (lab.mail("4001.ipynb", work()), "2027-01-03 10:00")
    for files, received in [(layouts.canvas({A: work(0)}), None), mail][::step]:
        lab.grade(files, received=received, **POLICY)
    assert (lab.totals, lab.flagged) == ({"student001_4001": 9}, {})


def test_a_refused_upload_is_one_attempt_however_often_it_is_named(lab):
    files = layouts.blackboard({A: b"cut"}, file="a.zip") | layouts.blackboard(
        {A: b"cut"}, LATE, file="a.zip"
    )
    for _ in range(3):
        lab.grade(files)
    assert len(ids_of(lab, A)) == 2


def test_two_downloads_without_times_say_which_was_used(lab):
    new = layouts.as_zip(lab.folder / "new.zip", layouts.moodle({A: work(2)}))
    lab.grade(layouts.moodle({A: work(1)}), new)
    assert lab.totals == {"Student 001_7001": 8}
    assert "named last (from new)" in lab.flagged["Student 001_7001"]


def test_the_instructor_says_whose_a_file_is_and_can_take_that_back(lab, capsys):
    lab.grade(layouts.loose({A: work(0), B: work(0)}), roster=f"id\n{A}\n{B}")
    stray = lab.mail("final.ipynb", work())
    lab.grade(stray, overrides=OVERRIDES + "final,gradient,5,x")
    (own := lab.out / "feedback/my notes.html").touch()
    decide(lab, "final", student=A)
    assert f"{A}: 6 → 9" in capsys.readouterr().out
    lab.grade(stray)
    assert (lab.totals, lab.graded) == ({A: 9, B: 6}, 3)
    assert own.exists() and not list(lab.out.glob("*/final.*"))
    decide(lab, ids_of(lab, A)[1], undo=True)
    assert lab.totals == {"final": 9, A: 6, B: 6}


def test_taking_out_is_explicit_lasting_and_can_be_undone(lab, capsys):
    lab.grade(files := layouts.loose({A: work(1), B: work()}))
    lab.grade(layouts.loose({A: work(2), C: work()}))
    decide(lab, None, run=2, remove=True)
    decide(lab, B, remove=True)
    assert f"still left out: {B}." in lab.grade(files).printed
    assert lab.totals == {A: 7}
    capsys.readouterr()
    decide(lab, None)
    states = [line.split()[3:5] for line in capsys.readouterr().out.splitlines()[1:]]
    assert states == [["7", "counts"], ["8", "removed"], ["10", "removed"], ["10", "removed"]]
    decide(lab, B, undo=True)
    assert lab.totals == {A: 7, B: 10}


def test_a_chosen_attempt_counts_until_another_is_chosen(lab):
    for points in (3, 1):
        lab.grade(lab.mail(f"{A}.ipynb", work(points)))
    decide(lab, ids_of(lab, A)[0], count=True)
    assert (lab.totals, lab.flagged) == ({A: 9}, {})
    lab.grade(lab.mail(f"{A}.ipynb", work(2)))
    assert lab.totals == {A: 9} and "since you chose" in lab.flagged[A]
    decide(lab, ids_of(lab, A)[2], count=True)
    assert (lab.totals, lab.flagged) == ({A: 8}, {})


@pytest.mark.parametrize(
    ("which", "change", "message"),
    [
        (None, {"remove": True}, "Say which"),
        (A, {"count": True}, "one attempt, and 2 fit"),
        ("student-01", {}, f'Did you mean "{A}"'),
    ],
)
def test_an_unclear_decision_changes_nothing(which, change, message, lab):
    lab.grade(layouts.loose({A: work(1)}), lab.mail(f"{A}.ipynb", work()))
    with pytest.raises(UserError, match=message):
        decide(lab, which, **change)
    assert not (lab.out / "decisions").exists()


def test_an_interrupted_run_has_kept_the_files_and_says_how_to_finish(lab):
    with pytest.raises(Interrupted):
        lab.grade(layouts.loose({A: work(1), B: work(2)}), stop_after=1)
    shutil.rmtree(lab.folder / "download-1")
    with pytest.raises(UserError, match="Finish that with `gradelab grade"):
        decide(lab, A, count=True)
    lab.grade()
    assert (lab.totals, lab.graded) == ({A: 7, B: 8}, 2)


def test_whatever_is_derived_is_made_again(lab):
    lab.grade(layouts.canvas({A: work(1), B: PDF}), gradebook=canvas_export({A: "", B: ""}))
    derived = [*lab.out.glob("*.[chz]*"), *lab.out.glob("feedback/*"), *lab.out.glob("results/*")]
    before = {path: path.read_bytes() for path in derived}
    for path in derived:
        path.unlink()
    lab.grade()
    assert (len(before), {path: path.read_bytes() for path in derived}) == (9, before)


@pytest.mark.parametrize(
    ("record", "message"), [(None, "record.json is missing"), ('{"format": 3}', "newer gradelab")]
)
def test_a_record_that_is_gone_or_newer_is_not_started_again(record, message, lab):
    lab.grade(layouts.loose({A: work()}))
    path = lab.out / "record.json"
    path.write_text(record) if record else path.unlink()
    with pytest.raises(UserError, match=message):
        lab.grade(layouts.loose({B: work()}))
    assert lab.totals == {A: 10}


def test_two_repositories_of_one_user_are_one_row(lab):
    for prefix, cost in (("lab-one", 1), ("lab-one-again", 3)):
        clones = layouts.clones({"student-001": work(cost)}, prefix)
        lab.grade(layouts.as_folder(lab.folder / f"{prefix}-submissions", clones))
    assert lab.totals == {"student-001": 9}
