"""The ways in which a probe can end."""

from __future__ import annotations

import linecache
import re
import sys
import traceback
from dataclasses import dataclass
from typing import Any, Literal, Union

from .comparison import Tolerance, same
from .storage import storable
from .values import Value, leaves

MAX_TEXT = 300
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")  # frames, not functions
_VARIABLE = re.compile(r"(?<![\w.])[^\W\d]\w*")
TEST_FILE = "<test "  # begins the file name of an imported test's code

StopReason = Literal["calls", "time", "blocked", "memory", "disk", "threads", "crash"]

_STOPS: dict[StopReason, str] = {
    "calls": "It was still looping long after it should have stopped, so it was stopped. "
    "Check that the condition that ends the loop can become true.",
    "time": "It ran out of time and was stopped. Look for a loop that never ends.",
    "blocked": "It sat waiting for something that never came, and was stopped.",
    "memory": "It ran out of memory. Look for an array or a list that grows far too large.",
    "disk": "It wrote too much to disk, and was stopped.",
    "threads": "It started too many threads, and was stopped.",
    "crash": "It made Python exit or crash.",
}


@storable
@dataclass(frozen=True)
class Returned:
    value: Value
    printed: bool = False  # kept only where it returned None


@storable
@dataclass(frozen=True)
class Raised:
    error: str  # the exception's nearest built-in class
    detail: str = ""
    subclass: str = ""  # its own, where that differs
    line: str = ""
    inside: str = ""  # the student's function that raised
    shapes: str = ""  # of the arrays on that line
    test_line: str = ""  # of the imported test that was running

    def __post_init__(self) -> None:
        if max(map(len, vars(self).values())) > MAX_TEXT:
            raise ValueError("too long")

    @classmethod
    def of(cls, error: BaseException, namespace: dict[str, Any]) -> Raised:
        # A student's own subclass of ValueError is still a ValueError.
        kind = next(each for each in type(error).__mro__ if each.__module__ == "builtins")
        texts = [kind.__name__, str(error), "" if type(error) is kind else type(error).__name__]
        place, test_line = ["", "", ""], ""
        for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
            code = frame.f_code
            if code.co_filename.startswith(TEST_FILE):
                test_line = linecache.getline(code.co_filename, number or 0)
            elif frame.f_globals is namespace and place[1] in _COMPREHENSIONS:
                place[1] = code.co_name
            elif frame.f_globals is namespace and not place[1]:
                line = linecache.getline(code.co_filename, number or 0)
                is_about_shapes = isinstance(error, (ValueError, IndexError))
                place = [line, code.co_name, _shapes(line, frame.f_locals) * is_about_shapes]
        texts += [*place, test_line]
        return cls(*(text.strip()[:MAX_TEXT].encode(errors="replace").decode() for text in texts))

    @property
    def sentence(self) -> str:
        return f"It raised {self.subclass or self.error}: {self.detail}".rstrip(":. ") + "."

    @property
    def is_a_failed_test(self) -> bool:
        return self.error == "AssertionError" and bool(self.test_line) and not self.line

    @property
    def missing_name(self) -> str | None:
        found = re.match(r"name '(\w+)' is not defined", self.detail)
        return found[1] if found else None


def _shapes(line: str, variables: dict[str, Any]) -> str:
    names = dict.fromkeys(_VARIABLE.findall(line))
    shapes = {name: getattr(variables.get(name), "shape", None) for name in names}
    return ", ".join(
        f"`{name}` is {each}" for name, each in shapes.items() if type(each) is tuple and each
    )


@storable
@dataclass(frozen=True)
class Stopped:
    reason: StopReason

    @property
    def sentence(self) -> str:
        return _STOPS[self.reason]

    @property
    def is_timeout(self) -> bool:
        return self.reason in ("calls", "time", "blocked")


@storable
@dataclass(frozen=True)
class TooLong:
    """In a key only: a known mistake's value that has too many numbers to store."""

    more_than: int


if sys.version_info >= (3, 10):
    Outcome = Returned | Raised | Stopped  # which `isinstance` takes
else:
    Outcome = Union[Returned, Raised, Stopped]


def matches(outcome: Outcome, known: Outcome | TooLong, tolerance: Tolerance) -> bool:
    """Whether a probe ended as it does for a known mistake."""
    if isinstance(outcome, Returned):
        if isinstance(known, TooLong):
            return len(leaves(outcome.value)) > known.more_than
        return isinstance(known, Returned) and same(outcome.value, known.value, tolerance)
    if isinstance(outcome, Raised) and isinstance(known, Raised):
        # NumPy's integers have 32 bits in a browser.
        got, wanted = (each.detail.replace("int32", "int64") for each in (outcome, known))
        return (outcome.error, got) == (known.error, wanted)
    return outcome == known
