import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

from gradelab.authoring.course import Course
from gradelab.authoring.source import LabSource
from gradelab.verify.sample import Sampler
from support import LAB_01, ORIGINALS, REPOSITORY, copy_course, run

# For the hundreds of processes that tests start: no compiling afresh, and no spinning threads.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["OPENBLAS_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """A copy of the course, so that no test writes into the checkout. Do not change it."""
    return copy_course(tmp_path_factory.mktemp("course"))


@pytest.fixture
def own_course(tmp_path):
    """A copy with lab 01 only, for a test to change."""
    folder = copy_course(tmp_path / "course")
    for lab in Course(folder).labs()[1:]:
        shutil.rmtree(lab.folder)
    return folder


@pytest.fixture(scope="session")
def course_with_originals(tmp_path_factory):
    if not ORIGINALS.is_dir():
        pytest.skip("the original data sets carry no licence, and are not beside this checkout")
    folder = copy_course(tmp_path_factory.mktemp("originals"))
    run("data", "fetch", "--from", ORIGINALS, "--course", folder)
    return folder


@pytest.fixture(scope="session")
def sampler_of(course):
    """Makes the sample answers and notebooks of a lab, once."""
    made = {}

    def sampler(lab):
        if lab not in made:
            made[lab] = Sampler(LabSource(Course(course).lab(lab)))
        return made[lab]

    return sampler


@pytest.fixture(scope="session")
def sampler(sampler_of):
    return sampler_of(LAB_01)


@pytest.fixture(scope="session")
def built(course):
    """Builds a lab in `course`, once, and gives its LabFolder."""
    from gradelab.publish.build import build

    done = set()

    def folder(lab):
        found = Course(course).lab(lab)
        if lab not in done:
            build(found)
            done.add(lab)
        return found

    return folder


@pytest.fixture
def bystander():
    """The only process that a test may aim a signal at."""
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        process.kill()


def pytest_report_header():
    return (
        f"original data: {'present' if ORIGINALS.is_dir() else 'absent'} beside {REPOSITORY.name}"
    )
