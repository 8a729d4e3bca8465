"""`gradelab update`, on a course that 0.1.0 made and on one from a later `init`."""

import json
import shutil
import tarfile

import pytest

from gradelab.authoring import shipped
from gradelab.authoring.course import Course
from gradelab.authoring.scaffold import copy_course, start_lab
from gradelab.authoring.shipped import MANIFEST, corrections_waiting, shipped_files
from gradelab.authoring.updating import update
from gradelab.errors import UserError
from support import LAB_01, LABS, REPOSITORY, run

CHECKS, LESSON = (f"solutions/{LAB_01}/{name}.py" for name in ("checks", "lesson"))


@pytest.fixture
def old(tmp_path):
    """It has no manifest, and all labs but the first are deleted."""
    with tarfile.open(REPOSITORY / "tests/grading/stored/format-1.tar.xz") as stored:
        stored.extractall(tmp_path, filter="data")
    shutil.rmtree(tmp_path / "course/solutions/05-perceptron")
    return Course.at(tmp_path / "course")


@pytest.fixture
def recent(tmp_path):
    copy_course(tmp_path / "course")
    for lab in LABS[1:]:
        shutil.rmtree(tmp_path / "course/solutions" / lab)
    return Course.at(tmp_path / "course")


@pytest.fixture
def next_version(monkeypatch, recent):
    """What is shipped from now on, for a test to change."""
    files = shipped_files()
    monkeypatch.setattr(shipped, "shipped_files", lambda: files)
    return files


def contents(course):
    paths = filter(lambda path: path.is_file(), course.root.rglob("*"))
    return {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}


def edit(course, name, text=b"# mine\n"):
    with (course.root / name).open("ab") as file:
        file.write(text)


def test_an_old_course_gets_the_corrections_and_loses_nothing(old):
    edit(old, "data/data01_test.csv", b"5.5,2.5\n")  # as if fetched
    (old.root / LESSON).write_bytes((old.root / LESSON).read_bytes().replace(b"\n", b"\r\n"))
    before = contents(old)
    assert "`gradelab update`" in corrections_waiting(old.lab(LAB_01))
    printed = run("update", "--course", old.root)
    after, today = contents(old), shipped_files()
    assert "Yours, and kept:\n  data/data01_test.csv\n" in printed
    assert all(after[name] == today[name] for name in today if LAB_01 in name)
    assert [lab.name for lab in old.labs()] == [LAB_01]
    for name in ("solutions/seed.txt", "data/data01_test.csv"):
        assert after[name] == before[name]
    assert all(before[name] in (after[name], after.get(f"kept/update-1/{name}")) for name in before)
    assert corrections_waiting(old.lab(LAB_01)) is None
    assert not update(old).changes
    assert contents(old) == after


@pytest.mark.parametrize(("own", "sibling"), [(CHECKS, LESSON), (LESSON, CHECKS)])
def test_an_edited_file_is_kept_and_its_sibling_replaced(old, own, sibling):
    edit(old, own)
    done = update(old)
    assert (done.edited, done.held_back) == ({own: True}, {})
    assert contents(old)[own].endswith(b"# mine\n")
    assert contents(old)[sibling] == shipped_files()[sibling]
    assert corrections_waiting(old.lab(LAB_01)) is None


def test_a_lab_whose_new_files_do_not_fit_stays_whole(old):
    edit(old, "solutions/descent.py")
    before = contents(old)
    assert "cannot import name" in update(old).held_back[LAB_01]
    assert all(contents(old)[name] == before[name] for name in (CHECKS, LESSON))


def test_a_shared_file_stays_while_the_instructors_own_lab_needs_it(recent, next_version):
    start_lab(recent, "06-own")
    edit(recent, "solutions/06-own/checks.py", b"from plots import PURPLE\n")
    next_version["solutions/plots.py"] = next_version["solutions/plots.py"].replace(b"PURPLE", b"P")
    next_version[CHECKS] += b"# corrected\n"
    done = update(recent)
    assert ([*done.changes], [*done.held_back]) == ([CHECKS], ["solutions/plots.py"])
    assert corrections_waiting(recent.lab("06-own")) is None


def test_files_and_labs_come_and_go(recent, next_version):
    start_lab(recent, "06-own")
    (recent.root / "data/README.md").unlink()
    (recent.root / LESSON).with_suffix(".ipynb").write_text("{}")
    (recent.root / LESSON).touch()
    for name in ("data/README.md", LESSON, f"solutions/{LABS[1]}/checks.py"):
        next_version[name] += b"# corrected\n"
    next_version |= {"solutions/06-own/extra.py": b"", "solutions/07-new/lesson.py": b""}
    del next_version["data/line.csv"]
    done = update(recent)
    assert done.changes == {"data/line.csv": None, "solutions/07-new/lesson.py": b""}
    assert done.edited == {LESSON: True}
    assert not (recent.root / "data/line.csv").exists()


def test_a_course_without_a_shipped_lab_gets_no_new_file(tmp_path):
    start_lab(course := Course(tmp_path), "own")
    assert not update(course).changes


def test_an_older_gradelab_undoes_no_correction(recent, next_version):
    next_version[CHECKS] += b"# as it used to be\n"
    assert corrections_waiting(recent.lab(LAB_01))
    manifest = json.loads((recent.root / MANIFEST).read_bytes())
    (recent.root / MANIFEST).write_text(json.dumps({**manifest, "version": "99"}))
    assert corrections_waiting(recent.lab(LAB_01)) is None
    with pytest.raises(UserError, match="Upgrade gradelab first"):
        update(recent)


@pytest.mark.parametrize("text", ["<<<<<<<", "[]", '{"version": "0.2", "files": {"../x": ""}}'])
def test_a_damaged_manifest_stops_update_and_not_grade(recent, text):
    (recent.root / MANIFEST).write_text(text)
    assert corrections_waiting(recent.lab(LAB_01)) is None
    with pytest.raises(UserError, match="is damaged"):
        update(recent)
