import shutil

import pytest

from gradelab.authoring.course import Course
from gradelab.authoring.source import LabSource
from gradelab.verify.sample import Sampler
from support import REPOSITORY, copy_course

NETWORK = "07-two-layer-network"


def bare_course(folder):
    for lab in Course(copy_course(folder)).labs():
        shutil.rmtree(lab.folder)
    return folder


@pytest.fixture
def empty_course(tmp_path):
    return bare_course(tmp_path / "course")


@pytest.fixture(scope="session")
def network(tmp_path_factory):
    """The sampler of the guide's lab that has every kind of question."""
    course = bare_course(tmp_path_factory.mktemp("network"))
    shutil.copytree(REPOSITORY / "docs/examples" / NETWORK, course / "solutions" / NETWORK)
    return Sampler(LabSource(Course(course).lab(NETWORK)))
