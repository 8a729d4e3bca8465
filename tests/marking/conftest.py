import pytest

from gradelab.grade.guide import Guide, QuestionGuide
from records.cheap import CheapLab


@pytest.fixture
def lab(tmp_path):
    lab = CheapLab(tmp_path)
    lab.guide = Guide({"gradient": QuestionGuide([], [], {"Right": 4, "Says why": 2})})
    return lab
