"""Answers written without sight of the checks, graded by the real command."""

from functools import cache

import pytest

from course.fresh_answers import RIGHT, WRONG
from support import grade

ANSWERS = {
    f"{kind}-{number:02}-{answer[1]}": answer
    for kind, answers in {"wrong": WRONG, "right": RIGHT}.items()
    for number, answer in enumerate(answers)
}


def students(kind):
    return [name for name in ANSWERS if name.startswith(kind)]


@pytest.fixture(scope="module")
def graded(course, sampler_of, tmp_path_factory):
    """Grades a lab's class once. Each student has one fresh answer, and the reference elsewhere."""

    @cache
    def of_lab(lab):
        sampler = sampler_of(lab)
        notebooks = {
            name: sampler.notebook({**sampler.references, question: code})
            for name, (its_lab, question, _, code, *_) in ANSWERS.items()
            if its_lab == lab
        }
        return grade(course, tmp_path_factory.mktemp(lab), notebooks, lab=lab)

    return of_lab


@pytest.mark.parametrize("student", students("wrong"))
def test_a_slip_costs_only_its_own_question_and_is_named(graded, student):
    lab, question, slip, _, mistake = ANSWERS[student]
    assert graded(lab).lost(student) == [question], slip
    assert graded(lab).questions(student)[question]["mistake"] == mistake, slip


@pytest.mark.parametrize("student", students("right"))
def test_an_unusual_right_answer_earns_everything(graded, student):
    lab, question, style, _ = ANSWERS[student]
    assert graded(lab).lost(student) == [], (style, graded(lab).questions(student)[question])
