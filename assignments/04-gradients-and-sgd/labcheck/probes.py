"""What runs beside the student's code, and records how that ended. It judges nothing."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, Union

import numpy as np

from .arguments import Argument, GivenFunction, TooManyCalls
from .outcomes import Outcome, Raised, Returned, Stopped
from .quiet import Sink, do_nothing, quietly
from .rules import breach
from .scripts import Script
from .storage import storable
from .values import to_value
from .watchdog import TimeIsUp

_LINE_WIDTH = 100


@storable
@dataclass(frozen=True)
class Call:
    """Calls the answer with the arguments or, given `use`, hands both to that function."""

    function: str
    arguments: list[Argument]
    use: GivenFunction | None = None
    first: int | None = None  # the result is an iterator, and this many items are taken

    def run(self, namespace: dict[str, Any]) -> object:
        answer, arguments = namespace[self.function], [e.make(namespace) for e in self.arguments]
        result = self.use.make(namespace)(answer, *arguments) if self.use else answer(*arguments)
        if self.first is None or result is None:
            return result
        if not isinstance(result, Iterator):
            raise TypeError(f"it should `yield` its items, and returned a {type(result).__name__}")
        return islice(result, self.first)

    def show(self, parameters: Sequence[str]) -> str:
        """Code that can be pasted into a cell, and that overwrites none of the student's names."""
        names = [f"{name}=" for name in parameters if not self.use] or [""] * len(self.arguments)
        shown = [f"{name}{each}" for name, each in zip(names, self.arguments)]
        given = [each for each in [self.use, *self.arguments] if isinstance(each, GivenFunction)]
        lines = [line for each in given for line in each.definitions()]
        called, shown = (self.use, [self.function, *shown]) if self.use else (self.function, shown)
        call = f"{called}({', '.join(shown)})"
        if len(call) > _LINE_WIDTH:
            call = "".join([f"{called}(\n", *(f"    {each},\n" for each in shown), ")"])
        if self.first is not None:
            call = f"[item for _, item in zip(range({self.first}), {call})]"
        return "\n".join([*dict.fromkeys(lines), call])


@storable
@dataclass(frozen=True)
class Read:
    variable: str
    use: GivenFunction | None = None

    @property
    def arguments(self) -> list[Argument]:
        return []

    def run(self, namespace: dict[str, Any]) -> object:
        if self.use:
            return self.use.make(namespace)(namespace[self.variable])
        if isinstance(value := namespace[self.variable], Iterator):
            raise TypeError("it is an iterator, which can be read only once. Make it a list")
        return value

    def show(self, parameters: Sequence[str]) -> str:
        return Call(self.variable, [], self.use).show([]) if self.use else self.variable


@storable
@dataclass(frozen=True)
class Inspect:
    """Gives the first breach of a rule of method, as `rules.breach` does."""

    function: str
    forbidden: list[str]
    exempt: list[str]

    @property
    def arguments(self) -> list[Argument]:
        return []

    def run(self, namespace: dict[str, Any]) -> object:
        return breach(self.function, self.forbidden, self.exempt, namespace)

    def show(self, parameters: Sequence[str]) -> str:
        return ""


Probe = Union[Call, Read, Inspect, Script]


def observe(probes: Sequence[Probe], namespace: dict[str, Any]) -> list[Outcome]:
    with observing() as observe_one:
        return [observe_one(probe, namespace) for probe in probes]


@contextmanager
def observing(
    ignore_warnings: bool = False,
) -> Iterator[Callable[[Probe, dict[str, Any]], Outcome]]:
    """By default under the notebook's own settings for warnings, which are put back afterwards."""
    with quietly() as output, warnings.catch_warnings(), np.errstate():
        warnings.showwarning = do_nothing
        if ignore_warnings:
            warnings.simplefilter("ignore")
            np.seterr(all="ignore")
        yield partial(_observe, output=output)


def _observe(probe: Probe, namespace: dict[str, Any], output: Sink) -> Outcome:
    output.written = False
    try:
        try:
            value = to_value(probe.run(namespace))
        except (FloatingPointError, Warning):  # a setting made for debugging costs no points
            with warnings.catch_warnings(), np.errstate(all="ignore"):
                warnings.simplefilter("ignore")
                value = to_value(probe.run(namespace))
    except TooManyCalls:
        return Stopped("calls")
    except (TimeIsUp, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:
        return Raised.of(error, namespace)
    return Returned(value, printed=value is None and output.written)
