"""What earlier releases stored: a course, handouts, submissions and output folders."""

import csv
import json
import shutil
import tarfile
from pathlib import Path

import pytest

from gradelab.classroom.run import ClassRun
from gradelab.cli.term import term
from gradelab.review import pages
from gradelab.review.desk.desk import Desk
from intake import layouts
from marking.test_decisions import Tab
from records import exports, imports
from records.cheap import CheapLab, work
from support import BIN, LAB_01, LABS, Graded, run

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(STORED / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def table(out):
    with (out / "grades.csv").open(newline="") as rows:
        return [{**row, "attention": bool(row["attention"])} for row in csv.DictReader(rows)]


def as_upgraded(out):
    """The one change: an override now shows in its question's cell."""
    rows = {row["student"]: row for row in table(out)}
    for student, question, score, _ in imports.rows_of(out / "overrides.csv")[1:]:
        rows[student][question] = score
    return list(rows.values())


@pytest.mark.parametrize("lab", [LAB_01, LABS[-1]])
@pytest.mark.slow
def test_a_regrade_gives_the_same_scores_and_keeps_the_overrides(stored, lab):
    out = stored / "graded" / lab
    before = as_upgraded(out)
    printed = run("grade", lab, f"submissions/{lab}", "-o", out, "--course", "course", cwd=stored)
    assert "did not need running" not in printed
    assert "Scores that moved" not in printed
    assert table(out) == before
    assert len({row["total"] for row in before}) > 4
    assert Graded(out, printed).result("student-040")["score"] == 8
    assert len(json.loads((out / "record.json").read_bytes())["attempts"]) == len(before)


def test_a_format_1_folder_takes_a_late_file_without_its_download(stored):
    out, handed_in = stored / "graded" / LAB_01, stored / "submissions" / LAB_01
    before = {row["student"]: row for row in table(out)}
    (out / "earlier/results").mkdir(parents=True)
    (out / "results/student-012.json").rename(out / "earlier/results/student-012.json")
    late = shutil.copy(handed_in / "student-003.ipynb", stored / "student-009.ipynb")
    printed = run("grade", LAB_01, late, "-o", out, "--course", "course", cwd=stored)
    after = {row["student"]: row for row in table(out)}
    assert "student-009: 10 → 28" in printed and "name their download again" in printed
    assert after.pop("student-009")["attention"] and before.pop("student-009")
    assert after.pop("student-012") == before.pop("student-012") | {"attention": True}
    assert after == before


def test_format_1_folders_join_a_term_as_they_are(stored):
    folders = [stored / "graded" / lab for lab in (LAB_01, LABS[-1])]
    before = [as_upgraded(each) for each in folders]
    term(folders, stored / "term.csv", [], 0, None, None, None)
    assert [table(each) for each in folders] == before
    rows = {row[0]: row[3:5] for row in imports.rows_of(stored / "term.csv")}
    for at, own in enumerate(before):
        assert all(rows[row["student"]][at] == row["total"] for row in own)


def test_a_format_1_folder_can_be_marked_as_it_is(stored, tmp_path):
    out = shutil.copytree(stored / "graded" / LAB_01, tmp_path / "out")
    tab = Tab(desk := Desk(out))
    answer = next(iter(desk.view.answers.values()))[0]
    student = answer.rows[0].student
    tab.open(f"student?who={student}").answer(student, answer.question).click("full")
    desk.publish()
    assert answer.question not in Graded(out, "").lost(student)


def test_a_format_1_result_keeps_all_that_it_held_and_finds_its_gradebook_row(tmp_path):
    old = json.loads((STORED / "format-1.json").read_bytes()) | {"student": "student011_4011"}
    files = {
        "results/student011_4011.json": json.dumps(old).encode(),
        "options.json": json.dumps({"gradebook": str(tmp_path / "export.csv")}).encode(),
    }
    (tmp_path / "export.csv").write_bytes(exports.canvas_export({"student-011": ""}, "28"))
    with ClassRun.open(out := layouts.as_folder(tmp_path / "out", files)) as opened:
        opened.finish(pages)
    new = Graded(out, "").result("student011_4011")
    for before, after in zip(old.pop("questions"), new["questions"], strict=True):
        assert after.items() >= before.items()
    changed = {key for key, value in old.items() if new.get(key) != value}
    assert changed == {"format", "name", "intake_notes", "intake_attention"}
    assert imports.canvas_grades(out / "gradebook.csv", {}) == {("4011", "8812"): "8"}


@pytest.mark.slow
def test_the_handout_still_checks_itself_and_the_course_builds_again(stored):
    handout = shutil.copytree(stored / "course/assignments" / LAB_01, stored / "handout")
    shutil.copy(stored / "submissions" / LAB_01 / "student-003.ipynb", handout)
    printed = run("check", "student-003.ipynb", command=[BIN / "otter"], cwd=handout)
    assert "All tests passed!" in printed

    assert ".ipynb is kept" not in run("build", "01", "--course", stored / "course")
    rebuilt = stored / "course/assignments" / LAB_01
    assert not (rebuilt / "labcheck/peers.py").exists()
    cells = [
        json.loads((each / f"{LAB_01}.ipynb").read_bytes())["cells"] for each in (handout, rebuilt)
    ]
    stubs = [
        [c["source"] for c in each if "YOUR CODE HERE\n" in "".join(c["source"])] for each in cells
    ]
    assert stubs[0] == stubs[1] != []


@pytest.mark.parametrize("name", ["4011.ipynb", "student-011.ipynb"])
def test_a_format_1_row_is_known_by_its_name_and_number_without_a_gradebook(name, tmp_path):
    old = json.loads((STORED / "format-1.json").read_bytes()) | {"student": "student011_4011"}
    layouts.as_folder(tmp_path / "out", {"results/student011_4011.json": json.dumps(old).encode()})
    lab = CheapLab(tmp_path)
    lab.grade(lab.mail(name, work()))
    assert lab.totals == {"student011_4011": 10}


def test_a_format_2_folder_gives_the_grades_that_it_was_stored_with(tmp_path):
    """It has every kind of decision, two attempts, a due date and a gradebook, and no pages."""
    with tarfile.open(STORED / "format-2.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    before = table(tmp_path), imports.rows_of(tmp_path / "gradebook.csv")
    record = json.loads((tmp_path / "record.json").read_bytes())
    # Each answer must get the same key again, or a regrade would lose its mark.
    for answers in (record["answers"], {}):
        (tmp_path / "record.json").write_text(json.dumps(record | {"answers": answers}))
        shutil.rmtree(tmp_path / ".gradelab", ignore_errors=True)
        with ClassRun.open(tmp_path) as opened:
            opened.finish(pages)
        assert (table(tmp_path), imports.rows_of(tmp_path / "gradebook.csv")) == before
    assert [row["total"] for row in before[0]] == ["6.3", "2.5", "3"]
    assert len(imports.members(tmp_path / "feedback.zip")) == 3
