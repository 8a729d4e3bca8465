"""Where an answer may have gone, when a notebook's run did not define it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from .diagnosis import marked
from .execution import Cells, Failure
from .key import Key, Question, cell_digest
from .marks import Mark
from .outcomes import Raised
from .result import QuestionResult
from .written import Landmark

MAX_CODE_CHARACTERS = 50_000
_FUNCTION = re.compile(r"(?m)^[ \t]*(?:(?:def|class)\s+(\w+)|(\w+)\s*=\s*lambda\b)")
_ASSIGNED = re.compile(r"(?m)^(\w+(?: *, *\w+)*) *(?::[^=\n]+)?=(?!=)")


def defined_in(source: str) -> list[str]:
    return [by_def or by_lambda for by_def, by_lambda in _FUNCTION.findall(source)]


def assigned_in(source: str) -> list[str]:
    return [name for names in _ASSIGNED.findall(source) for name in re.findall(r"\w+", names)]


def names_in(source: str, question: Question) -> list[str]:
    """Those that it binds in the way in which an answer to the question would."""
    is_code = question.kind in ("function", "class")
    return defined_in(source) + ([] if is_code else assigned_in(source))


def explain_missing(
    result: QuestionResult, failures: Sequence[Failure], code: Cells, prose: Cells, key: Key
) -> tuple[QuestionResult, str | None]:
    """Also returns a reason for the instructor to look, if there is one."""
    question = key.question(result.name)
    stubs = {digest for digest, name in key.stubs.items() if name == result.name}
    if stubs and not result.score and stubs <= {*map(cell_digest, code.values())}:
        others = (each for each in code.values() if cell_digest(each) not in stubs)
        others = (each for each in others if Landmark.of(each) not in key.outline)
        if not any({*question.defines} & {*names_in(each, question)} for each in others):
            message = "Its cell is as it was handed out."
            blank = QuestionResult(result.name, 0, result.max_score, "not_attempted", None, message)
            return replace(blank, failed_tests=result.failed_tests), None
    if result.status != "not_attempted":
        return result, None
    explanations = (_explain(result, name, failures, code, prose, key) for name in question.defines)
    return next(filter(None, explanations), (result, None))


def _explain(
    result: QuestionResult,
    name: str,
    failures: Sequence[Failure],
    code: Cells,
    prose: Cells,
    key: Key,
) -> tuple[QuestionResult, str | None] | None:
    question = key.question(result.name)
    for failure in reversed(failures):
        span, outcome = failure.span, failure.outcome
        if name in names_in(text := span.text(code), question):
            message = f"Its definition cannot be run (cell {span.cell}). {outcome.sentence}"
            line = outcome.line if isinstance(outcome, Raised) else ""
            shown = text.strip()[:MAX_CODE_CHARACTERS]
            result = marked(result, [Mark("raises", name, line)] if line else [])
            return replace(result, status="error", message=message, line=line, code=shown), None
    for cell, source in prose.items():
        if re.search(rf"(def|class) {name}[(:]", source):
            message = (
                f"The answer is in cell {cell}, a Markdown or raw cell, which never runs. Make it "
                "a code cell."
            )
            concern = f"`{name}` is answered in a Markdown cell (cell {cell})."
            return replace(result, message=message), concern
    defined = {
        each.lower(): each for source in code.values() for each in names_in(source, question)
    }
    taken = {each for other in key.checked for each in other.defines}
    others = [lower for lower, each in defined.items() if each not in taken]
    if name not in defined.values():
        for similar in get_close_matches(name.lower(), others, 1, 0.85):
            noun = "" if question.kind == "tests" else f"{question.kind} "
            message = f"There is no {noun}`{name}`, but there is `{defined[similar]}`. Rename it."
            concern = f"`{name}` may be misspelt as `{defined[similar]}`."
            return replace(result, message=message), concern
    return None
