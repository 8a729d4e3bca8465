"""Comparing values, and what is said about wrong ones that match no known mistake."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradelab.labcheck.assessment import assess_here
from gradelab.labcheck.comparison import Tolerance, same
from gradelab.labcheck.values import to_value
from support import LABS

numbers = st.floats(0.01, 1e6) | st.floats(-1e6, -0.01)
vectors = st.lists(numbers, min_size=2, max_size=6)


def accepts(answer, expected):
    return same(to_value(answer), expected, Tolerance(1e-5, 1e-8))


@given(numbers)
def test_a_number_may_come_in_any_box(n):
    boxes = [
        np.float64(n),
        np.float32(n),
        np.array(n),
        [n],
        np.array([[n]]),
        pd.Series([n]),
        Fraction(n),
        Decimal(n),
    ]
    assert all(accepts(box, n) for box in boxes)
    assert not any(
        accepts(wrong, n) for wrong in (n * 1.001, -n, [n, n], [], None, str(n), np.nan, n + 1j)
    )


@given(vectors)
def test_a_vector_may_be_a_row_a_column_or_any_sequence(v):
    array = np.array(v)
    forms = [
        tuple(v),
        array,
        array[None],
        array[:, None],
        pd.Series(v),
        pd.DataFrame(v),
        iter(v),
        [[x] for x in v],
        array.astype(object),
    ]
    assert all(accepts(form, v) for form in forms)
    assert not any(
        accepts(wrong, v) for wrong in (v[0], v[:-1], [*v, 0], [v, v], array * 1.001, np.diag(v))
    )


@given(vectors)
def test_a_table_keeps_its_shape(v):
    table = np.outer(np.arange(1, 8), v)
    assert accepts(pd.DataFrame(table), table.tolist())
    assert not any(accepts(wrong, table.tolist()) for wrong in (table.T, table.ravel(), table[0]))


def test_rounding_noise_beside_large_entries_is_forgiven_and_small_errors_are_not():
    assert accepts([1e-9, 2e7], [0.0, 2e7])
    assert not accepts([1.001, 200], [1.0, 200.0])


@pytest.mark.parametrize(
    ("lab", "name", "change", "finding"),
    [
        (0, "J", "3 * right", "always 3 times the expected value"),
        (0, "J", "-right", "opposite sign"),
        (0, "J", "right + 2", "off by the same amount, +2"),
        (0, "J", "7", "7 for every input tried"),
        (0, "J", "str(right)", "holds text"),
        (0, "J", "right * np.inf", "NaN or infinity"),
        (0, "J", "np.sqrt(right) + 1", "is not the expected number"),
        (0, "mse", "right / len(args[0])", "m times too small"),
        (0, "gradient", "[right[0], right[1] ** 2]", "right except for entry 1"),
        (0, "gradient_descent", "right[0]", "Your result is `theta` alone"),
        (0, "gradient_descent", "right[0], right[1][:2]", "stops too soon"),
        (
            0,
            "gradient_descent",
            "right[0], right[1][:2] + [[0, [0, 0]]] * len(right[1][2:])",
            "departs at entry 2",
        ),
        (4, "relu", "np.transpose(right)", "transposed"),
        (2, "min_max", "right + np.eye(right.shape[1])[0] * 0.37", "right except for column 0"),
    ],
)
def test_general_findings_say_what_is_seen_and_name_no_mistake(
    sampler_of, lab, name, change, finding
):
    source = sampler_of(LABS[lab]).source
    namespace = source.with_answer(
        f"reference = {name}\ndef {name}(*args):\n    right = reference(*args)\n    return {change}"
    )
    result = assess_here(source.public_key, namespace).result(name)
    assert finding in result.message
    assert result.mistake is None
    assert result.score < result.max_score


def test_agreeing_with_a_mistake_on_the_example_alone_does_not_name_it(sampler):
    source = sampler.source
    # On the three-row example this equals "No half", and on other sizes it does not.
    namespace = source.with_answer(
        sampler.references["J"].replace("(2 * len(y))", "(2 * len(y) - 3)")
    )
    result = assess_here(source.public_key, namespace).result("J")
    assert (result.status, result.example.got, result.mistake) == ("failed", "7", None)


@pytest.mark.parametrize("form", ["tuple(right)", "right[:, None]"])
def test_right_code_is_not_blamed_for_the_form_of_an_earlier_result(sampler_of, form):
    sampler = sampler_of(LABS[1])
    earlier = f"reference = dJMx\ndef dJMx(*args):\n    right = reference(*args)\n    return {form}"
    checker = assess_here(sampler.source.public_key, sampler.source.with_answer(earlier))
    assert checker.result("dJMx").works
    result = checker.result("GDMx")
    assert (result.status, result.mistake) == ("blocked", None)
    assert "`dJMx` as written" in result.message
