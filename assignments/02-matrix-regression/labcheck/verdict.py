"""From a function's outcomes to its score and feedback. This is where the grading rules live."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace

from .arguments import show_call
from .findings import GENERAL_MISTAKES, Trial, finding, general_mistake, known_mistake
from .key import Case, Outcome, Question
from .reach import Reach
from .result import Example, QuestionResult, QuestionStatus
from .values import is_right, leaves, show


@dataclass
class Attempt:
    """One run of a function over a question's cases."""

    reach: Reach
    outcomes: list[Outcome]
    saw_solutions: bool = False


def assess(
    question: Question,
    attempt: Attempt,
    passed: Callable[[str], bool],
    retry: Callable[[list[str]], Attempt] | None,
) -> QuestionResult:
    """Judge an attempt so that one mistake costs once.

    `retry` runs the function again on correct versions of the earlier functions it builds on.
    Where students could read those, there is none, and the result says what to fix first.
    """
    result = judge(question, attempt)
    if result.status in ("passed", "not_attempted"):
        return result
    uses = builds_on(question, attempt.reach)
    broken = [name for name in uses if not passed(name)]
    if retry and uses:
        second = judge(question, retry(uses))
        # The first run can be quoted, so it is the one to show if both say the same.
        both_raise = second.status == result.status == "error"
        is_alike = second.mistake == result.mistake and (second.mistake or both_raise)
        if second.score > result.score or (
            second.score == result.score and broken and not is_alike
        ):
            note = f"Checked with a correct {_listed(broken or uses)} in place of yours."
            return replace(second, message=f"{second.message} {note}", helped=True)
    elif broken:
        message = f"It builds on {_listed(broken)}. Fix `{broken[0]}` first, then check this again."
        return QuestionResult(
            question.name, result.score, question.points, "blocked", None, message
        )
    return result


def builds_on(question: Question, reach: Reach) -> list[str]:
    return [
        name for name in question.earlier if name in question.passed_in or name in reach["uses"]
    ]


def judge(question: Question, attempt: Attempt) -> QuestionResult:
    name, points = question.name, question.points
    if not attempt.reach["defined"]:
        message = f"There is no function `{name}`. Run its cell, and keep the name as it is."
        return QuestionResult(name, 0, points, "not_attempted", message=message)
    trials = [
        Trial(
            case,
            outcome,
            right=is_right(outcome, case, question.tolerance),
            quotable=case.public and not attempt.saw_solutions,
        )
        for case, outcome in zip(question.cases, attempt.outcomes, strict=False)
    ]
    if all(_is_stub(name, trial.outcome) for trial in trials if not trial.case.edge):
        message = "Replace the line `raise NotImplementedError()` with your code."
        return QuestionResult(name, 0, points, "not_attempted", message=message)

    scored = [trial for trial in trials if not trial.case.public] or trials
    if all(trial.right for trial in scored):
        slopes = _slope_check(question, trials[0]) if trials[0].right else ""
        return QuestionResult(name, points, points, "passed", None, "Passed.", slope_check=slopes)
    if not all(trial.right for trial in scored if not trial.case.edge):
        return _diagnose(question, attempt, trials, [t for t in trials if not t.case.edge])
    label = next(trial.case.label for trial in trials if trial.case.edge and not trial.right)
    result = _diagnose(question, attempt, trials, [t for t in trials if t.case.label == label])
    return replace(result, score=points - question.edge_points, status="partial")


def _is_stub(name: str, outcome: Outcome) -> bool:
    return outcome.get("error") == "NotImplementedError" and outcome.get("inside") == name


def _diagnose(
    question: Question, attempt: Attempt, trials: list[Trial], scope: list[Trial]
) -> QuestionResult:
    failures = [trial for trial in scope if not trial.right]
    first = failures[0]
    message = f"Case “{first.case.label}”: {finding(question, failures)}"
    strays = [name for name in question.notebook_names if name in attempt.reach["strays"]]
    if strays:
        mistake: str | None = "uses-a-notebook-variable"
        message += f" It reads {_listed(strays)} from outside the function."
    else:
        mistake = known_mistake(question, trials, scope) or general_mistake(question, failures)
    mistake_name, hint = {**GENERAL_MISTAKES, **question.mistakes}.get(mistake or "", ["", ""])
    return QuestionResult(
        question.name,
        0,
        question.points,
        _status(first.outcome),
        mistake,
        message,
        mistake_name,
        hint,
        line=first.outcome.get("line", "") if first.quotable else "",
        example=_example(question, first) if first.case.public else None,
        slope_check=_slope_check(question, first),
        behaviour="" if mistake else _behaviour(trials),
    )


def _status(outcome: Outcome) -> QuestionStatus:
    if outcome.get("stopped") in ("calls", "time", "blocked"):
        return "timeout"
    return "failed" if "value" in outcome else "error"


def _example(question: Question, trial: Trial) -> Example:
    call = show_call(question.name, question.parameters, trial.case.args)
    got = _show_outcome(question, trial.outcome) if trial.quotable else ""
    return Example(call, _show_expected(question, trial.case), got)


def _show_expected(question: Question, case: Case) -> str:
    if case.between:
        return f"any number from {show(case.between[0])} to {show(case.between[1])}"
    return _show_outcome(question, case.accepted[0])


def _show_outcome(question: Question, outcome: Outcome) -> str:
    if "value" not in outcome:
        return outcome.get("error", "no result")
    value = outcome["value"]
    if question.parts and isinstance(value, list) and len(value) == len(question.parts):
        parts = zip(question.parts, value, strict=True)
        return "\n".join(f"{name} = {show(part)}" for name, part in parts)[:2000]
    return show(value)[:2000]


def _slope_check(question: Question, trial: Trial) -> str:
    if trial.case.slopes is None or not trial.quotable or trial.outcome.get("value") is None:
        return ""
    return (
        f"Finite differences: on the example, nudging each parameter and watching "
        f"{question.slope_of} gives the slopes {show(trial.case.slopes)}. "
        f"Your gradient is {show(trial.outcome['value'])[:300]}."
    )


def _behaviour(trials: list[Trial]) -> str:
    """Public cases only, so that it tells nothing about the hidden ones."""
    outcomes = [trial.outcome for trial in trials if trial.case.public]
    seen = [
        [f"{leaf + 0.0:.4g}" if isinstance(leaf, float) else leaf for leaf in leaves(each["value"])]
        if "value" in each
        else each.get("error") or each.get("stopped")
        for each in outcomes
    ]
    return f"{zlib.crc32(repr(seen).encode()):08x}"


def _listed(names: list[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last
