import base64
import json
import os
import re
import shutil
from dataclasses import dataclass

import pytest
import yaml

from export.platforms import NOTEBOOK, PROVISIONAL, broken_copy, checkout, clean_environment
from support import REPOSITORY, run

pytestmark = pytest.mark.slow

WORKFLOW = ".github/workflows/grade.yml"
TOKEN = "mock-token-of-the-job"
# Names that a student may give to files of their own.
SHADOWS = dict.fromkeys(
    ["numpy.py", "json.py", "random.py", "pip.py", "gradelab/__init__.py", "uv.toml"],
    "raise SystemExit('shadowed')\n",
)


@dataclass
class Job:
    log: str
    summary: str
    outputs: dict

    @property
    def commands(self):
        """The lines that the runner would obey."""
        lines = self.log.split("\n")
        return [line for line in lines if line.lstrip().startswith("::") or "##[" in line]


@pytest.fixture(scope="module")
def template(exported):
    return exported("github-actions") / "template"


@pytest.fixture(scope="module")
def workflow(template):
    return yaml.safe_load((template / WORKFLOW).read_text())


@pytest.fixture(scope="module")
def runner_temp(tmp_path_factory):
    """Shared, as the cache would be. The first push installs into it."""
    return tmp_path_factory.mktemp("runner-temp")


@pytest.fixture
def push(template, workflow, runner_temp, tmp_path):
    def job(notebook, commands=None, expect=0):
        folder = checkout(template, tmp_path / "checkout", notebook, SHADOWS)
        summary, output = tmp_path / "summary", tmp_path / "output"
        output.touch()
        environment = clean_environment(
            RUNNER_TEMP=runner_temp,
            GITHUB_STEP_SUMMARY=summary,
            GITHUB_OUTPUT=output,
            ACTIONS_RUNTIME_TOKEN=TOKEN,
        )
        steps = workflow["jobs"]["grade"]["steps"]
        commands = commands or [["bash", "-ec", step["run"]] for step in steps if "run" in step]
        log = [run(command=each, cwd=folder, env=environment, expect=expect) for each in commands]
        outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
        return Job("".join(log), summary.read_text(encoding="utf-8"), outputs)

    return job


def reports(workflow, job):
    """What the reporter's step finds in its environment."""
    step = workflow["jobs"]["grade"]["steps"][-1]
    found = []
    for runner in step["with"]["runners"].split(","):
        expression = step["env"][f"{runner.upper()}_RESULTS"]
        output = re.fullmatch(r"\$\{\{ steps\.grade\.outputs\.(\S+) }}", expression)[1]
        found.append(json.loads(base64.b64decode(job.outputs[output])))
    return found


@pytest.mark.parametrize("kind", PROVISIONAL)
def test_a_push_is_reported(push, template, workflow, work, kind):
    job, total = push(work.done_in(template / NOTEBOOK, kind)), sum(PROVISIONAL[kind].values())

    found = reports(workflow, job)
    in_annotation = sum(test["score"] for each in found for test in each["tests"])
    in_table = sum(
        each["max_score"] / len(each["tests"])
        for each in found
        for test in each["tests"]
        if test["status"] == "pass"
    )
    assert (in_annotation, in_table) == (total, total)
    assert sum(each["max_score"] for each in found) == 28
    assert {each["version"] for each in found} == {1}
    assert all(each["status"] == "pass" for each in found) == (kind == "right")
    assert job.summary.startswith(f"## Provisional score: {total} / 28\n")

    notice, *others = job.commands
    assert notice.startswith(f"::notice title=Provisional score%3A {total} / 28::")
    levels = {
        "right": [],
        "partly-wrong": ["::error", "::warning", "::error"],
        "blank": ["::warning"] * 6,
        "hanging": ["::error"],
        "unreadable": ["::error"],
    }
    assert [line.split()[0] for line in others] == levels[kind]
    if kind == "partly-wrong":
        assert f"::{work.named_mistake}.%0A" in others[0]
        assert f"| `J` | 0 / 4 | not right yet | {work.named_mistake} |" in job.summary


def test_student_text_stays_text(push, template, work):
    text = "one\n::add-mask::x\r::warning::x\n  ::set-output name=a::x ##[error]x\n```\n# big"
    answers = work.but("mse", f"print({text!r}); raise ValueError({text!r})")
    job = push(work.with_answers(template / NOTEBOOK, answers))

    assert "add-mask" in job.log
    assert [line.split()[0] for line in job.commands] == ["::notice", "::error"]
    assert "::x" not in "".join(job.commands)
    assert "# big" in job.summary
    assert "# big" not in re.sub(r"(?ms)^(`{3,})text$.*?^ {0,3}\1`*$", "", job.summary)


def test_student_code_reaches_neither_the_jobs_files_nor_its_token(push, template, work, tmp_path):
    answers = {
        **work.but("mse", "import os; raise ValueError(os.environ.get('ACTIONS_RUNTIME_TOKEN'))"),
        "predict": work.sampler.with_body(
            "predict", f"open({str(tmp_path / 'output')!r}, 'a').write('forged=1\\n')"
        ),
    }
    job = push(work.with_answers(template / NOTEBOOK, answers))

    assert "PermissionError" in job.summary or "FileNotFoundError" in job.summary
    assert "ValueError: None" in job.summary
    assert "forged" not in job.outputs
    assert TOKEN not in job.log + job.summary


def test_a_grader_fault_reports_no_points(push, template, work, tmp_path):
    command = broken_copy(template / ".github/grader", tmp_path / "broken")
    job = push(work.done_in(template / NOTEBOOK, "right"), [command], expect=1)
    assert job.outputs == {}
    assert job.summary.startswith("## No score\n")
    assert "no fault of the submission" in job.summary


def test_the_workflow_asks_for_little(workflow):
    job = workflow["jobs"]["grade"]
    assert workflow["permissions"] == {"contents": "read"}
    assert job["runs-on"] == "ubuntu-24.04"
    assert job["steps"][0]["with"] == {"persist-credentials": False}
    caches = [step["with"]["path"] for step in job["steps"] if "cache/" in step.get("uses", "")]
    assert caches == ["${{ runner.temp }}/grader"] * 2


def test_the_workflow_passes_actionlint(template):
    program = shutil.which("actionlint", path=f"{REPOSITORY}/.tools/bin:{os.environ['PATH']}")
    if not program:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("actionlint is not installed: run .ci/install-actionlint")
    assert run(template / WORKFLOW, command=[program]) == ""
