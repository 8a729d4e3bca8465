"""Nothing is lost or mixed: interruptions, faults, regrades, load and awkward names."""

import json
import os
import shutil
import signal
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from grading.classes import hanging, mixed_class, outputs
from grading.processes import busy_lineage, is_alive, running, wait_until
from support import GRADELAB, LAB_01, LABS, grade, run, write_class


@pytest.fixture(scope="module")
def calm(course, sampler, tmp_path_factory):
    """A class graded undisturbed. Its endless loop keeps a run alive for a few seconds."""
    notebooks = {**mixed_class(sampler, 30), "endless": hanging(sampler)}
    return grade(course, tmp_path_factory.mktemp("calm"), notebooks)


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_files(course, calm, tmp_path, interruption):
    handed_in, out = calm.out.parent / "class", tmp_path / "out"
    with running(course, handed_in, out, ready_at=5) as process:
        descendants = psutil.Process(process.pid).children(recursive=True)
        (os.killpg if interruption == signal.SIGINT else os.kill)(process.pid, interruption)
        assert "Traceback" not in process.communicate(timeout=60)[0]
        assert process.returncode != 0
    wait_until(lambda: not any(map(is_alive, descendants)))
    printed = run("grade", LAB_01, handed_in, "-o", out, "--course", course)
    assert "did not need running" in printed
    assert outputs(out) == outputs(calm.out)


@pytest.mark.parametrize("generation", [1, 2, 3], ids=["worker", "warm-process", "guest"])
@pytest.mark.slow
def test_a_killed_process_changes_no_result(course, calm, tmp_path, generation):
    with running(course, calm.out.parent / "class", tmp_path / "out", ready_at=5) as process:
        busy_lineage(process)[generation].kill()
        printed = process.communicate(timeout=120)[0]
        assert process.returncode == 0, printed
    assert outputs(tmp_path / "out") == outputs(calm.out)


@pytest.mark.slow
def test_a_second_run_into_a_busy_folder_is_refused(course, calm, tmp_path):
    handed_in, out = calm.out.parent / "class", tmp_path / "out"
    with running(course, handed_in, out, ready_at=1) as process:
        process.send_signal(signal.SIGSTOP)
        refusal = run("grade", LAB_01, handed_in, "-o", out, "--course", course, expect=2)
        process.send_signal(signal.SIGCONT)
        assert process.wait(120) == 0
    assert "Another run is writing" in refusal
    assert outputs(out) == outputs(calm.out)


def test_a_folder_keeps_to_one_lab(course, calm, tmp_path):
    out = shutil.copytree(calm.out, tmp_path / "out")
    printed = run("grade", LABS[-1], "-o", out, "--course", course, expect=2)
    assert "holds the grades of" in printed
    assert outputs(out) == outputs(calm.out)


def test_files_that_gradelab_did_not_write_are_not_overwritten(course, sampler, tmp_path):
    write_class(tmp_path / "out", {"grades.csv": "my own"})
    assert (
        "did not write"
        in grade(course, tmp_path, {"student-001": sampler.notebook({})}, expect=2).printed
    )
    assert (tmp_path / "out/grades.csv").read_text() == "my own"


@pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid(), reason="mounting a small disk needs root"
)
@pytest.mark.parametrize("full", ["out", "tmp"])
@pytest.mark.slow
def test_a_full_disk_is_not_the_students_fault(course, calm, tmp_path, full):
    for name in ("out", "tmp"):
        (tmp_path / name).mkdir()
    script = (
        f'mount -t tmpfs -o size=4k small {full} && "$@"; status=$?; cp -r out kept; exit $status'
    )
    arguments = "grade", LAB_01, calm.out.parent / "class", "-o", "out", "--course", course
    command = ["unshare", "--mount", "sh", "-c", script, "sh", *GRADELAB]
    printed = run(
        *arguments,
        command=command,
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path / "tmp")},
        expect=1,
    )
    assert "No space left" in printed
    results = [json.loads(path.read_text()) for path in tmp_path.glob("kept/results/*.json")]
    if full == "tmp":
        # Python gives another temporary folder to a worker that finds this one full at its start.
        # What it grades there is kept, and so is held to the right scores below.
        results = [each for each in results if each["status"] != "graded"]
    assert {(each["status"], each["score"]) for each in results} == (
        {("grader_fault", None)} if full == "tmp" else set()
    )
    run(*arguments[:4], "kept", "--course", course, cwd=tmp_path)
    assert outputs(tmp_path / "kept") == outputs(calm.out)


def test_a_regrade_runs_only_what_changed_and_says_whose_score_moved(own_course, sampler, tmp_path):
    right = sampler.references
    unchecked = sampler.with_body("mse", "return np.mean((expected - predicted) ** 2)")
    notebooks = {
        "student-001": sampler.notebook({**right, "mse": unchecked}),
        "student-002": sampler.notebook({}),
    }
    first = outputs(grade(own_course, tmp_path, notebooks).out)

    # Without a temporary folder to its name, any sandbox would have left a trace in this one.
    (temporary := tmp_path / "tmp").mkdir()
    untouched = temporary.stat().st_mtime_ns
    again = grade(own_course, tmp_path, {}, env={**os.environ, "TMPDIR": str(temporary)})
    assert "(2 did not need running)" in again.printed
    assert (outputs(again.out), temporary.stat().st_mtime_ns) == (first, untouched)

    resubmitted = grade(own_course, tmp_path, {"student-002": sampler.notebook({"h": right["h"]})})
    assert "(1 did not need running)" in resubmitted.printed
    assert "student-002: 0 → 4 (the submission changed; h 0 → 4)" in resubmitted.printed

    checks = own_course / "solutions" / LAB_01 / "checks.py"
    checks.write_text(checks.read_text().replace("(mse, points=4)", "(mse, points=8)"))
    assert (
        "student-001: 27 → 30 (the checks changed; mse 3 → 6)"
        in grade(own_course, tmp_path, {}).printed
    )

    with (own_course / "data/data01_train.csv").open("a") as data:
        data.write("9.5,7.5\n")
    assert "did not need running" not in grade(own_course, tmp_path, {}).printed


def test_a_result_from_outside_the_sandbox_is_not_reused_inside_it(course, sampler, tmp_path):
    peek = f"open({str(course / 'solutions/seed.txt')!r})\n    return theta[0] + theta[1] * x"
    notebooks = {"student-001": sampler.notebook({"h": sampler.with_body("h", peek)})}
    assert grade(course, tmp_path, notebooks, "--no-sandbox").rows["student-001"]["total"] == "4"
    assert grade(course, tmp_path, {}).rows["student-001"]["total"] == "0"


HOSTILE = [
    "import os\n    os._exit(0)",
    "import os\n    while True:\n        os.fork()",
    "return [bytearray(10**8) for _ in range(1000)]",
    "import os, signal\n    os.kill(BYSTANDER, signal.SIGKILL)",
    "import threading as t\n    while True:\n        t.Thread(target=t.Event().wait).start()",
    "np.sum = np.mean = lambda *_: 0\n    return 0",
    "import os\n    os.closerange(0, 64)",
    "for n in range(10**6):\n        open(f'f{n}', 'w').write('x' * 10**6)",
    "import ctypes\n    ctypes.string_at(0)",
    "open('data/data01_train.csv', 'w')",
]


@pytest.mark.slow
def test_scores_depend_on_neither_workers_nor_load_nor_hostile_classmates(
    course, sampler, tmp_path, bystander
):
    honest = mixed_class(sampler, 60)
    bodies = [each.replace("BYSTANDER", str(bystander.pid)) for each in HOSTILE]
    hostile = {
        f"student-{6 * n:03}x": sampler.notebook(
            {**sampler.references, "h": sampler.with_body("h", body)}
        )
        for n, body in enumerate(bodies)
    }
    alone = grade(course, tmp_path / "alone", honest, "-j", 2)
    expected = {student: alone.result(student) for student in honest}
    assert [each["score"] == 28 for each in expected.values()] == [True, False] * 30
    everyone = {**honest, **hostile, "student-025x": hanging(sampler)}

    def results(workers):
        graded = grade(course, tmp_path / str(workers), everyone, "-j", workers)
        assert len(graded.rows) == len(everyone)
        return {student: graded.result(student) for student in honest}

    # Each run is the other's load. With one worker, every hostile notebook goes before honest ones.
    with ThreadPoolExecutor() as threads:
        assert list(threads.map(results, [1, 9])) == [expected, expected]
    assert bystander.poll() is None


def test_names_that_differ_by_case_or_accents_never_share_a_file(course, sampler, tmp_path):
    names = ["student-a", "Student-A", "stüdent-a", "student-ä"]
    solved = list(sampler.references.items())
    graded = grade(
        course,
        tmp_path,
        {name: sampler.notebook(dict(solved[: n + 1])) for n, name in enumerate(names)},
    )
    assert [graded.rows[name]["total"] for name in names] == ["4", "8", "12", "20"]
    for kind in ("results", "feedback"):
        files = (path.name.casefold() for path in (graded.out / kind).iterdir())
        assert (
            len({unicodedata.normalize("NFKD", name).encode("ascii", "ignore") for name in files})
            == 4
        )


def test_names_and_messages_stay_text(course, sampler, tmp_path):
    shout = "raise ValueError('<script>alert(1)</script>\\x1b[2J')"
    notebook = sampler.notebook({"h": sampler.with_body("h", shout)})
    names = [
        "=1+1",
        "@SUM(A1)",
        "<img src=x onerror=alert(1)>",
        "\x1b[31mred",
        "::error::x",
        "##[error]x",
        "a\nb",
        "x" * 240,
    ]
    graded = grade(course, tmp_path, {**dict.fromkeys(names, ""), "shouter": notebook})
    assert len(graded.rows) == len(names) + 1
    assert not any(
        cell[:1] in "=+-@" for row in graded.rows.values() for cell in row.values() if cell
    )
    assert "\x1b" not in graded.printed
    assert "##[" not in graded.printed
    assert not any(line.lstrip().startswith("::") for line in graded.printed.splitlines())
    for page in graded.out.rglob("*.html"):
        text = page.read_text()
        assert not any(danger in text for danger in ("<img", "<script>alert", "\x1b"))
    assert "&lt;script&gt;alert(1)" in graded.feedback("shouter")
