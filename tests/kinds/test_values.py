"""Text, truth values, dicts, sets and tables: what is equal, and what is not."""

import linecache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradelab.labcheck.comparison import Tolerance, same
from gradelab.labcheck.expectations import Outline
from gradelab.labcheck.outcomes import Returned
from gradelab.labcheck.rules import breach
from gradelab.labcheck.storage import dumps, loads
from gradelab.labcheck.values import to_python, to_value
from gradelab.sandbox.messages import HEADER, pack_replies, unpack_replies

TOLERANCE = Tolerance(1e-5, 1e-8)
PRICES = pd.Series({"mint": 4.5, "plum": 2.0, "lime": 3.0})
TABLE = pd.DataFrame({"name": ["a", "b"], "size": [1.5, None], "ripe": [True, False]})
COUNTS = pd.Series([10, 5, 3], index=[2, 0, 1])

atoms = st.one_of(st.floats(-1e6, 1e6), st.booleans(), st.text(max_size=5), st.integers(-9, 9))
objects = st.recursive(
    atoms,
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=3),
        st.dictionaries(st.text(max_size=3), inner, max_size=3),
        st.sets(st.text(max_size=3), max_size=3),
        st.dictionaries(st.text(max_size=3), st.floats(-9, 9), min_size=1).map(pd.Series),
    ),
    max_leaves=6,
)


def accepts(got, expected, tolerance=TOLERANCE):
    return same(to_value(got), to_value(expected), tolerance)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (np.str_("cat"), "cat"),
        (np.array(["cat", "dog"]), ["cat", "dog"]),
        (np.True_, True),
        ([1, 0], np.array([True, False])),
        ({"b": [[1], [2]], "W": 1.000001}, {"W": 1.0, "b": np.array([1, 2])}),
        (["b", "a"], {"a", "b"}),
        (PRICES[::-1], PRICES),
        (PRICES.to_dict(), PRICES),
        (PRICES.to_frame(), PRICES),
        (TABLE.iloc[::-1, ::-1], TABLE),
        (TABLE.convert_dtypes(), TABLE),
        (COUNTS.to_numpy(), COUNTS),
        (PRICES, PRICES.to_numpy()),
    ],
)
def test_right_in_another_form(got, expected):
    assert accepts(got, expected)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        ("dog", "cat"),
        ("Cat", "cat"),
        ("3", 3),
        ("True", True),
        ("ab", ["a", "b"]),
        ({"W": 1, "extra": 2}, {"W": 1}),
        ({"tiny": 0, "large": 1e9}, {"tiny": 1e-3, "large": 1e9}),
        ([1], {"W": 1}),
        (["a", "a", "b"], {"a", "b"}),
        ({1, 2}, [1, 2]),
        (PRICES.set_axis(["plum", "mint", "lime"]), PRICES),
        (PRICES.to_numpy(), PRICES),
        (COUNTS.reset_index(drop=True), COUNTS),
        (TABLE.rename(columns={"size": "Size"}), TABLE),
        (TABLE.assign(name=["a", "c"]), TABLE),
        (TABLE.fillna(0), TABLE),
        (len, len.__name__),
    ],
)
def test_wrong(got, expected):
    assert not accepts(got, expected)


def test_order_counts_where_the_author_says_so():
    ordered = Tolerance(1e-5, 1e-8, ordered=True)
    assert accepts(PRICES, PRICES, ordered) and not accepts(PRICES[::-1], PRICES, ordered)
    assert not accepts(TABLE[::-1], TABLE, ordered)


@given(objects, objects)
def test_any_value_survives_the_sandbox_and_the_key_and_can_be_compared(one, other):
    value = to_value(one)
    (sent,) = unpack_replies(pack_replies(Returned(value))[HEADER.size :])
    assert sent.value == loads(dumps(value)) == value
    assert Outline.of(value, TOLERANCE).accepts(sent, TOLERANCE)
    if same(to_value(other), value, TOLERANCE):  # the self-check fails nothing that is right
        assert Outline.of(value, TOLERANCE).accepts(Returned(to_value(other)), TOLERANCE)
    assert accepts(to_python(value), one) or "\0" in str(one).replace("\\x00", "\0")


@pytest.mark.parametrize(
    ("code", "broken"),
    [
        ("def f(x): return np.polyfit(x, x, 1)", "numpy.polyfit"),
        ("from numpy import polyfit as fit\ndef f(x): return fit(x, x, 1)", "numpy.polyfit"),
        ("def f(x):\n    import numpy as n\n    return n.polyfit(x, x, 1)", "numpy.polyfit"),
        ("g = lambda x: [e for e in x]\ndef f(x): return g(x)", "loops"),
        ("def f(x):\n    while x: x -= 1", "loops"),
        ("import fractions\nhalf = fractions.Fraction(1, 2)\ndef f(x): return half", "fractions"),
        ("def f(x): return sum(x)", "builtins.sum"),
        (
            "def f(x, sum=0):\n    polyfit = x.sum()  # for\n    return x.polyfit, polyfit, sum",
            None,
        ),
        ("for e in 'ab': np.polyfit\ndef f(x): return np.sum(x)", None),
        ("def other(x): return [e for e in x]\ndef f(x): return other(x)", None),
    ],
)
def test_a_rule_goes_by_what_a_name_means_in_the_answer(code, broken):
    namespace, filename = {"np": np}, f"<cell {hash(code)}>"
    linecache.cache[filename] = (0, None, code.split("\n"), filename)
    exec(compile(code, filename, "exec"), namespace)
    rules = ["loops", "numpy.polyfit", "fractions", "builtins.sum"]
    assert breach("f", rules, ["f", "other"], namespace)[:1] == [broken] * bool(broken)
