"""The input, the expected result and the student's, as feedback shows them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from .backports import strict_zip
from .expectations import Close, Prints, Property
from .findings import Trial
from .key import Question
from .outcomes import Raised, Returned
from .probes import Inspect, Read
from .result import Example
from .scripts import Script
from .values import Value, show

_MOST_SHOWN = 2000


def example_of(
    question: Question, trial: Trial, trials: Sequence[Trial], parameters: Sequence[str]
) -> Example | None:
    """For a failing trial. `parameters` are as the student named them."""
    probe, wanted, outcome = trial.case.probe, trial.case.expectation, trial.outcome
    if isinstance(probe, Read):  # its value, as it was seen before any secret, and never the key's
        seen = (each for each in trials if each.quotable and each.case.probe == probe)
        got = next((show(each.value) for each in seen if isinstance(each.outcome, Returned)), "")
        return Example(probe.show([]), "", got[:_MOST_SHOWN])
    if not trial.case.public or isinstance(probe, Inspect):
        return None
    names = [name for name in parameters if name.isidentifier() and len(name) < 50]
    call = probe.show(names if len(names) >= len(probe.arguments) else [])
    expected, got = str(wanted), _show_value(question, trial.value)
    if isinstance(wanted, Close):
        expected = _show_value(question, trial.case.expected)
    elif isinstance(wanted, Property):
        expected = f"{trial.case.label}: {wanted}"
        with suppress(Exception):
            got = f"{trial.case.label}: {show(wanted.measured(trial.value))}"
    elif isinstance(wanted, Prints) and isinstance(probe, Script):
        expected = (len(wanted.outputs) == 1 and wanted.outputs[0].strip()) or "no error"
        if isinstance(outcome, Returned):
            at = wanted.first_difference(outcome.value) or 0
            call = Script(probe.style, probe.parts[: at + 1]).show([])
            expected = wanted.outputs[at].strip() or "no output"
            got = str(wanted.seen(outcome.value, at)[0]).strip()[:_MOST_SHOWN] or "None"
    if not isinstance(outcome, Returned):
        got = outcome.error if isinstance(outcome, Raised) else "no result"
    return Example(call, expected, got if trial.quotable else "")


def _show_value(question: Question, value: Value) -> str:
    if question.parts and isinstance(value, list) and len(value) == len(question.parts):
        parts = strict_zip(question.parts, value)
        return "\n".join(f"{name} = {show(part)}" for name, part in parts)[:_MOST_SHOWN]
    return show(value)[:_MOST_SHOWN]
