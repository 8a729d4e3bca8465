"""Answers that are nearly right: `verify` asks for cases to catch them, and the labs have some."""

import re
from functools import cache

import pytest

from gradelab.authoring import edit
from gradelab.authoring.course import Course
from gradelab.authoring.scaffold import start_lab
from gradelab.authoring.source import LabSource
from gradelab.labcheck.assessment import assess_here
from gradelab.verify.proof import prove

SEEDS = 8
LESSON = '''# %% [markdown]
# # One question

# %%
import numpy as np


# %%
def f({parameters}):
    """What is graded."""
    ### BEGIN SOLUTION
    {body}
    ### END SOLUTION
'''
CHECKS = "from gradelab.authoring import Lab\n\nlab = Lab()\nq = lab.question(f, points=4)\n"


@pytest.fixture
def problems(own_course):
    """What `verify` says of a lab with one question, but for its lack of other right answers."""

    def of(parameters, body, *checks):
        folder = own_course / "solutions/06-one"
        folder.mkdir(exist_ok=True)
        body = body.replace("\n", "\n    ")
        (folder / "lesson.py").write_text(LESSON.format(parameters=parameters, body=body))
        (folder / "checks.py").write_text(CHECKS + "\n".join(checks))
        found = prove(LabSource(Course(own_course).lab("06"))).problems
        assert all(re.search(r"checks\.py, line \d+: ", each) for each in found)
        return "\n".join(each for each in found if "right answers written" not in each)

    return of


def case(example, draw):
    return f"q.case('main', example=({example},), draw=lambda rng: ({draw},))"


def edge(draw, long=False):
    return f"q.edge({draw!r}, draw=lambda rng: ({draw},), long={long})"


def test_an_open_ended_loop_needs_a_case_of_over_1000_passes(problems):
    lab = "x", "while x > 1:\n    x = x - 1\nreturn x", case("3.123", "rng.uniform(2, 9)")
    assert "leaves `while x > 1` after 20 passes earns full marks" in problems(*lab)
    assert "after 1000 passes" in problems(*lab, edge("rng.uniform(30, 40)"))
    assert "leaves" not in problems(*lab, edge("rng.uniform(1040, 1050)", long=True))
    assert "leaves" not in problems(*lab, "q.excuse('long loops', 'x is below 10.')")


@pytest.mark.parametrize(
    "body",
    [
        "for _ in range(n):\n    x = x * 1.1\nreturn x",
        "while n > 0:\n    x, n = x * 1.1, n - 1\nreturn x",
        "return [x * k for k in range(n)]",
    ],
)
def test_a_counted_loop_needs_a_case_of_over_10_passes(problems, body):
    lab = "x, n", body, case("1.5, 3", "rng.number(), 5")
    assert "after 10 passes earns full marks" in problems(*lab)
    assert "leaves" not in problems(*lab, edge("rng.number(), 12"))


def test_inputs_need_negative_numbers_unless_excused(problems):
    lab = "x", "return x / 7", case("[1, 2]", "rng.vector(3, 1, 9)")
    assert 'q.excuse("negative x", "the reason")' in problems(*lab)
    assert problems(*lab, edge("rng.vector(3, -9, -1)")) == ""
    assert problems(*lab, "q.excuse('negative x', 'Lengths are positive.')") == ""
    assert "line 6: f has no 'negative y' to excuse. Choose from 'negative x'" in problems(
        *lab, "q.excuse('negative y', 'A slip.')"
    )


@pytest.mark.parametrize(
    ("parameter", "body", "example", "draw"),
    [
        ("x", "return np.log(x)", "[2, 3]", "rng.vector(3, 1, 9)"),
        ("x", "return x * x", "[2, 3]", "rng.vector(3, 1, 9)"),
        ("p", "return p / 7", "[0.2, 0.3]", "rng.vector(3, 0, 1)"),
        ("count", "return count / 7", "2", "rng.randint(3, 10**6)"),
        ("learning_rate", "return learning_rate / 7", "2.0", "rng.uniform(1, 9)"),
    ],
)
def test_negative_numbers_are_not_asked_for_where_they_make_no_sense(
    problems, parameter, body, example, draw
):
    assert "abs(" not in problems(parameter, body, case(example, draw))


def test_a_rounded_result_must_lose_points(problems):
    lab = "x", "return x / 7", case("[1, -2]", "rng.vector(3, 1e5, 1e6)")
    assert "rounds its result to 2 decimals earns full marks" in problems(*lab)
    assert "rounds" not in problems(*lab, "q.excuse('rounding', 'Cents are enough.')")
    assert "rounds" not in problems("x", "return np.sign(x)", case("[1, -2]", "rng.vector(30)"))


def test_what_only_the_hidden_cases_catch_is_reported(problems):
    # The first number that a generator gives tells the public draw from the hidden ones.
    first = "__import__('random').Random('public/06-one/f/main').random()"
    draw = f"[5, 6] if rng.random() == {first} else [-1 - rng.random(), 2 + rng.random()]"
    found = problems("x", "return np.minimum(x, 3) + np.maximum(x, 0)", case("[4, 7]", draw))
    unfair = "passes the public cases and fails the hidden ones"
    assert f"takes `abs(x)` {unfair}" in found
    assert re.search(rf"a mutant of f {unfair}: .*maximum\(x, 1\)", found)


def test_a_module_that_answers_in_place_is_a_giveaway(own_course):
    (folder := own_course / "solutions/06-one").mkdir()
    lesson = LESSON.format(parameters="x", body="x /= 7\n    return x")
    (folder / "lesson.py").write_text(lesson.replace("import numpy", "import helpers, numpy"))
    (folder / "helpers.py").write_text("def shrink(numbers):\n    numbers /= 7\n")
    checks = CHECKS.replace("points=4", "points=4, use=lambda f, x: [f(x), x][1]")
    (folder / "checks.py").write_text(checks + case("[1, -2]", "rng.vector(3)"))
    found = prove(LabSource(Course(own_course).lab("06"))).problems
    assert any("helpers.py gives away f: its `shrink`" in each for each in found)


def test_the_starter_lab_verifies_under_any_seed(own_course):
    start_lab(Course(own_course), "06-spread")
    assert prove(LabSource(Course(own_course).lab("06")), seeds=SEEDS).problems == []


def by_statistics(old):
    return old, "__import__('statistics').mean"


# The lab, the question, and pairs of old and new text in its reference.
WRONG = [
    ("01", "h", "* x", "* abs(x)"),
    ("01", "J", "return ", "return round(", "(y))", "(y)), 6)"),
    ("01", "mse", "return ", "return round(", "** 2)", "** 2), 3)"),
    ("01", "mse", *by_statistics("np.mean")),
    ("01", "gradient", *by_statistics("np.mean")),
    ("01", "gradient_descent", "if not", "if len(log) > 20 or not"),
    ("01", "gradient_descent", "if not", "if len(log) > 1000 or not"),
    ("02", "GDMx", "if not", "if len(log) > 1000 or not"),
    ("02", "best_alpha", "None, np.inf", "alphas[0], 1e10"),
    ("02", "best_alpha", "None, np.inf", "alphas[0], 1e100"),
    ("02", "best_alpha", "range(steps)", "range(min(steps, 100))"),
    ("04", "descend", "range(steps)", "range(min(steps, 100))"),
    ("04", "MAE", *by_statistics("np.mean")),
    ("04", "sgd", "in order", "in order[:100]"),
    ("05", "sigmoid", "np.exp(-z)", "np.e ** -z"),
    ("05", "train_perceptron", "range(epochs)", "range(min(epochs, 100))"),
]
RIGHT = [
    ("01", "gradient_descent", "if not", "if len(log) > 10_000 or not"),
    ("02", "GDMx", "if not", "if len(log) > 10_000 or not"),
    ("03", "standardize", "np.ptp(X, axis=0) > 0", "X.std(axis=0) != 0"),
]


@pytest.fixture(scope="module")
def verdicts(course):
    """Whether a changed reference passes: on the public cases, and under many hidden seeds."""

    @cache
    def loaded(lab):
        source = LabSource(Course(course).lab(lab))
        return source, [source.public_key, *(source.key(f"seed {n}") for n in range(SEEDS))]

    def of(lab, question, *texts):
        source, keys = loaded(lab)
        namespace = source.with_answer(source.code(question, edit(*texts)))
        return {assess_here(key, namespace).alone(question).result.works for key in keys}

    return of


@pytest.mark.parametrize("answer", WRONG, ids=" ".join)
def test_a_nearly_right_answer_fails_in_public_and_under_every_seed(verdicts, answer):
    assert verdicts(*answer) == {False}


@pytest.mark.parametrize("answer", RIGHT, ids=" ".join)
def test_what_a_stub_allows_passes_in_public_and_under_every_seed(verdicts, answer):
    assert verdicts(*answer) == {True}
