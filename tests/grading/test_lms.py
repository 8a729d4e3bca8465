"""From each platform's download to grades, and on to the filled gradebook."""

import pytest

from intake import layouts
from records import exports
from support import LAB_01, Graded, run, write_class

TOTALS = {"student-001": 28, "student-002": 14}


@pytest.fixture(scope="module")
def work(sampler, tmp_path_factory):
    right = sampler.references
    half = {
        "h": right["h"],
        "J": right["J"],
        "mse": dict(sampler.mistakes["mse"])["lengths-not-checked"],
    }
    half["gradient"] = dict(sampler.mistakes["gradient"])["slopes-cut-to-whole-numbers"]
    notebooks = dict(zip(TOTALS, map(sampler.notebook, (right, half)), strict=True))
    folder = write_class(tmp_path_factory.mktemp("work"), notebooks)
    return {student: (folder / f"{student}.ipynb").read_bytes() for student in TOTALS}


@pytest.fixture
def grade_zip(course, tmp_path):
    def graded(files, *options):
        archive, out = layouts.as_zip(tmp_path / "download.zip", files), tmp_path / "out"
        before = archive.read_bytes()
        printed = run(
            "grade", LAB_01, archive, "-o", out, "--course", course, *options, cwd=tmp_path
        )
        assert archive.read_bytes() == before
        return Graded(out, printed)

    return graded


@pytest.mark.parametrize("layout", layouts.LAYOUTS)
def test_each_layout_goes_from_archive_to_grades(grade_zip, work, layout):
    build, row_name = layouts.LAYOUTS[layout]
    graded = grade_zip({**build(work), "__MACOSX/._junk.ipynb": b"\0"})
    assert {name: row["total"] for name, row in graded.rows.items()} == {
        row_name(each): str(total) for each, total in TOTALS.items()
    }


def test_canvas_goes_on_to_the_gradebook(grade_zip, work, tmp_path):
    grades = {"student-001": "", "student-002": "", "student-003": "EX", "student-004": ""}
    (tmp_path / "export.csv").write_bytes(exports.canvas_export(grades))
    graded = grade_zip(layouts.canvas(work), "--gradebook", "export.csv")
    filled = exports.canvas_export({**grades, "student-001": "20", "student-002": "10"})
    assert (graded.out / "gradebook.csv").read_bytes() == filled
    assert exports.CANVAS_COLUMN in graded.printed
    grade_zip(layouts.canvas(work), "--gradebook", "none")
    assert not (graded.out / "gradebook.csv").exists()


def test_moodle_goes_on_to_the_gradebook_with_lateness_and_lasting_overrides(
    grade_zip, work, tmp_path
):
    times = {
        "student-001": "Sunday, 3 January 2027, 10:00 AM",
        "student-002": "Sunday, 3 January 2027, 10:00 AM",
    }
    grades = {"student-001": "", "student-002": "", "student-003": ""}
    files = {
        "sheet.csv": exports.moodle_worksheet(grades, times),
        "later.csv": "student,days\nstudent-002@example.edu,2\n",
        "mine.csv": "student,question,score,reason\nstudent-002@example.edu,predict,3.5,Right "
        "on paper\n",
    }
    write_class(tmp_path, files)
    policy = (
        "--due",
        "2027-01-02 23:59 UTC",
        "--late-penalty",
        25,
        "--extensions",
        "later.csv",
        "--overrides",
        "mine.csv",
    )
    filled = exports.moodle_worksheet({**grades, "student-001": "75", "student-002": "62.5"}, times)
    for options in (("--gradebook", "sheet.csv", *policy), ()):
        graded = grade_zip(layouts.moodle(work), *options)
        assert [(row["raw_total"], row["total"]) for row in graded.rows.values()] == [
            ("28", "21"),
            ("14", "17.5"),
        ]
        assert (graded.out / "gradebook.csv").read_bytes() == filled
    assert "Right on paper" in graded.feedback(layouts.moodle_student("student-002"))


def test_the_roster_shows_who_is_missing_and_who_is_unknown(grade_zip, work, tmp_path):
    (tmp_path / "roster.csv").write_text("username\nstudent-001\nstudent-003\n")
    printed = grade_zip(layouts.loose(work), "--roster", "roster.csv").printed
    assert "No submission:\n  student-003" in printed
    assert "Not on the roster:\n  student-002" in printed


def test_a_hostile_archive_costs_only_its_own_row(grade_zip, work, tmp_path):
    files = {
        **layouts.zips(work),
        "student-003.zip": layouts.zip_bytes({"../../escaped.ipynb": work["student-001"]}),
        "student-004.zip": layouts.zip_bytes({"bomb.ipynb": bytes(101 * 2**20)}),
        "student-005.zip": b"PK\x03\x04 cut short",
    }
    rows = grade_zip(files).rows
    assert [(row["total"], bool(row["attention"])) for row in rows.values()] == [
        ("28", False),
        ("14", False),
        *[("", True)] * 3,
    ]
    assert not list(tmp_path.rglob("escaped.ipynb"))


def test_a_link_to_the_solutions_earns_nothing(built, course, tmp_path):
    write_class(tmp_path / "class", {"student-001/README.md": "", "student-002/README.md": ""})
    (tmp_path / "class/student-001/work.ipynb").symlink_to(built(LAB_01).dist / "solution.ipynb")
    (tmp_path / "class/student-002/work").symlink_to(built(LAB_01).dist)
    graded = Graded(
        tmp_path / "out",
        run("grade", LAB_01, "class", "-o", "out", "--course", course, cwd=tmp_path),
    )
    assert [row["status"] for row in graded.rows.values()] == ["ungradable"] * 2
