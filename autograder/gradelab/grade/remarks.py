"""What the student and the instructor should know beyond the scores: what was skipped, and why."""

from dataclasses import replace
from difflib import get_close_matches

from gradelab.labcheck.findings import STOPS
from gradelab.labcheck.key import Outcome
from gradelab.labcheck.result import QuestionResult
from gradelab.read.program import Program, in_prose
from gradelab.read.statements import Statement

MAX_NOTES = 20
MAX_CODE_CHARACTERS = 6000


def with_context(result: QuestionResult, program: Program) -> tuple[QuestionResult, str | None]:
    """The result with the student's code and, for a missing answer, where it may have gone.

    Also returns a reason for the instructor to look, if there is one.
    """
    name, definition = result.name, program.definitions.get(result.name)
    result.code = definition.without_docstring[:MAX_CODE_CHARACTERS] if definition else ""
    if result.status != "not_attempted":
        return result, None
    for where, part in reversed(program.unreadable):
        if name in part.defines:
            lines = [line.strip() for line in part.source.split("\n")]
            message = f"Its definition cannot be run ({where}, line {part.line}): {part.reason}."
            line = lines[part.line_in_source] if part.line_in_source < len(lines) else ""
            code = part.source[:MAX_CODE_CHARACTERS]
            return replace(
                result, status="error", message=message, line=line[:300], code=code
            ), None
    if cell := in_prose(program.notebook, name):
        message = (
            f"The answer is in {cell}, a Markdown or raw cell, which never runs. Make it a "
            "code cell."
        )
        return replace(
            result, message=message
        ), f"`{name}` is answered in a Markdown cell ({cell})."
    if definition is None:
        others = {
            each.lower(): each for one in program.places for each in one.binds - program.functions
        }
        for similar in get_close_matches(name.lower(), others, 1, 0.85):
            message = f"There is no function `{name}`, but there is `{others[similar]}`. Rename it."
            return replace(
                result, message=message
            ), f"`{name}` may be misspelt as `{others[similar]}`."
    elif not definition.is_stub and "NotImplementedError" not in definition.source:
        return replace(
            result, status="error", message="Its definition did not run: see the notes."
        ), None
    return result, None


def lacks_something(
    outcomes: list[Outcome], skipped: dict[Statement, Outcome], defined: bool
) -> bool:
    """Whether a failure may come from what the grader lacks, and not from the mathematics."""
    errors = {outcome.get("error") for outcome in outcomes}
    absent = {"ModuleNotFoundError", "ImportError", "FileNotFoundError", "PermissionError"}
    setup_lacked = any(
        each.get("error", "") in absent or "stopped" in each for each in skipped.values()
    )
    needs_threads = any("start new thread" in each.get("detail", "") for each in outcomes)
    return (
        needs_threads
        or bool(errors & absent)
        or (setup_lacked and ("NameError" in errors or not defined))
    )


def notes(program: Program, skipped: dict[Statement, Outcome]) -> list[str]:
    lines = [
        f"Skipped {where}, line {part.line}: {part.reason}." for where, part in program.unreadable
    ]
    for statement, outcome in skipped.items():
        if "stopped" in outcome:
            why = STOPS[outcome["stopped"]]
        else:
            why = f"It raised {outcome.get('error')}: {outcome.get('detail', '')}"
        lines.append(f"Skipped {program.place(statement)}. {why}")
    if len(lines) > MAX_NOTES:
        lines[MAX_NOTES:] = [f"… and {len(lines) - MAX_NOTES} more."]
    if program.left_out:
        places = ", ".join(program.left_out[:MAX_NOTES]) + (
            "…" if program.left_out[MAX_NOTES:] else ""
        )
        lines.append(f"Skipped statements that no graded function needs, in {places}.")
    return lines
