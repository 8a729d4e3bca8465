"""Stock `otter run`, with the built zip, scores as `gradelab grade` does."""

import json
import random

import pytest

from gradelab.authoring.course import Course
from gradelab.publish.build import build
from support import BIN, LAB_01, LABS, grade, run

pytestmark = pytest.mark.slow


def otter_run(lab, notebook):
    out = notebook.parent.parent / f"otter-{notebook.stem}"
    out.mkdir()
    run(
        "run",
        "-a",
        lab.dist / "autograder.zip",
        "-o",
        out,
        notebook,
        command=[BIN / "otter"],
        cwd=out,
    )
    return json.loads((out / "results.json").read_text())


@pytest.mark.parametrize("lab", LABS[::2])
def test_scores_agree_on_every_question(course, built, sampler_of, lab, tmp_path):
    sampler, rng = sampler_of(lab), random.Random(lab)
    mixed = sampler.right_in_style(1)
    *names, last = mixed
    mixed.update({name: rng.choice(sampler.mistakes[name])[1] for name in names[::2]})
    del mixed[last]
    classes = {"mixed": mixed}
    if lab == LAB_01:
        nearly = {
            "mse": dict(sampler.mistakes["mse"])["lengths-not-checked"],
            "h": sampler.mistakes["h"][0][1],
        }
        classes |= {
            "blank": {},
            "nearly": {**sampler.references, **nearly},
        }
    graded = grade(
        course, tmp_path, {name: sampler.notebook(each) for name, each in classes.items()}, lab=lab
    )
    for student in classes:
        # Otter has no solution to lend, so what builds on a wrong function waits for it.
        ours = graded.questions(student)
        results = otter_run(built(lab), tmp_path / "class" / f"{student}.ipynb")
        theirs = {test["name"]: test for test in results["tests"] if "score" in test}
        assert theirs.keys() == ours.keys()
        for name, test in theirs.items():
            if test["score"] != ours[name]["score"]:
                assert ours[name]["helped"] and "first, then check this again" in test["output"]
    assert 0 < graded.result("mixed")["score"] < graded.result("mixed")["max_score"]


@pytest.mark.parametrize(("threshold", "score"), [(None, 50 / 7), (0.1, 50), (0.5, 0)])
def test_otter_config_is_honoured_as_otter_does(own_course, sampler, tmp_path, threshold, score):
    config = {"seed": 7, "points_possible": 50, "score_threshold": threshold, "show_hidden": False}
    (own_course / "otter_config.json").write_text(json.dumps(config))
    # Right only if the random generator was seeded with 7 before the cell.
    seeded = "lucky = np.random.randint(10**6)\n" + sampler.references["h"] + " + (lucky != 585903)"
    answers = {"h": seeded, "mse": dict(sampler.mistakes["mse"])["a-stray-half"]}
    graded = grade(own_course, tmp_path, {"student-001": sampler.notebook(answers)})
    assert (graded.result("student-001")["score"], graded.rows["student-001"]["max_score"]) == (
        pytest.approx(score),
        "50",
    )
    feedback = graded.feedback("student-001")
    assert "A stray half" in feedback
    assert " / 50" not in feedback
    assert " / 4" not in feedback
    if threshold == 0.1:
        build(lab := Course(own_course).lab(LAB_01))
        assert otter_run(lab, tmp_path / "class/student-001.ipynb")["score"] == pytest.approx(score)
