"""What can be seen in wrong numbers that match no known mistake."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from .key import Case, Plain, Question
from .values import WrongShape, close, conform, is_vector, leaves, same, show


@dataclass
class Miss:
    """A wrong value beside the right one."""

    case: Case
    got: Plain
    expected: Plain

    def part(self, index: int) -> Miss | None:
        if isinstance(self.got, list) and len(self.got) == len(self.expected):
            return Miss(self.case, self.got[index], self.expected[index])
        return None


def describe(question: Question, misses: list[Miss]) -> str:
    """Words for the first miss. A pattern is claimed only if every miss bears it out."""
    first, subject = misses[0], "your result"
    if question.parts and first.part(0):
        parts = [part for i in range(len(question.parts)) if (part := first.part(i))]
        right = [
            same(part.got, part.expected, question.tolerance, part.case.floor) for part in parts
        ]
        wrong = [i for i, is_right in enumerate(right) if not is_right]
        # A path shows where things went astray; the end point only that they did.
        index = max(wrong, key=lambda i: len(leaves(parts[i].expected)), default=0)
        misses = [part for miss in misses if (part := miss.part(index))]
        subject = f"`{question.parts[index]}`"
    elif question.parts:
        return f"It should return {len(question.parts)} things, `({', '.join(question.parts)})`."
    text = _describe_value(subject, misses, question.tolerance)
    return text[0].upper() + text[1:]


def _describe_value(subject: str, misses: list[Miss], tolerance: float) -> str:
    first = misses[0]
    strange = [leaf for leaf in leaves(first.got) if not isinstance(leaf, float)]
    if strange:
        return f"{subject} holds {strange[0]} where a number belongs."
    try:
        got = conform(first.got, first.expected)
    except WrongShape:
        return _describe_shape(subject, first, tolerance)
    if not all(map(math.isfinite, leaves(got))) and all(map(math.isfinite, leaves(first.expected))):
        return f"{subject} holds NaN or infinity. Look for 0/0, log(0) or an overflow."
    pattern = _pattern(misses, tolerance)
    if pattern:
        return f"{subject} {pattern}."
    if not isinstance(got, list):
        return f"{subject} is not the expected number."
    wrong = _wrong_entries(got, first, tolerance)
    if _is_table(got):
        return f"{subject} {_describe_table(got, first, wrong, tolerance)}, counting from 0."
    if len(wrong) == 1 < len(got):
        return f"{subject} is right except for entry {wrong[0]}, counting from 0."
    if wrong and wrong[0] > 0 and wrong == list(range(wrong[0], len(got))):
        return f"{subject} is right at first, and departs at entry {wrong[0]}, counting from 0."
    return f"{subject} has the right shape, but {len(wrong)} of its {len(got)} entries differ."


def _describe_table(got: list[Plain], miss: Miss, rows: list[int], tolerance: float) -> str:
    by_column = Miss(miss.case, _transposed(got), _transposed(miss.expected))
    columns = _wrong_entries(by_column.got, by_column, tolerance)
    if len(columns) == 1 < len(got[0]):
        return f"is right except for column {columns[0]}"
    if len(rows) == 1 < len(got):
        return f"is right except for row {rows[0]}"
    return f"has the right shape, and first differs in row {min(rows, default=0)}"


def _transposed(table: list[Plain]) -> list[Plain]:
    return [list(column) for column in zip(*table, strict=True)]


def _wrong_entries(got: list[Plain], miss: Miss, tolerance: float) -> list[int]:
    pairs = enumerate(zip(got, miss.expected, strict=False))
    return [i for i, pair in pairs if not same(*pair, tolerance, miss.case.floor)]


def _describe_shape(subject: str, miss: Miss, tolerance: float) -> str:
    got, expected = miss.got, miss.expected
    shapes = f"{subject} is {_shape(got)}, where {_shape(expected)} is expected"
    if _is_table(got) and same(_transposed(got), expected, tolerance, miss.case.floor):
        return f"{shapes}: rows and columns are transposed."
    if isinstance(got, list) and isinstance(expected, list) and got and len(got) != len(expected):
        wrong = _wrong_entries(got, miss, tolerance)
        if not wrong:
            return (
                f"{shapes}: it starts right, and stops too "
                f"{'soon' if len(got) < len(expected) else 'late'}."
            )
        if wrong[0] > 0:
            return f"{shapes}, and it departs at entry {wrong[0]}, counting from 0."
    return shapes + "."


def _is_table(value: Plain) -> bool:
    rows = value if isinstance(value, list) else []
    return all(map(is_vector, rows)) and len({len(row) for row in rows}) == 1


def _shape(value: Plain) -> str:
    if not isinstance(value, list):
        return "one number"
    if _is_table(value):
        return f"a {len(value)}×{len(value[0])} table"
    return f"a {'vector' if is_vector(value) else 'list'} of length {len(value)}"


def _pattern(misses: list[Miss], tolerance: float) -> str | None:
    try:
        points = [
            (got, expected, miss.case)
            for miss in misses
            for got, expected in zip(
                leaves(conform(miss.got, miss.expected)), leaves(miss.expected), strict=True
            )
        ]
    except WrongShape:
        return None
    # One point fits any factor and any offset.
    if len({expected for _, expected, _ in points if expected}) < 2:
        return None

    def holds(rule: Callable[[float, Case], float]) -> bool:
        return all(
            close(got, rule(want, case), tolerance, case.floor) for got, want, case in points
        )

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
    arrays = [arg["array"] for arg in case.args if isinstance(arg, dict) and "array" in arg]
    return max([1, *map(len, arrays)])
