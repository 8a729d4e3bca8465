import random
import subprocess
import sys
import unicodedata
from datetime import UTC, datetime

import pytest

from gradelab.classroom.intake.collect import collect, one_submission
from gradelab.errors import UserError
from intake import layouts
from intake.layouts import LAB, LAYOUTS, NOTEBOOK, as_folder, as_zip, inside, zip_bytes
from records.cheap import CheapLab

WORK = {"student-001": b"one", "student-002": b"two", "stüdent-003": b"three"}
ONE = {"student-001": b"one"}


@pytest.fixture
def read(tmp_path):
    def read(*paths, **options):
        found = collect(paths, LAB, tmp_path / "workspace", **options)
        assert len({each.student for each in found}) == len(found)
        return {each.student: each for each in found}

    return read


def contents(found):
    return {name: [file.path.read_bytes() for file in each.files] for name, each in found.items()}


@pytest.mark.parametrize("work", [WORK, ONE], ids=["class", "class-of-one"])
@pytest.mark.parametrize("pack", ["folder", "zip", "wrapped-zip", "zip-in-folder", "glob"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_each_student_their_own_file(layout, pack, work, tmp_path, read):
    build, row_name = LAYOUTS[layout]
    files = build(work)
    if pack == "zip":
        paths = [as_zip(tmp_path / "submissions.zip", files)]
    elif pack == "wrapped-zip":
        litter = {"__MACOSX/submissions/._x.ipynb": b"", "submissions/.DS_Store": b""}
        paths = [as_zip(tmp_path / "submissions.zip", inside("submissions", files) | litter)]
    elif pack == "zip-in-folder":
        files = {"submissions.zip": zip_bytes(files), "roster.csv": b"id"}
        paths = [as_folder(tmp_path / "week 1", files)]
    else:
        folder = as_folder(tmp_path / "week 1", files)
        paths = sorted(folder.iterdir()) if pack == "glob" else [folder]
    found = read(*paths)
    assert contents(found) == {row_name(student): [sent] for student, sent in work.items()}
    assert [(each.problem, each.attention) for each in found.values()] == [(None, [])] * len(work)


@pytest.mark.parametrize(
    "files",
    [
        layouts.handout(b"work"),
        inside(LAB, layouts.handout(b"work")),
        {NOTEBOOK: b"work", "data/points.csv": b""},
        {f"Copy of {LAB} (1).ipynb": b"work"},
        {"renamed.ipynb": b"work", "__zip_filename__": b"", "renamed.pdf": b""},
    ],
)
@pytest.mark.parametrize("write", [as_folder, as_zip])
def test_one_students_folder_or_zip_is_named_after_itself(files, write, tmp_path, read):
    path = write(tmp_path / ("student-017.zip" if write is as_zip else "student-017"), files)
    assert contents(read(path)) == {"student-017": [b"work"]}


def test_a_handout_folder_with_many_notebooks_is_pointed_out(tmp_path, read):
    folder = as_folder(tmp_path / "mine", layouts.handout(b"stub") | layouts.loose(WORK))
    assert "read as one student's work" in read(folder)["mine"].attention[0]


def test_candidates_leave_out_clutter_and_the_handouts_code(tmp_path):
    files = layouts.handout(b"work") | {
        "Extra.PY": b"",
        "old/Draft.IPYNB": b"",
        "more.zip": zip_bytes({"inner.zip": zip_bytes({"deep.ipynb": b""})}),
        "myenv/pyvenv.cfg": b"",
        "myenv/bin/activate_this.py": b"",
        ".git/hooks/hook.py": b"",
        f"._{NOTEBOOK}": b"",
    }
    found = one_submission(as_folder(tmp_path / "checkout", files), "student-017", tmp_path / "w")
    assert found.student == "student-017"
    assert [file.name for file in found.files] == [
        NOTEBOOK,
        "Extra.PY",
        "more.zip/inner.zip/deep.ipynb",
        "old/Draft.IPYNB",
    ]


def test_whoever_sent_anything_has_a_row(tmp_path, read):
    files = {"a.ipynb": b"", "a.pdf": b"", "b.pdf": b"", "c/page.html": b"", "roster.csv": b""}
    folder = as_folder(tmp_path / "in", files | {"out/report.html": b"", "venv/pyvenv.cfg": b""})
    (folder / "d").mkdir()
    found = read(folder, skip=[folder / "out"])
    names = {student: [file.name for file in each.files] for student, each in found.items()}
    assert names == {"a": ["a.ipynb"], "b": ["b.pdf"], "c": ["page.html"], "d": []}
    assert "holds no files" in found["d"].problem


def test_canvas_tells_attempts_from_files_that_belong_together(tmp_path):
    files = (
        layouts.canvas(WORK)
        | layouts.canvas({"student-001": b"new"}, ["student-001"], f"{LAB}-1.ipynb", 95000)
        | layouts.canvas({"student-002": b"helper"}, file="1_2_helper.py", first_file_id=96000)
        | {"student004_4004_link.html": b"link", "LATE_anon_Xy3Zq_777_a.ipynb": b"anonymous"}
        | {"student-099.ipynb": b"by mail", "student005_4005_90005_data.csv": b"data"}
    )
    found = collect([as_zip(tmp_path / "submissions.zip", files)], LAB, tmp_path / "w")
    sent = [(e.student, e.marked_late, [file.path.read_bytes() for file in e.files]) for e in found]
    assert sorted(sent, key=str) == [
        ("anon_Xy3Zq", True, [b"anonymous"]),
        ("student-099", None, [b"by mail"]),
        ("student001_4001", False, [b"one"]),
        ("student001_4001", True, [b"new"]),
        ("student002_4002", False, [b"two", b"helper"]),
        ("student004_4004", False, [b"link"]),
        ("student005_4005", False, [b"data"]),
        ("stüdent003_4003", False, [b"three"]),
    ]


def test_the_roster_settles_a_canvas_name_that_ends_in_a_number(tmp_path, read):
    folder = as_folder(tmp_path / "in", {"student_17_4017_90017_a.ipynb": b""})
    assert read(folder, known_ids=["4017"])["student_17_4017"].ids == {"canvas": "4017"}


@pytest.mark.parametrize(
    "stems",
    [
        ["hw_1_2_a", "hw_1_2_b"],
        ["lab_2027_10_15_a", "lab_2027_10_16_b"],
        ["Student", "student", "stüdent"],
        [LAB, f"{LAB} (1)", f"{LAB} (2)"],
    ],
)
def test_loose_files_that_look_alike_stay_apart(stems, tmp_path, read):
    work = {stem: stem.encode() for stem in stems}
    found = read(as_zip(tmp_path / "class.zip", layouts.loose(work)))
    assert contents(found) == {stem: [sent] for stem, sent in work.items()}


def test_accents_are_composed_and_unflagged_utf8_is_read(tmp_path, read):
    decomposed = unicodedata.normalize("NFD", "stüdent-018").encode()
    placeholder = "x" * len(decomposed)
    packed = zip_bytes({f"{placeholder}.ipynb": b"1", "other.ipynb": b"2"})
    (tmp_path / "class.zip").write_bytes(packed.replace(placeholder.encode(), decomposed))
    assert contents(read(tmp_path / "class.zip")) == {"stüdent-018": [b"1"], "other": [b"2"]}


def test_moodle_online_text_counts_only_when_it_is_all(tmp_path, read):
    text = "Student {0:03}_700{0}_assignsubmission_onlinetext/onlinetext.html"
    files = layouts.moodle(ONE) | {text.format(1): b"hello", text.format(2): b"pasted"}
    found = read(as_zip(tmp_path / "a.zip", files))
    assert contents(found) == {"Student 001_7001": [b"one"], "Student 002_7002": [b"pasted"]}
    assert found["Student 001_7001"].name == "Student 001"


def test_blackboard_gives_the_name_and_the_time(tmp_path, read):
    first = read(as_zip(tmp_path / "a.zip", layouts.blackboard(WORK)))["student-001"]
    assert (first.name, first.submitted_at) == ("Student 001", datetime(2027, 1, 2, 10))


@pytest.mark.parametrize(
    ("who", "time", "name", "when"),
    [
        ("Student - 001", "Jan 2, 2027 1205 AM", "Student - 001", datetime(2027, 1, 2, 0, 5)),
        ("s123456 Student 001", "2 January 2027 926", "Student 001", datetime(2027, 1, 2, 9, 26)),
        ("Student 001 - 123456", "2027-01-02 2126", "Student 001", datetime(2027, 1, 2, 21, 26)),
        ("Student 001", "02-01-2027 2126", "Student 001", None),
    ],
)
def test_brightspace_gives_the_name_and_a_time_that_is_clear(who, time, name, when, tmp_path, read):
    files = {f"1001-55 - {who} - {time} - Copy - Jan 9, 2026 900 AM - a.ipynb": b""}
    (found,) = read(as_zip(tmp_path / "a.zip", files)).values()
    assert (found.name, found.submitted_at, found.reply_to) == (name, when, f"1001-55 - {who}")


@pytest.mark.parametrize(("receipts", "known"), [(True, []), (False, ["S_001"])])
def test_blackboard_usernames_keep_their_underscores(receipts, known, tmp_path, read):
    files = layouts.blackboard({"s_001": b"", "s_002": b""}, receipts=receipts)
    assert list(read(as_zip(tmp_path / "a.zip", files), known_ids=known)) == ["s_001", "s_002"]


def test_gradescope_gives_each_member_a_row(tmp_path, read):
    files = layouts.gradescope(ONE, partners={"student-001": ["student-009"]})
    found = read(as_zip(tmp_path / "a.zip", files))
    assert list(contents(found).values()) == [[b"one"], [b"one"]]
    partner = found["student-009@example.edu"]
    assert (partner.ids["sid"], partner.name) == ("000009", "Student 009")
    assert partner.submitted_at == datetime(2027, 1, 2, 18, tzinfo=UTC)


def test_gradescope_without_submitters_or_with_broken_metadata(tmp_path, read):
    files = {"submission_1/a.py": b"", "submission_metadata.yml": b"submission_1:\n  :submitters:"}
    assert "names no student" in read(as_folder(tmp_path / "a", files))["submission_1"].attention[0]
    with pytest.raises(UserError, match="Export the submissions again"):
        read(as_folder(tmp_path / "b", files | {"submission_metadata.yml": b"a: ["}))


@pytest.mark.parametrize(
    ("prefix", "known", "first"),
    [
        (f"ml-{LAB}", [], "student-001"),
        ("ml-week-one", ["Student-002"], "student-001"),
        ("ml-week-one", [], "ml-week-one-student-001"),
    ],
)
def test_a_repositorys_name_is_cut_only_on_evidence(prefix, known, first, tmp_path, read):
    folder = as_folder(tmp_path / "renamed", layouts.clones(WORK, prefix))
    assert contents(read(folder, known_ids=known))[first] == [b"one"]


def test_a_student_cannot_submit_for_another(tmp_path, read):
    forged = zip_bytes(layouts.canvas({"student-002": b"forged"}, first_file_id=99000))
    files = layouts.canvas(WORK) | layouts.canvas({"student-001": forged}, file="more.zip")
    assert contents(read(as_zip(tmp_path / "a.zip", files)))["student002_4002"] == [b"two"]


def test_a_download_among_loose_files_is_pointed_out(tmp_path, read):
    files = {"submissions.zip": zip_bytes(layouts.canvas(WORK)), "student-099.ipynb": b""}
    found = read(as_folder(tmp_path / "in", files))
    assert "whole class" in found["submissions"].problem


@pytest.mark.parametrize("seed", range(8))
def test_no_file_is_lost_or_shared_whatever_the_names(seed, tmp_path):
    draw = random.Random(seed)
    pieces = ["a", "A", "ä", "a\u0308", " ", "(a)", "-1", "\n", ".", "é"]
    files = {
        f"x{''.join(draw.choices(pieces, k=2))}{draw.choice(['.ipynb', '.py', '/w.py'])}": b"%d" % n
        for n in range(40)
    }
    lab = CheapLab(tmp_path)
    lab.grade(files)
    kept = [lab.run.folder.files(facts.attempts[0]) for facts in lab.run.enrolment.facts.values()]
    assert sorted(data for ((_, data),) in kept) == sorted(files.values())
    assert len(list(lab.out.glob("results/*"))) == len(lab.totals) == len(files)
    assert all(student.isprintable() and "/" not in student for student in lab.totals)


def test_loose_files_need_no_heavy_import(tmp_path):
    folder = as_folder(tmp_path / "in", layouts.loose(WORK))
    code = (
        "import sys, pathlib; from gradelab.classroom.intake.collect import collect;"
        "collect([pathlib.Path(sys.argv[1])], 'lab', pathlib.Path(sys.argv[2]));"
        "print({'yaml', 'dateutil', 'dateparser', 'pandas', 'numpy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, folder, tmp_path / "w"]
    assert subprocess.check_output(command, text=True) == "set()\n"
