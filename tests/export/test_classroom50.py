import json
import re
import shutil
import sys
from dataclasses import replace

import pytest

from export.platforms import (
    NOTEBOOK,
    POINTS,
    PROVISIONAL,
    broken_copy,
    checkout,
    clean_environment,
    files_in,
)
from gradelab.labcheck.storage import dumps, loads
from gradelab.publish.runtime.classroom50 import whole_number_factor
from support import LAB_01, run

pytestmark = pytest.mark.slow

RUNNER = {
    "CLASSROOM": "ml",
    "ASSIGNMENT": LAB_01,
    "ASSIGNMENT_TYPE": "individual",
    "OWNER": "student-017",
    "SUBMISSION_TAG": "submit/2027-01-02T10-00-00Z-ab12cd3",
    "COMMIT_URL": "https://example.test/commit",
    "RELEASE_URL": "https://example.test/release",
    "REVIEW_URL": "https://example.test/review",
}


@pytest.fixture(scope="module")
def bundle(exported, tmp_path_factory):
    """Unpacked outside the checkout. The first push installs into it."""
    folder = tmp_path_factory.mktemp("classroom50-runtime") / LAB_01
    return shutil.copytree(exported("classroom50") / "autograders" / LAB_01, folder)


@pytest.fixture
def repository(exported, work, tmp_path):
    def holding(kind):
        template = exported("classroom50") / "template"
        notebook = work.done_in(template / NOTEBOOK, kind)
        return checkout(template, tmp_path / "checkout", notebook, {"result.json": {"score": 99}})

    return holding


def push(command, folder, expect=0, **variables):
    environment = clean_environment(**RUNNER, **variables)
    return run(command=command, cwd=folder, env=environment, expect=expect)


@pytest.mark.parametrize("kind", PROVISIONAL)
def test_a_push_gives_a_valid_result(bundle, repository, work, kind):
    folder, scores = repository(kind), PROVISIONAL[kind]
    push([sys.executable, bundle / "autograder.py"], folder)

    # A whole number written as 7.0 is refused by the runner.
    result = json.loads((folder / "result.json").read_bytes(), parse_float=pytest.fail)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", result.pop("datetime"))
    assert result == {
        "schema": "classroom50/result/v1",
        "classroom": "ml",
        "assignment": LAB_01,
        "assignment_type": "individual",
        "owner": "student-017",
        "submission": RUNNER["SUBMISSION_TAG"],
        "commit": RUNNER["COMMIT_URL"],
        "release": RUNNER["RELEASE_URL"],
        "review": RUNNER["REVIEW_URL"],
        "score": sum(scores.values()),
        "max-score": 28,
        "tests": [
            {
                "test-name": name,
                "passed": scores[name] == most,
                "score": scores[name],
                "max-score": most,
            }
            for name, most in POINTS.items()
        ],
    }
    assert {type(test["passed"]) for test in result["tests"]} == {bool}
    body = (folder / "release-body.md").read_text(encoding="utf-8")
    assert body.startswith(f"## Provisional score: {sum(scores.values())} / 28\n")
    telling = {
        "right": ["| `mse` | 4 / 4 | passed |"],
        "partly-wrong": [work.named_mistake, "Fix `J` first"],
        "blank": ["| `h` | 0 / 4 | not attempted |"],
        "hanging": ["| `mse` | 0 / 4 | did not finish |"],
        "unreadable": ["truncated or damaged"],
    }
    assert [text for text in telling[kind] if text not in body] == []


def test_fractions_of_a_point_are_scaled_and_not_rounded(bundle, repository, tmp_path):
    copy = shutil.copytree(bundle, tmp_path / "bundle", ignore=shutil.ignore_patterns(".installed"))
    spec = loads((copy / "spec.json").read_text())
    spec.key.questions[-1] = replace(spec.key.questions[-1], points=1)
    (copy / "spec.json").write_text(dumps(spec))
    folder = repository("partly-wrong")
    push([sys.executable, "-I", copy / "grade.py"], folder)

    result = json.loads((folder / "result.json").read_bytes())
    assert result["tests"][-1] == {"test-name": "mse", "passed": False, "score": 3, "max-score": 4}
    assert (result["score"], result["max-score"]) == (51, 100)
    assert "times 4" in (folder / "release-body.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("points", "factor"), [(4, 1), (2, 2), (2.5, 8), (0.1, 40)])
def test_the_factor_is_the_least_that_serves(sampler, points, factor):
    key = sampler.source.public_key
    questions = [replace(key.questions[0], points=points)]
    assert whole_number_factor(replace(key, questions=questions)) == factor


def test_a_grader_fault_publishes_no_score(bundle, repository, tmp_path):
    folder = repository("right")
    printed = push(broken_copy(bundle, tmp_path / "broken"), folder, expect=1)
    assert "no fault of the submission" in printed
    assert not (folder / "result.json").exists()


def test_a_failed_install_is_an_error(exported, repository, tmp_path):
    bundle = shutil.copytree(exported("classroom50") / "autograders" / LAB_01, tmp_path / "bundle")
    (bundle / "requirements.txt").write_text("not a requirement\n")
    printed = push([sys.executable, bundle / "autograder.py"], repository("right"), expect=1)
    assert "could not be installed" in printed


def test_the_template_leaves_the_workflow_to_classroom50(exported):
    files = files_in(exported("classroom50") / "template")
    assert NOTEBOOK in files
    assert [name for name in files if name.startswith(".github")] == []
    assert b"provisional" in files["README.md"]
