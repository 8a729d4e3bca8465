"""From each platform's download to grades, and on to the filled gradebook."""

import pytest

from intake import layouts
from records import exports, imports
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


def test_every_layout_goes_from_archive_to_grades(course, work, tmp_path):
    archives, expected = [], {}
    for at, (layout, (build, row_name)) in enumerate(layouts.LAYOUTS.items(), 1):
        names = {f"student-{at}0{n}": student for n, student in enumerate(TOTALS)}
        files = build({name: work[student] for name, student in names.items()})
        path = tmp_path / layout / "download.zip"
        archives.append(layouts.as_zip(path, files | {"__MACOSX/._junk.ipynb": b"\0"}))
        expected |= {row_name(name): str(TOTALS[student]) for name, student in names.items()}
    out = tmp_path / "out"
    graded = Graded(out, run("grade", LAB_01, *archives, "-o", out, "--course", course))
    assert {name: row["total"] for name, row in graded.rows.items()} == expected


def test_a_term_on_moodle_by_the_commands_alone(grade_zip, course, work, tmp_path):
    def command(*arguments):
        return run(*arguments, cwd=tmp_path)

    late = dict.fromkeys(TOTALS, "Sunday, 3 January 2027, 10:00 AM")
    files = {
        "sheet.csv": exports.moodle_worksheet(dict.fromkeys([*TOTALS, "student-003"], ""), late),
        "later.csv": "student,days\nstudent-002@example.edu,2\n",
        "mine.csv": "student,question,score,reason\nstudent-002@example.edu,predict,3.5,On paper\n",
        "fixed.ipynb": work["student-001"],
    }
    write_class(tmp_path, files)
    policy = "--due", "2027-01-02 23:59 UTC", "--late-penalty", 25, "--extensions", "later.csv"
    graded = grade_zip(
        layouts.moodle(work), "--gradebook", "sheet.csv", "--overrides", "mine.csv", *policy
    )
    assert [(row["raw_total"], row["total"]) for row in graded.rows.values()] == [
        ("28", "21"),
        ("14", "17.5"),
    ]
    assert "No submission:\n  student-003@example.edu" in graded.printed
    assert "To upload:\n  1. Moodle" in graded.printed

    whose = "--student", "Student 002", "--received", "2027-01-04 12:00"
    printed = command("grade", LAB_01, "fixed.ipynb", "-o", "out", "--course", course, *whose)
    assert "Student 002_7002: 17.5 → 28" in printed
    assert [row[4] for row in imports.rows_of(graded.out / "gradebook.csv")[1:]] == ["75", "100"]
    assert b"28 / 28" in imports.moodle_feedback(graded.out / "feedback.zip", ["7002"])["7002"][1]

    assert "28 → 17.5" in command("attempts", "out", "--run", 2, "--remove")
    assert "student-003@example.edu: The total is under" in command("term", "out", "-o", "term.csv")
    assert [row[4] for row in imports.rows_of(tmp_path / "term.csv")[1:]] == ["75", "62.5", "0"]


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
