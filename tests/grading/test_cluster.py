"""`--scheduler`, on a real Dask scheduler and workers on loopback."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack

import psutil
import pytest

from grading.classes import hanging, mixed_class, outputs
from grading.processes import wait_until
from support import BIN, GRADELAB, LAB_01, REPOSITORY, grade, run

pytestmark = pytest.mark.slow


class Cluster:
    def __init__(self, stack, folder):
        self._stack, self._folder, self._count = stack, folder, 0
        file = folder / "scheduler.json"
        self._start("scheduler", "--port", 0, "--scheduler-file", file)
        self.address = json.loads(wait_until(lambda: file.exists() and file.read_text()))["address"]

    def _start(self, *arguments, **environment):
        self._count += 1
        log = self._folder / f"{self._count}.log"
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        process = subprocess.Popen(
            [BIN / "dask", *map(str, arguments), *local],
            cwd=self._folder,
            stderr=self._stack.enter_context(log.open("w")),
            env={**os.environ, "TMPDIR": str(self._folder), **environment},
        )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return psutil.Process(process.pid), log

    def add_worker(self, **environment):
        worker, log = self._start(
            "worker", self.address, "--nthreads", 1, "--no-nanny", **environment
        )
        wait_until(lambda: "Registered to" in log.read_text())
        return worker


@pytest.fixture
def cluster(tmp_path):
    (tmp_path / "cluster").mkdir()
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path / "cluster")


def test_results_equal_a_local_runs_though_a_worker_is_killed(course, sampler, cluster, tmp_path):
    peek = sampler.with_body("h", f"return open({str(course / 'solutions/seed.txt')!r})")
    notebooks = {
        **mixed_class(sampler, 60),
        "endless": hanging(sampler),
        "a-peeker": sampler.notebook({"h": peek}),
    }
    local = grade(course, tmp_path, notebooks)
    assert "PermissionError" in local.feedback("a-peeker")
    workers, out = [cluster.add_worker(), cluster.add_worker()], tmp_path / "remote"
    arguments = (
        "grade",
        LAB_01,
        tmp_path / "class",
        "-o",
        out,
        "--course",
        course,
        "--scheduler",
        cluster.address,
    )
    with subprocess.Popen(
        [*GRADELAB, *map(str, arguments)], stdout=subprocess.PIPE, text=True
    ) as process:
        wait_until(
            lambda: (
                len(list(out.glob("results/*.json"))) >= 10
                and all(each.children() for each in workers)
            )
        )
        assert process.poll() is None
        workers[0].kill()
        assert "graded 62 of 62" in process.communicate(timeout=300)[0]
    assert process.returncode == 0
    assert outputs(out) == outputs(local.out)
    wait_until(lambda: not workers[1].children())


def test_a_worker_with_another_version_is_refused(course, sampler, cluster, tmp_path):
    engine = shutil.copytree(REPOSITORY / "autograder/gradelab", tmp_path / "other/gradelab")
    (engine / "grade/added.py").write_text("")
    cluster.add_worker(PYTHONPATH=str(engine.parent))
    refused = grade(
        course,
        tmp_path,
        {"student-001": sampler.notebook({})},
        "--scheduler",
        cluster.address,
        expect=2,
    )
    assert "Install the same versions" in refused.printed
    assert not list(refused.out.glob("results/*"))


def test_an_address_that_is_no_scheduler_is_explained(course, sampler, tmp_path):
    handed_in = tmp_path / "student-001.ipynb"
    handed_in.write_text(json.dumps(sampler.notebook({})))
    arguments = "grade", LAB_01, handed_in, "-o", tmp_path / "out", "--course", course
    assert "dask scheduler" in run(*arguments, "--scheduler", "nonsense://127.0.0.1", expect=2)
