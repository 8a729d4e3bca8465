"""What can be seen in wrong numbers that match no known mistake."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from .arguments import Array
from .backports import strict_zip
from .comparison import WrongShape, by_label, conform, is_reordered, label_keys, same
from .key import Case, Question
from .values import NUMBER, Labelled, Value, bare, is_vector, items, leaves, numbers, show


@dataclass(frozen=True)
class Miss:
    """A wrong value beside the right one."""

    case: Case
    got: Value
    expected: Value

    def part(self, index: int) -> Miss | None:
        got, expected = items(self.got), items(self.expected)
        return (
            Miss(self.case, got[index], expected[index]) if len(got) == len(expected) > 0 else None
        )

    def entry(self, label: Value) -> Miss | None:
        if isinstance(self.expected, Labelled):
            with suppress(WrongShape, ValueError):
                at = self.expected.labels.index(label)
                got = by_label(self.got, self.expected)[at]
                return Miss(self.case, got, self.expected.entries[at])
        return None


def describe(question: Question, misses: list[Miss]) -> str:
    """Words for the first miss. A pattern is claimed only if every miss bears it out."""
    first, subject = misses[0], "your result"
    wanted = f"It should return {len(question.parts)} things, `({', '.join(question.parts)})`"
    if alone := missing_part(question, first.case, first.got):
        return f"{wanted}. Your result {alone}."
    if question.parts and first.part(0):
        parts = [part for i in range(len(question.parts)) if (part := first.part(i))]
        right = [same(part.got, part.expected, part.case.tolerance) for part in parts]
        wrong = [i for i, is_right in enumerate(right) if not is_right]
        # A path shows where things went astray; the end point only that they did.
        index = max(wrong, key=lambda i: len(leaves(parts[i].expected)), default=0)
        misses = [part for miss in misses if (part := miss.part(index))]
        subject = f"`{question.parts[index]}`"
    elif question.parts:
        return f"{wanted}."
    text = _describe_value(subject, misses)
    return text[0].upper() + text[1:]


def describe_layout(miss: Miss) -> str:
    """For a value of the wrong shape, where the expected one is only a model of the right shape."""
    text = _describe_value("your result", [miss], is_wrong=_is_misshapen)
    return text[0].upper() + text[1:]


def _is_misshapen(miss: Miss) -> bool:
    return not _has_shape_of(miss.got, miss.expected)


def _differs(miss: Miss) -> bool:
    return not same(miss.got, miss.expected, miss.case.tolerance)


def missing_part(question: Question, case: Case, got: Value) -> str | None:
    for name, part in zip(question.parts, items(case.expected)):
        if _has_shape_of(got, part) and not _has_shape_of(got, case.expected):
            return (
                f"{'is' if same(got, part, case.tolerance) else 'has the shape of'} `{name}` alone"
            )
    return None


def _has_shape_of(got: Value, expected: Value) -> bool:
    try:
        conform(got, expected)
    except WrongShape:
        return False
    return True


def _describe_value(
    subject: str, misses: list[Miss], is_wrong: Callable[[Miss], bool] = _differs
) -> str:
    first = misses[0]
    if isinstance(first.expected, Labelled):
        return _describe_labelled(subject, misses, first.expected, is_wrong)
    first = replace(first, got=bare(first.got))
    if not all(isinstance(each, NUMBER) for each in leaves(first.expected)) or any(
        isinstance(each, Labelled) for each in items(first.expected)
    ):
        return _describe_mixed(subject, first, is_wrong)
    if strange := [leaf for leaf in leaves(first.got) if not isinstance(leaf, NUMBER)]:
        return f"{subject} holds {_shape(strange[0])} where a number belongs."
    try:
        got = conform(first.got, first.expected)
    except WrongShape:
        if first.part(0) and not (is_vector(first.expected) or _is_table(first.expected)):
            return _describe_mixed(subject, first, is_wrong)
        return _describe_shape(subject, first, is_layout=is_wrong is _is_misshapen)
    if isinstance(first.expected, bool):
        return f"{subject} is {show(first.got)[:100]}, where {first.expected} is right."
    if not all(map(math.isfinite, numbers(got))) and all(
        map(math.isfinite, numbers(first.expected))
    ):
        return f"{subject} holds NaN or infinity. Look for 0/0, log(0) or an overflow."
    pattern = _pattern(misses)
    if pattern:
        return f"{subject} {pattern}."
    if not isinstance(got, list):
        return f"{subject} is not the expected number."
    wrong = _wrong_entries(got, first)
    if _is_table(got):
        return f"{subject} {_describe_table(got, first, wrong)}, counting from 0."
    if len(wrong) == 1 < len(got):
        return f"{subject} is right except for entry {wrong[0]}, counting from 0."
    if wrong and wrong[0] > 0 and wrong == list(range(wrong[0], len(got))):
        return f"{subject} is right at first, and departs at entry {wrong[0]}, counting from 0."
    return f"{subject} has the right shape, but {len(wrong)} of its {len(got)} entries differ."


def _describe_labelled(
    subject: str, misses: list[Miss], expected: Labelled, is_wrong: Callable[[Miss], bool]
) -> str:
    got, case = misses[0].got, misses[0].case
    noun = {"dict": "key", "Series": "label", "DataFrame": "column", "set": "member"}[expected.kind]
    try:
        entries = by_label(got, expected)
    except WrongShape:
        entries = None
    if entries is None or expected.kind == "set":
        if isinstance(got, Labelled) and (got.kind == "DataFrame") == (noun == "column"):
            for verb, one, other in (("lacks", expected, got), ("should not have", got, expected)):
                known = {*label_keys(other)}
                for key, label in strict_zip(label_keys(one), one.labels):
                    if key not in known:
                        return f"{subject} {verb} the {noun} {show(label)}."
        return f"{subject} is {_shape(got)}, where {_shape(expected)} is expected."
    if case.tolerance.ordered and is_reordered(got, expected):
        return f"{subject} has its {noun}s in another order."
    for label, *pair in strict_zip(expected.labels, entries, expected.entries):
        if is_wrong(miss := Miss(case, *pair)):
            others = filter(None, (each.entry(label) for each in misses[1:]))
            inner = f"{subject}, at the {noun} {show(label)},"
            return _describe_value(inner.replace(",, ", ", "), [miss, *others], is_wrong)
    return f"{subject} is not the expected one."


def _describe_mixed(subject: str, miss: Miss, is_wrong: Callable[[Miss], bool]) -> str:
    """For text, and for lists that hold more than numbers."""
    if not isinstance(miss.expected, list) and _has_shape_of(miss.got, miss.expected):
        got, expected = str(conform(miss.got, miss.expected)), str(miss.expected)
        if "".join(got.casefold().split()) == "".join(expected.casefold().split()):
            return f"{subject} differs only in letter case or spaces."
        return f"{subject} is not the expected text."
    for index in range(len(items(miss.expected))):
        if (part := miss.part(index)) and is_wrong(part):
            inner = f"{subject}, at entry {index},".replace(",, ", ", ")
            return _describe_value(inner, [part], is_wrong)
    return f"{subject} is {_shape(miss.got)}, where {_shape(miss.expected)} is expected."


def _describe_table(got: list[Value], miss: Miss, rows: list[int]) -> str:
    by_column = Miss(miss.case, _transposed(got), _transposed(miss.expected))
    columns = _wrong_entries(by_column.got, by_column)
    if len(columns) == 1 < len(items(got[0])):
        return f"is right except for column {columns[0]}"
    if len(rows) == 1 < len(got):
        return f"is right except for row {rows[0]}"
    return f"has the right shape, and first differs in row {min(rows, default=0)}"


def _transposed(table: Value) -> list[Value]:
    return [list(column) for column in strict_zip(*map(items, items(table)))]


def _wrong_entries(got: Value, miss: Miss) -> list[int]:
    pairs = enumerate(zip(items(got), items(miss.expected)))
    return [i for i, pair in pairs if not same(*pair, miss.case.tolerance)]


def _describe_shape(subject: str, miss: Miss, is_layout: bool) -> str:
    got, expected = miss.got, miss.expected
    shapes = f"{subject} is {_shape(got)}, where {_shape(expected)} is expected"
    if is_layout:
        return shapes + "."
    if _is_table(got) and same(_transposed(got), expected, miss.case.tolerance):
        return f"{shapes}: rows and columns are transposed."
    if isinstance(got, list) and isinstance(expected, list) and got and len(got) != len(expected):
        wrong = _wrong_entries(got, miss)
        if not wrong:
            return (
                f"{shapes}: it starts right, and stops too "
                f"{'soon' if len(got) < len(expected) else 'late'}."
            )
        if wrong[0] > 0:
            return f"{shapes}, and it departs at entry {wrong[0]}, counting from 0."
    return shapes + "."


def _is_table(value: Value) -> bool:
    rows = items(value)
    return all(map(is_vector, rows)) and len({len(items(row)) for row in rows}) == 1


def _shape(value: Value) -> str:
    if isinstance(value, Labelled):
        return f"a {value.kind} of {len(value.labels)}{' columns' * (value.kind == 'DataFrame')}"
    if not isinstance(value, list):
        return (
            "one number"
            if isinstance(value, NUMBER)
            else "text"
            if isinstance(value, str)
            else show(value)
        )
    if _is_table(value):
        return f"a {len(value)}×{len(items(value[0]))} table"
    is_numeric = is_vector(value) and len(numbers(value)) == len(value)
    return f"a {'vector' if is_numeric else 'list'} of length {len(value)}"


def _pattern(misses: list[Miss]) -> str | None:
    try:
        points = [
            (got, expected, miss.case)
            for miss in misses
            for got, expected in strict_zip(
                numbers(conform(miss.got, miss.expected)), numbers(miss.expected)
            )
        ]
    except WrongShape:
        return None
    # One point fits any factor and any offset.
    if len({expected for _, expected, _ in points if expected}) < 2:
        return None

    def holds(rule: Callable[[float, Case], float]) -> bool:
        return all(case.tolerance.allows(got, rule(want, case)) for got, want, case in points)

    # Numbers in the wording come from the first miss, which is the one that may be quoted.
    quotable = [point for point in points if point[2] is misses[0].case]
    got, expected, _ = max(quotable, key=lambda point: abs(point[1]))
    if holds(lambda want, case: got):
        return f"is {show(got)} for every input tried"
    if holds(lambda want, case: -want):
        return "has the right size and the opposite sign"
    if holds(lambda want, case: want * _rows(case)):
        return "is m times too large, m being the number of examples"
    if holds(lambda want, case: want / _rows(case)):
        return "is m times too small, m being the number of examples"
    if expected and holds(lambda want, case: want * got / expected):
        return f"is always {got / expected:.5g} times the expected value"
    if holds(lambda want, case: want + got - expected):
        return f"is always off by the same amount, {got - expected:+.5g}"
    return None


def _rows(case: Case) -> int:
    """The length of the longest array, which is the data."""
    arrays = [each.values for each in case.probe.arguments if isinstance(each, Array)]
    return max([1, *map(len, arrays)])
