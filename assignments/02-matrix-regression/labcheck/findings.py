"""Naming what went wrong: a lab's known mistake, or one that any function can make."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from typing import Any

import numpy as np

from .arguments import Array
from .backports import strict_zip
from .comparison import WrongShape, conform, same
from .differences import Miss, describe, describe_layout
from .expectations import Between, Completes, Options, Outline, Prints, Property, Raises
from .key import Case, Question
from .outcomes import MAX_TEXT, Outcome, Raised, Returned, Stopped, TooLong, matches
from .probes import Inspect, Read
from .rules import in_words
from .values import Value, is_vector, items, leaves, numbers, show

OTHER_ANSWER = "answer-to-"  # begins the id of the mistake of answering another question
CHOSEN = "chose-"  # begins that of choosing a wrong option
GENERAL_MISTAKES = {
    "breaks-a-rule": [
        "Breaks a rule of method",
        "The first line of the question's cell says what it must do without.",
    ],
    "returns-nothing": [
        "Returns nothing",
        "A function hands back its result with `return`. Check that every path through it "
        "ends in one.",
    ],
    "prints-instead-of-returning": [
        "Prints instead of returning",
        "`print` only shows a value on the screen. Other code can use it only if you `return` it.",
    ],
    "uses-a-notebook-variable": [
        "Uses a notebook variable",
        "Work from the arguments alone, sizes included. A variable from another cell stays the "
        "same when the function is given different data.",
    ],
    "caret-for-a-power": [
        "Caret for a power",
        "In Python `^` is exclusive or, which is for integers. A power is written `**`.",
    ],
    "works-on-single-numbers-only": [
        "An array where one number is needed",
        "`if`, `max` and the `math` module take one number at a time. If an array is meant there, "
        "NumPy has versions that treat every element.",
    ],
    "function-not-called": [
        "Function not called",
        "Without brackets, a name such as `X.max` is the function itself. Add `()` to get "
        "its result.",
    ],
    "index-out-of-range": [
        "Index out of range",
        "Python counts from 0, so the last of n entries has the index n − 1. Check where your "
        "indices start, and which length they run to.",
    ],
    "results-in-the-wrong-order": [
        "Results in the wrong order",
        "The values are right. Compare the order after your `return` with the docstring.",
    ],
}

_ERROR_SIGNS = {
    "function-not-called": re.compile(r"operand .*'(builtin_function_or_method|method)'"),
    "index-out-of-range": re.compile(
        r"is out of bounds for axis|(list|tuple) .*index out of range"
    ),
    "caret-for-a-power": re.compile(r"bitwise_xor|operand type\(s\) for \^"),
    "works-on-single-numbers-only": re.compile(
        r"truth value of an array with more|arrays can be converted to Python scalars"
    ),
}


@dataclass(frozen=True)
class Trial:
    case: Case
    outcome: Outcome
    right: bool
    quotable: bool  # false once the code could see a hidden input or a solution

    @property
    def value(self) -> Value:
        return self.outcome.value if isinstance(self.outcome, Returned) else None

    @cached_property
    def computed(self) -> set[float]:
        """The numbers of its result that are more than a choice among the inputs, 0 and 1."""
        given = [each.values for each in self.case.probe.arguments if isinstance(each, Array)]
        return {each for each in numbers(self.value) if math.isfinite(each)} - {
            0,
            1,
            *leaves(given),
        }


def known_mistake(trials: list[Trial], scope: list[Trial]) -> tuple[str, int] | None:
    """The one known mistake that behaves as the student's code does, and which way to make it.

    `scope` is the part that fails first. A match on it alone allows for a second slip elsewhere,
    but must rest on numbers. Many different slips give None, zeros or a hang, so those name a
    mistake only where an edge case singles it out, and every other case bears that out.
    """

    def fits(mistake: str, way: int, trial: Trial) -> bool:
        case = trial.case
        if mistake not in case.mistakes:
            return trial.right
        known = case.mistakes[mistake][way]
        if trial.right:
            return any(not isinstance(each, TooLong) and case.accepts(each) for each in known)
        # Cut short, the results of many mistakes hold little but the inputs.
        readings = known if len(trial.computed) > 1 else known[:1]
        return any(matches(trial.outcome, each, case.tolerance) for each in readings)

    trials, scope = ([e for e in some if e.case.has_one_outcome] for some in (trials, scope))
    failures = [trial for trial in scope if not trial.right]
    if is_bland(failures):
        return None
    ways = [
        (mistake, way)
        for mistake, known in failures[0].case.mistakes.items()
        for way in range(len(known))
        if all(fits(mistake, way, trial) for trial in scope)
    ]
    ways = [each for each in ways if not each[0].startswith(OTHER_ANSWER)] or ways
    if len(dict(ways)) > 1 or len({n for each in failures for n in each.computed}) < 2:
        ways = [each for each in ways if all(fits(*each, trial) for trial in trials)]
    return ways[0] if len(dict(ways)) == 1 else None


def is_bland(failures: list[Trial]) -> bool:
    first = next((each for each in failures if each.case.has_one_outcome), None)
    if not first or (isinstance(first.outcome, Returned) and first.value is None):
        return True
    if isinstance(first.case.probe, Read):
        return {*numbers(first.value)} == {0}
    has_text = any(isinstance(each, str) for each in leaves(first.value))
    if first.case.edge or isinstance(first.outcome, Raised) or has_text:
        return False
    found = [
        each for trial in failures for each in numbers(_wrong_parts(trial)) if math.isfinite(each)
    ]
    return len(set(found)) < 2 or sum(map(bool, found)) < 2


def _wrong_parts(trial: Trial) -> Value:
    got, expected = items(trial.value), items(trial.case.expected)
    if len(got) != len(expected) or is_vector(expected):
        return trial.value
    return [a for a, b in strict_zip(got, expected) if not same(a, b, trial.case.tolerance)]


def two_mistakes(question: Question, scope: list[Trial]) -> list[str]:
    """The one pair of known mistakes whose effects, multiplied or added, give these numbers."""

    def flat(value: Value, case: Case) -> Any:
        try:
            return np.array(numbers(conform(value, case.expected)))
        except WrongShape:
            return np.array([np.nan])

    def effect(mistake: str) -> Any:
        firsts = [case.mistakes.get(mistake, [[Returned(case.expected)]])[0][0] for case in cases]
        values = (each.value if isinstance(each, Returned) else None for each in firsts)
        return np.concatenate([flat(value, case) for value, case in strict_zip(values, cases)])

    scope = [trial for trial in scope if trial.case.has_one_outcome]
    if not (cases := [trial.case for trial in scope]):
        return []
    right = effect("")
    effects = {
        each: effect(each) for each in question.mistakes if not each.startswith(OTHER_ANSWER)
    }
    effects = {
        name: each
        for name, each in effects.items()
        if each.shape == right.shape and each.any() and not np.allclose(each, right)
    }
    for reverse in (False, True):
        values = [items(each.value)[::-1] if reverse else each.value for each in scope]
        got = np.concatenate(list(map(flat, values, cases)))
        if got.shape != right.shape or is_bland(scope) or (reverse and len(question.parts) != 2):
            continue
        close = partial(np.allclose, b=got, rtol=1e-4, atol=1e-9)
        with np.errstate(all="ignore"):
            pairs = [
                [a, b]
                for (a, one), (b, other) in combinations(effects.items(), 2)
                if not (reverse or close(one) or close(other))
                if close(np.where(right, one * other / right, got)) or close(one + other - right)
            ]
            pairs += [
                [a, "results-in-the-wrong-order"]
                for a, one in effects.items()
                if reverse and close(one)
            ]
        if pairs:
            return pairs[0] if len(pairs) == 1 else []
    return []


def general_mistake(question: Question, failures: list[Trial]) -> str | None:
    first, wanted = failures[0].outcome, failures[0].case.expectation
    if breach_in(failures[0]):
        return "breaks-a-rule"
    if isinstance(wanted, Options) and (chosen := wanted.chosen(failures[0].value)):
        ids = (CHOSEN + each for each in chosen)
        return next((each for each in ids if each in question.mistakes), None)
    if isinstance(first, Returned) and first.value is None and question.kind == "function":
        return "prints-instead-of-returning" if first.printed else "returns-nothing"
    for mistake, sign in _ERROR_SIGNS.items():
        if isinstance(first, Raised) and sign.search(first.detail):
            return mistake

    def right_when_reversed(trial: Trial) -> bool:
        parts = items(trial.value)
        return len(parts) == max(len(question.parts), 2) and trial.case.accepts(
            Returned(parts[::-1])
        )

    if (
        len(failures) > 1
        and failures[0].case.has_one_outcome
        and all(map(right_when_reversed, failures))
    ):
        return "results-in-the-wrong-order"
    return None


def breach_in(trial: Trial) -> list[str]:
    """The broken rule, with the function and the line if those may be quoted."""
    texts = [each[:MAX_TEXT] for each in items(trial.value) if isinstance(each, str)]
    rules = trial.case.probe.forbidden if isinstance(trial.case.probe, Inspect) else []
    if len(texts) != 3 or texts[0] not in rules:
        return []
    return texts if trial.quotable else texts[:1]


def finding(question: Question, failures: list[Trial]) -> str:
    """What happened on the first failing case, in words that are safe to show."""
    trial = failures[0]
    outcome, wanted = trial.outcome, trial.case.expectation
    if isinstance(outcome, Stopped):
        return outcome.sentence
    if broken := breach_in(trial):
        return f"It uses {in_words(broken[0])}, which this question rules out."
    if not trial.quotable and question.kind == "tests":
        return "It fails this hidden test."
    if isinstance(outcome, Raised):
        return _raising(outcome) if trial.quotable else "It raised an error."
    if isinstance(wanted, Options) and wanted.chosen(outcome.value) is None:
        return f"Set `{question.name}` to {wanted}."
    if isinstance(wanted, Outline) and not wanted.has_form_of(outcome.value):
        return f"`{question.name}` should hold {wanted}."
    if isinstance(trial.case.probe, Read) and not isinstance(wanted, Property):
        return f"`{question.name}` does not have the right value."
    if isinstance(wanted, Raises):
        return f"It should raise `{wanted.error}`, but it returned."
    if not trial.quotable:
        return "The result is wrong."
    if isinstance(wanted, Prints):
        *_, compared = wanted.seen(outcome.value, wanted.first_difference(outcome.value) or 0)
        return f"It gives another output{f': {str(compared)[:MAX_TEXT]}' if compared else ''}."
    if isinstance(wanted, Completes):
        return f"It earns {wanted.share(outcome):.0%} of this test's points."
    if outcome.value is None:
        return "It returned `None`."
    if isinstance(wanted, Between):
        return f"Your result, {show(outcome.value)[:100]}, is outside the range that is right."
    if isinstance(wanted, Property):
        return _unmet(wanted, trial)
    misses = [
        Miss(each.case, each.value, each.case.expected)
        for each in failures
        if isinstance(each.outcome, Returned) and each.case.expected is not None
    ]
    return describe(question, misses) if misses else "The result is wrong."


def _raising(error: Raised) -> str:
    if error.is_a_failed_test:
        return f"It fails at `{error.test_line}`{': ' * bool(error.detail)}{error.detail}."
    return error.sentence + (f" The shapes there: {error.shapes}." if error.shapes else "")


def _unmet(wanted: Property, trial: Trial) -> str:
    try:
        found = wanted.measured(trial.value)
    except WrongShape:
        return describe_layout(Miss(trial.case, trial.value, wanted.layout))
    except Exception:
        return "That cannot be measured on your result. Compare its form with the docstring."
    if not wanted.bounds:
        return "That is not true of your result."
    return f"For your result that is {show(found)[:100]}, and it should be {wanted}."
