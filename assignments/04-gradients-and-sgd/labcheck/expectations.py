"""What makes an outcome right. An expectation is never sent to where student code runs confined."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Union

import numpy as np

from .arguments import Argument, GivenFunction
from .backports import strict_zip
from .comparison import Tolerance, conform, same
from .outcomes import Outcome, Raised, Returned
from .storage import storable
from .values import NUMBER, Opaque, Value, items, leaves, numbers, show, to_python, to_value

# With fewer different numbers than this, a checksum would tell too much about them.
_FEWEST_FOR_A_CHECKSUM = 12
# How NumPy 2 prints a scalar, where NumPy 1 printed the bare value.
_NUMPY_SCALAR = re.compile(r"np\.(True|False)_|np\.(?:float|u?int|str_)\d*\(([^()]*)\)")


@storable
@dataclass(frozen=True)
class Close:
    readings: list[Value]  # the reference's value first, then others that are as right

    def accepts(self, outcome: Outcome, tolerance: Tolerance) -> bool:
        return isinstance(outcome, Returned) and any(
            same(outcome.value, each, tolerance) for each in self.readings
        )


@storable
@dataclass(frozen=True)
class Between:
    low: float
    high: float

    def accepts(self, outcome: Outcome, tolerance: Tolerance) -> bool:
        number, *others = (leaves(outcome.value) if isinstance(outcome, Returned) else []) or [None]
        return isinstance(number, NUMBER) and not others and self.low <= number <= self.high

    def __str__(self) -> str:
        if self.high == math.inf:
            return f"at least {show(self.low)}"
        if self.low == -math.inf:
            return f"at most {show(self.high)}"
        return f"any number from {show(self.low)} to {show(self.high)}"


@storable
@dataclass(frozen=True)
class Raises:
    error: str

    def accepts(self, outcome: Outcome, tolerance: Tolerance) -> bool:
        return isinstance(outcome, Raised) and outcome.error == self.error

    def __str__(self) -> str:
        return self.error


@storable
@dataclass(frozen=True)
class Property:
    """Many results are right: those whose measure lies in a range, or is true."""

    measure: GivenFunction
    inputs: list[Argument]  # the case's own, with those that are held out from the student
    bounds: Between | None
    layout: Value  # the reference's, emptied of its entries; None if any will do

    def measured(self, value: Value) -> Value:
        """Raises WrongShape."""
        result = to_python(value if self.layout is None else conform(value, self.layout))
        with np.errstate(all="ignore"):
            return to_value(self.measure.make({})(result, *(e.make({}) for e in self.inputs)))

    def accepts(self, outcome: Outcome, tolerance: Tolerance) -> bool:
        try:
            found = self.measured(outcome.value) if isinstance(outcome, Returned) else None
        except Exception:  # a result too odd for the author's measure is wrong
            return False
        return self.bounds.accepts(Returned(found), tolerance) if self.bounds else found is True

    def __str__(self) -> str:
        return str(self.bounds or True)


@storable
@dataclass(frozen=True)
class Outline:
    """As much of a variable's value as a handout may know: what it holds, and a checksum."""

    counts: list[int] | None = None  # of its numbers and its texts; None if any will do
    checksum: list[float] | None = None  # its bounds

    @classmethod
    def of(cls, value: Value, tolerance: Tolerance) -> Outline:
        found, bounds = numbers(value), None
        if len(set(found)) >= _FEWEST_FOR_A_CHECKSUM and np.isfinite(found).all():
            slack = 3 * sum(max(tolerance.relative * abs(e), tolerance.absolute) for e in found)
            bounds = [float(f"{_checksum(found) + each:.9g}") for each in (-slack, slack)]
        return cls(_counts(value), bounds)

    def has_form_of(self, value: Value) -> bool:
        is_plain = not any(isinstance(each, Opaque) for each in leaves(value))
        return is_plain and self.counts in (None, _counts(value))

    def accepts(self, outcome: Outcome, tolerance: Tolerance) -> bool:
        if not (isinstance(outcome, Returned) and self.has_form_of(outcome.value)):
            return False
        low, high = self.checksum or (0, 0)
        return not self.checksum or low <= _checksum(numbers(outcome.value)) <= high

    def __str__(self) -> str:
        if self.counts is None:
            return "numbers or text"
        counts = strict_zip(self.counts, ("number", "text"))
        parts = [f"{n} {word}s" if n > 1 else f"one {word}" for n, word in counts if n]
        return " and ".join(parts) or "nothing"


def _counts(value: Value) -> list[int]:
    return [len(numbers(value)), sum(isinstance(each, str) for each in leaves(value))]


def _checksum(found: list[float]) -> float:
    """The same in any order and layout."""
    with np.errstate(all="ignore"):
        return float(np.sort(found) @ np.linspace(1, 2, len(found)))


@storable
@dataclass(frozen=True)
class Options:
    """Which of a question's options were chosen, in any letter case."""

    offered: list[str]
    several: bool
    right: list[str] | None = None  # never in a handout, where any choice passes

    def chosen(self, value: Value) -> list[str] | None:
        """None if it is not a choice among the options."""
        options = {_option(each): each for each in self.offered}
        given = [_option(e if isinstance(e, str) else show(e)) for e in leaves(value)]
        if self.several and len(given) == 1 and given[0] not in options:
            given = [_option(each) for each in re.split(r"[,;\s]+", given[0])]
        if not {*given} <= options.keys() or (len(given) != 1 and not self.several):
            return None
        return sorted({options[each] for each in given})

    def accepts(self, outcome: Outcome, tolerance: Tolerance) -> bool:
        chosen = self.chosen(outcome.value) if isinstance(outcome, Returned) else None
        return chosen is not None and self.right in (None, chosen)

    def __str__(self) -> str:
        return f"{'a list of any' if self.several else 'one'} of {show(self.offered, 26)[1:-1]}"


def _option(text: str) -> str:
    return text.strip(" ().").casefold()


@storable
@dataclass(frozen=True)
class Prints:
    """What each example of an imported doctest prints. A stray print beside it is no fault."""

    outputs: list[str]

    def seen(self, value: Value, index: int) -> list[Value]:
        """What that example printed, showed and compared."""
        return [*items([*items(value)[index:], None][0]), None, None, None][:3]

    def first_difference(self, value: Value) -> int | None:
        for index, wanted in enumerate(self.outputs):
            texts = self.seen(value, index)[:2]
            if not any(isinstance(each, str) and _reads_as(each, wanted) for each in texts):
                return index
        return None

    def accepts(self, outcome: Outcome, tolerance: Tolerance) -> bool:
        return isinstance(outcome, Returned) and self.first_difference(outcome.value) is None


def _reads_as(got: str, wanted: str) -> bool:
    if got == wanted:
        return True
    from doctest import OutputChecker

    got, wanted = (_NUMPY_SCALAR.sub(lambda m: m[1] or m[2], each) for each in (got, wanted))
    return OutputChecker().check_output(wanted, got, 0)


@storable
@dataclass(frozen=True)
class Completes:
    """An imported test that passes by raising nothing. It may end in the points that it gives."""

    out_of: float = 0

    def share(self, outcome: Outcome) -> float:
        if not isinstance(outcome, Returned):
            return 0
        given = outcome.value
        if not (self.out_of and isinstance(given, float)):
            return 1
        return min(given / self.out_of, 1) if given > 0 else 0

    def accepts(self, outcome: Outcome, tolerance: Tolerance) -> bool:
        return self.share(outcome) == 1

    def __str__(self) -> str:
        return "no error"


Expectation = Union[Close, Between, Raises, Property, Outline, Options, Prints, Completes]
