"""Each shipped lab: proven sound, and graded as its checks promise."""

import pytest

from support import LABS, grade, run

# Some way to make each of these gives a hang, None, zeros or one number, which proves no slip.
BLAND = {
    *("previous-cost-never-updated", "stops-on-a-small-cost", "one-step-too-few"),
    *("only-one-step-counts", "record-starts-too-low", "same-point-measured-twice"),
    "species-name-does-not-match",
}


def test_the_course_has_its_questions_and_mistakes(sampler_of):
    keys = [sampler_of(lab).source.public_key for lab in LABS]
    assert [len(key.questions) for key in keys] == [6, 7, 6, 8, 11]
    assert (
        len({mistake for key in keys for each in key.questions for mistake in each.mistakes}) >= 120
    )


@pytest.mark.slow
def test_every_lab_verifies_under_several_seeds(course):
    assert run("verify", "--seeds", 2, "--course", course).count("✓") == len(LABS)


@pytest.mark.slow
def test_the_labs_with_stand_ins_verify_on_the_original_data(course_with_originals):
    assert run("verify", "01", "02", "03", "--course", course_with_originals).count("✓") == 3


@pytest.mark.parametrize("lab", LABS)
def test_each_mistake_costs_its_own_question_and_each_right_style_nothing(
    course, sampler_of, lab, tmp_path
):
    sampler, notebooks, expected = sampler_of(lab), {}, {}
    for name in sampler.references:
        for mistake, code in [
            *sampler.mistakes[name],
            *((None, code) for code in sampler.rights[name]),
        ]:
            student = f"student-{len(notebooks):03}"
            answers = {**sampler.references, name: code}
            cells = [
                cell for cell in sampler.notebook(answers)["cells"] if cell["cell_type"] == "code"
            ]
            notebooks[student], expected[student] = (
                {"cells": cells},
                {name: mistake} if mistake else {},
            )
    styles = {f"style-{n}": sampler.notebook(sampler.right_in_style(n)) for n in range(6)}
    graded = grade(
        course, tmp_path, {**notebooks, **styles, "blank": sampler.notebook({})}, lab=lab
    )
    found = {
        student: {name: graded.questions(student)[name]["mistake"] for name in graded.lost(student)}
        for student in notebooks
    }
    for student, lost in expected.items():
        if BLAND.intersection(lost.values()) and found[student] != lost:
            (name,) = lost
            assert found[student] in ({name: None}, {name: "returns-nothing"})
        else:
            assert found[student] == lost
    assert [graded.lost(student) for student in styles] == [[]] * len(styles)
    assert {(each["score"], each["status"]) for each in graded.questions("blank").values()} == {
        (0, "not_attempted")
    }
