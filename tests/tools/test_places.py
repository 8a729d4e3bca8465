"""Feedback points at the student's own line, and says nothing that is false."""

import json
import random
import re
from dataclasses import replace

import numpy as np
import pytest

from gradelab.labcheck.assessment import assess_here
from gradelab.labcheck.probes import observe
from gradelab.labcheck.values import to_value
from gradelab.labcheck.wording import as_html, as_text
from support import LABS, ORIGINALS


@pytest.fixture(scope="module")
def told(sampler_of):
    def result(lab, name, code, declared=True):
        source = sampler_of(LABS[lab]).source
        key = source.public_key
        if not declared:
            questions = [
                replace(
                    each, mistakes={}, cases=[replace(case, mistakes={}) for case in each.cases]
                )
                for each in key.questions
            ]
            key = replace(key, questions=questions)
        return assess_here(key, source.with_answer(code)).explained(name)

    return result


def cost(*lines):
    return "\n    ".join(["def J(h, theta, x, y):", '"""The cost."""', *lines])


def test_an_error_in_a_comprehension_is_placed_in_its_function(told):
    result = told(0, "J", cost("return sum([each.absent for each in list(e for e in y)])"))
    assert [(each.kind, each.function) for each in result.marks][:1] == [("raises", "J")]


MEAN = "return np.mean(r**2) / 2"
SLIPS = {
    "operator": (cost("r = h(theta, x) + y", MEAN), ["+"]),
    "name": (cost("r = h(theta, x) - x", MEAN), ["x"]),
    "number": (cost("r = h(theta, x) - y", "return np.mean(r**3) / 2"), ["3"]),
    "index": (cost("r = h(theta, x) - y[0]", MEAN), ["y[0]"]),
    "extra": (cost("r = np.sort(h(theta, x)) - y", MEAN), ["np.sort(h(theta, x))"]),
    "factor": (cost("r = h(theta, x) - y", "return r @ r / len(r)"), None),
    "indent": (
        cost(
            "t = 0",
            "for a, b in zip(x, y):",
            "    t += (h(theta, a) - b) ** 2",
            "    return t / 2 / len(x)",
        ),
        ["return t / 2 / len(x)"],
    ),
}


@pytest.mark.parametrize("kind", SLIPS)
def test_each_kind_of_slip_is_underlined_with_no_help_from_the_author(told, kind):
    code, underlined = SLIPS[kind]
    result = told(0, "J", code, declared=False)
    assert (result.score, result.marks[0].kind) == (0, kind)
    assert result.place in map(str.strip, code.split("\n"))
    assert underlined in (None, [each.line[each.start : each.end] for each in result.marks[:1]])
    assert told(0, "J", code, declared=False) == result


def test_two_slips_an_axis_and_a_slip_in_a_helper_are_found(told):
    two = told(0, "J", cost("r = h(theta, x) + y", "return np.mean(r**2) / 3"), declared=False)
    assert sorted(each.line[each.start : each.end] for each in two.marks) == ["+", "3"]
    axis = told(2, "scale_by_max", "def scale_by_max(X):\n    return X / X.max()", declared=False)
    assert axis.marks[0].kind == "axis"
    helper = told(
        0, "J", "def miss(a, b):\n    return a * b\n" + cost("r = miss(h(theta, x), y)", MEAN)
    )
    assert "here in `miss` would put this case right" in as_text(helper)
    assert "return a * b\n               ^\n" in as_text(helper)
    assert re.search(r"return a <u[^>]*>\*</u> b", as_html(helper))
    assert "a - b" not in as_text(helper)


@pytest.mark.parametrize(
    ("lab", "name", "code", "says"),
    [
        (
            2,
            "min_max",
            "def min_max(X):\n    return (X - X.mean(0)) / X.std(0)",
            "what `standardize` should return",
        ),
        (
            0,
            "gradient",
            "def gradient(f, t, x, y):\n    r = [b - f(t, a) for a, b in zip(x, y)]\n"
            "    return [sum(r), np.dot(r, x)] if len(x) else None",
            r"No averaging, and with it: Sign reversed|small change",
        ),
        (
            3,
            "descend",
            "def descend(df, x, lr, steps):\n    return [x * 0.7**n for n in range(steps + 1)]",
            "never uses its parameter `lr`",
        ),
        (
            1,
            "JMx",
            "def JMx(t, X, y):\n    return (X - t - y).sum()",
            r"`X` is \(3, 2\), `t` is \(2,\), `y` is \(3,\)(.|\n)*line of `JMx`",
        ),
    ],
)
def test_what_else_can_be_proven_is_said(told, lab, name, code, says):
    assert re.search(says, as_text(told(lab, name, code)))


def test_two_known_mistakes_at_once_are_both_named(told):
    code = (
        "def perceptron_gradients(X, y, p):\n    e = (p - y) * p * (1 - p)\n"
        "    return 2 * X.T @ e, 2 * e.sum()"
    )
    assert told(4, "perceptron_gradients", code).mistake == "a-stray-2+sigmoids-slope-counted-again"


BLAND = [
    (
        4,
        "accuracy",
        "def accuracy(y, p):\n    for a, b in zip(y, p):\n"
        "        return ((b >= 0.5) == a) / len(y)",
    ),
    (
        4,
        "prepare_iris",
        "def prepare_iris(t):\n"
        "    t = t[(t.species == 'Iris-setosa') & (t.species == 'Iris-versicolor')]\n"
        "    return t[['sepal_length', 'sepal_width']].values, (t.species == 'Iris-setosa') * 1",
    ),
    (
        1,
        "GDMx",
        "def GDMx(f, d, t, X, y, a, eps):\n    log = [[f(t, X, y), t]]\n    while True:\n"
        "        t = t - a * d(t, X, y)\n        log.append([f(t, X, y), t])",
    ),
    (
        3,
        "numerical_gradient",
        "def numerical_gradient(f, p, step=1e-6):\n    out = np.zeros(len(p))\n"
        "    for d in np.eye(len(p)):\n        (f(p + step * d) - f(p)) / step\n    return out",
    ),
]


@pytest.mark.parametrize(("lab", "name", "code"), BLAND, ids=[each[1] for each in BLAND])
def test_a_bland_result_names_no_slip_that_it_does_not_prove(told, lab, name, code):
    result = told(lab, name, code)
    assert result.score == 0
    assert result.mistake in (None, "returns-inside-the-loop" * (name == "accuracy"))


def test_an_early_return_of_nothing_is_told_as_that(told, sampler_of):
    right = sampler_of(LABS[4]).references["train_perceptron"]
    code = right.replace("    losses = []", "    if epochs == 0:\n        return\n    losses = []")
    assert told(4, "train_perceptron", code).mistake == "returns-nothing"


def test_a_constant_or_a_printed_variable_hides_no_mistake(told):
    printed = cost("print(m)", "return np.mean((h(theta, x) - y) ** 2)")
    assert told(0, "J", printed).mistake == "no-half"
    by_constant = "def hMx(theta, X):\n    return (X * theta)[:, : 99 * len(columns)]"
    assert told(1, "hMx", by_constant).mistake == "star-for-the-matrix-product"


def test_the_search_leaves_no_trace(sampler, tmp_path, capsys):
    code = "calls = []\n" + cost(
        "calls.append(np.random.rand() + random.random())",
        "print(len(calls))",
        "if len(calls) > LIMIT:",
        f"    open({str(tmp_path / 'log.txt')!r}, 'w')",
        "return np.mean((h(theta, x) + y) ** 2) / 2",
    )
    namespace = sampler.source.with_answer(f"import random\nLIMIT = 10**9\n{code}")
    assessor = assess_here(sampler.source.public_key, namespace)
    assessor.result("J")

    def state():
        return (
            dict(namespace),
            len(namespace["calls"]),
            namespace["J"].__code__,
            random.getstate(),
            np.random.get_state()[2],
        )

    before = state()
    assert assessor.explained("J").place.startswith("return")
    assert state() == before
    assert (list(tmp_path.iterdir()), capsys.readouterr().out) == ([], "")


@pytest.mark.parametrize("lab", LABS)
def test_every_public_input_can_be_pasted_and_run(sampler_of, lab):
    source = sampler_of(lab).source
    for question in source.public_key.questions:
        for case in (each for each in question.cases if each.expected is not None):
            namespace = dict(source.namespace)
            *above, call = re.split(
                rf"(?m)^(?={question.name}\()", case.probe.show(question.parameters)
            )
            exec("".join(above), namespace)
            assert all(namespace[name] is value for name, value in source.namespace.items())
            with np.errstate(all="ignore"):
                value = to_value(eval(call, namespace))
            assert repr(value) == repr(observe([case.probe], namespace)[0].value)


def test_nine_in_ten_real_learners_are_told_the_mistake_or_its_place(told):
    path = ORIGINALS.with_name("cases") / "learners.json"
    if not path.exists():
        pytest.skip("the learners' functions are not beside this checkout")
    wrong = [each for each in json.loads(path.read_bytes()) if not each["right"]]
    results = [told(LABS.index(each["lab"]), each["question"], each["source"]) for each in wrong]
    assert sum(bool(each.mistake or each.place) for each in results) >= 0.9 * len(wrong)
