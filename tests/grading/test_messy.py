"""Seeded messy notebooks: what passes its check in IPython never loses a point anywhere."""

import json
import os
import random
import re
import shutil
import sys
from pathlib import Path

import pytest

from course.test_otter import otter_run
from gradelab.publish.export.targets import export
from support import LAB_01, grade, run, write_class

pytestmark = pytest.mark.slow

SEED = os.environ.get("MESSY_SEED", "1")
CLASS_SIZE, PUSHED, BY_OTTER = 60, 6, 2

LEANING = {  # right answers that depend on the cells around them
    "h": ["at = [0, 1]", "def h(theta, x):\n    return theta[at[0]] + theta[at[1]] * x"],
    "J": [
        "def residuals(h, theta, x, y):\n    return h(theta, x) - y",
        "def J(h, theta, x, y):\n    return np.mean(residuals(h, theta, x, y) ** 2) / 2",
    ],
    "predict": [
        "unit = 100",
        "unit *= 100",
        "def predict(theta, population, line=h):\n    return line(theta, population / unit) * unit",
    ],
}
EXPERIMENTS = [
    *("J = J(h, np.zeros(2), x, y)", "for h in (0.1, 0.2): pass", "unit = 2", "residuals = y"),
    *(
        "del predict",
        "len = 3",
        "len = 3\ndel len",
        "x, m = np.arange(3), 3",
        "np = None\nimport numpy as np",
    ),
    *(
        "def turn(order):\n    order.reverse()\nturn(at)",
        "at.reverse()\nat.reverse()",
        "np.seterr(all='raise')",
    ),
    *("def J(h, theta, x, y):\n    return 0\nprint(J(", "undefined\nunit = 3", "unit = 5\nif:"),
    *(
        "def gradient(h, theta, x, y):\n    return theta",
        "import absent\nat = [1, 0]",
        "%time unit = 7",
    ),
    "import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass",
]


def code(source):
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def messy(sampler, rng):
    answers = {
        name: [rng.choice(sampler.mistakes[name])[1] if rng.random() < 0.1 else rng.choice(rights)]
        for name, rights in sampler.rights.items()
    }
    answers |= {name: cells for name, cells in LEANING.items() if rng.random() < 0.7}
    notebook, cells = sampler.notebook({}), []
    for cell in notebook["cells"]:
        about = cell["metadata"].get("gradelab", {})
        if about.get("role") == "answer":
            cells += map(code, answers[about["question"]])
        elif about.get("role") in ("import", "setup", "check"):  # pictures would only take time
            cells.append({key: value for key, value in cell.items() if key != "id"})
    for _ in range(rng.randint(2, 7)):
        origin, target = rng.randrange(len(cells)), rng.randint(2, len(cells))
        match rng.choice(["move", "repeat", "delete", "experiment", "experiment", "fix"]):
            case "move":
                cells.insert(target, cells.pop(origin))
            case "repeat":
                cells.insert(target, dict(cells[origin]))
            case "delete":
                del cells[max(origin, 2)]
            case "experiment":
                cells.insert(target, code(rng.choice(EXPERIMENTS)))
            case "fix":
                cells.insert(target, code(rng.choice(list(sampler.references.values()))))
    return {**notebook, "cells": cells, "nbformat_minor": 4}


def verdicts(path):
    cells = json.loads(path.read_bytes())["cells"]
    texts = [each["data"]["text/plain"] for cell in cells for each in cell.get("outputs", [])]
    return [found.groups() for text in texts if (found := re.match(r"(\S) (\w+): ", text))]


@pytest.fixture(scope="module")
def folder(built, sampler, tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("messy"), random.Random(SEED)
    notebooks = {f"student-{n:03}": messy(sampler, rng) for n in range(CLASS_SIZE)}
    paths = sorted(write_class(folder / "class", notebooks).iterdir())
    handout = shutil.copytree(built(LAB_01).handout, folder / "handout")
    script = Path(__file__).with_name("in_ipython.py")
    run(script, *paths, command=[sys.executable, "-P"], cwd=handout)
    return folder


@pytest.fixture(scope="module")
def graded(course, folder):
    return grade(course, folder, {})


def passed_there(folder, student):
    return {name for mark, name in verdicts(folder / "class" / f"{student}.ipynb") if mark == "✓"}


def test_what_passed_its_check_loses_no_point(folder, graded):
    marks = [mark for path in (folder / "class").iterdir() for mark, _ in verdicts(path)]
    assert 0.4 < marks.count("✓") / len(marks) < 0.9  # so the mess does break things
    lost = {name: passed_there(folder, name) & {*graded.lost(name)} for name in graded.rows}
    assert {name: questions for name, questions in lost.items() if questions} == {}
    assert sum(map(bool, map(graded.lost, graded.rows))) > CLASS_SIZE / 4


def test_a_push_scores_the_same_except_where_a_solution_was_lent(folder, graded, sampler):
    export("classroom50", sampler.source.lab, folder / "c50")
    command = [sys.executable, "-I", folder / "c50/autograders" / LAB_01 / "grade.py"]
    for student in list(graded.rows)[:PUSHED]:
        checkout = write_class(
            folder / student, {LAB_01: (folder / "class" / f"{student}.ipynb").read_bytes()}
        )
        run(command=command, cwd=checkout)
        ours = graded.questions(student)
        for test in json.loads((checkout / "result.json").read_bytes())["tests"]:
            question = ours[test["test-name"]]
            assert test["score"] == question["score"] or (
                question["helped"] and test["score"] < question["score"]
            ), (student, question)


def test_stock_otter_credits_every_passed_check_and_nothing_that_grade_does_not(
    folder, graded, built
):
    for student in list(graded.rows)[-BY_OTTER:]:
        results = otter_run(built(LAB_01), folder / "class" / f"{student}.ipynb")
        ours = graded.scores(student)
        for test in (each for each in results["tests"] if "score" in each):
            assert test["score"] <= ours[test["name"]], (student, test)
            if test["name"] in passed_there(folder, student):
                assert test["score"] == test["max_score"], (student, test)
