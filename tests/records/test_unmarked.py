"""Answers that wait for a person's mark."""

import pytest

from gradelab.classroom.intake.submission import Submission
from gradelab.grade.results import Result, Scale
from gradelab.labcheck.result import QuestionResult

QUESTIONS = [QuestionResult("cost", 4, 4, "passed"), QuestionResult("gradient", 0, 6, "unmarked")]


@pytest.mark.parametrize(
    ("scale", "mark", "score", "unmarked"),
    [
        (Scale(10), "", 4, ["gradient"]),
        (Scale(10), "a,gradient,2.5,Half of it", 6.5, []),
        (Scale(10, score_threshold=0.5), "", None, ["gradient"]),
        (Scale(10, score_threshold=0.5), "a,gradient,0,Off topic", 0, []),
    ],
)
def test_a_total_waits_for_its_marks(scale, mark, score, unmarked, classbook):
    book = classbook(scale, overrides=f"student,question,score,reason\n{mark}")
    book.enrol([submission := Submission("a")])
    result = Result("a", "lab", "graded", 10, scale.score(4), QUESTIONS)
    standing = book.standing(result, submission)
    assert (standing.score, standing.unmarked) == (score, unmarked)
