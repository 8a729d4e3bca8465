import json
import re
import shutil
import zipfile

import pytest

from export.platforms import NOTEBOOK, POINTS, SCORES, broken_copy, clean_environment
from gradelab.publish.leaks import leaks
from support import LAB_01, run, write_class

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def root(exported, tmp_path_factory):
    """/autograder, once the image is built."""
    root = tmp_path_factory.mktemp("autograder")
    with zipfile.ZipFile(exported("gradescope") / f"{LAB_01}-gradescope.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(mode)
    run(root / "source/setup.sh", command=["bash"], cwd=root.parent, env=clean_environment())
    return root


def submit(root, files, command=None, expect=0):
    for name in ("submission", "results"):
        shutil.rmtree(root / name, ignore_errors=True)
        (root / name).mkdir()
    write_class(root / "submission", files)
    command = command or [root / "run_autograder"]
    run(command=command, cwd=root, env={"PATH": "/usr/bin:/bin"}, expect=expect)
    results = root / "results/results.json"
    return json.loads(results.read_bytes()) if results.exists() else None


def scored(results):
    return {test["name"]: test["score"] for test in results["tests"] if "score" in test}


@pytest.mark.parametrize("kind", SCORES)
def test_a_submission_gets_its_final_score(root, work, sampler, kind):
    results = submit(root, {NOTEBOOK: work.done_in(sampler.notebook({}), kind)})

    assert results["score"] == sum(SCORES[kind].values())
    assert (results["output_format"], results["stdout_visibility"]) == ("text", "hidden")
    if kind == "unreadable":
        assert "truncated or damaged" in results["output"]
        return
    public, hidden = results["tests"][:6], results["tests"][6:]
    assert scored(results) == SCORES[kind]
    assert {test["name"]: test["max_score"] for test in hidden} == POINTS
    assert {(test["visibility"], "score" in test) for test in public} == {("visible", False)}
    assert {test["visibility"] for test in hidden} == {"after_published"}
    assert {test["output_format"] for test in results["tests"]} == {"text"}
    assert [test["status"] for test in hidden] == [
        "passed" if SCORES[kind][name] == most else "failed" for name, most in POINTS.items()
    ]
    assert (work.named_mistake in public[1]["output"]) == (kind == "partly-wrong")


def test_no_hidden_value_comes_back(root, work, sampler, private_key):
    """This answer is right on the public inputs, and quotes any other."""
    cases = private_key.question("predict").cases
    public = [case.probe.arguments[0].values for case in cases if case.public]
    body = (
        f"assert list(theta) in {public}, f'seen {{list(theta)}}'\n"
        "    return h(theta, population * 1e-4) * 1e4"
    )
    results = submit(root, {NOTEBOOK: sampler.notebook(work.but("predict", body))})

    assert scored(results) == {**POINTS, "predict": 0}
    assert results["tests"][4]["status"] == "passed"
    assert not re.search(r"seen \[", json.dumps(results))
    assert leaks({"results.json": json.dumps(results)}, sampler.source, private_key) == []


def test_student_code_can_neither_read_the_key_nor_fill_the_container(root, work, sampler):
    answers = {
        **work.but("mse", "kept = np.ones(450 * 2**17)\n    return 0"),
        "predict": sampler.with_body("predict", f"open({str(root / 'source/spec.json')!r})"),
    }
    results = submit(root, {NOTEBOOK: sampler.notebook(answers)})

    assert scored(results) == {**POINTS, "predict": 0, "mse": 0}
    assert re.search("PermissionError|FileNotFoundError", results["tests"][4]["output"])
    assert "memory" in results["tests"][5]["output"]


def test_an_empty_upload_is_explained(root):
    results = submit(root, {})
    assert results["score"] == 0
    assert "holds no files" in results["output"]


def test_a_grader_fault_writes_no_score(root, sampler, tmp_path):
    command = broken_copy(root / "source", tmp_path / "broken")
    assert submit(root, {NOTEBOOK: sampler.notebook({})}, command, expect=1) is None
