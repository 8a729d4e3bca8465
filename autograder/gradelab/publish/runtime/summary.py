"""A push's result for the student: as Markdown, and in the job's log."""

import re

from gradelab.grade.results import Result
from gradelab.labcheck.result import QuestionResult
from gradelab.labcheck.wording import STATUS_WORDS, as_text, printable
from gradelab.terminal import say

PROVISIONAL = "Your final grade comes from the same checks on other numbers."


def title(result: Result) -> str:
    if result.status == "grader_fault":
        return "No score"
    return f"Provisional score: {result.points:g} / {result.max_score:g}"


def markdown(result: Result) -> str:
    """Whatever a student may have written goes into a code block."""
    parts = [f"## {title(result)}", PROVISIONAL]
    if result.message:
        parts += ["### Not graded", _block(result.message)]
    if result.questions:
        header = ["| Question | Points | Result | Mistake |", "|:--|--:|:--|:--|"]
        parts.append("\n".join([*header, *map(_row, result.questions)]))
    for question in result.questions:
        if question.status not in ("passed", "not_attempted", "unmarked"):
            parts += [f"### `{question.name}`", _block(as_text(question))]
    if result.notes:
        parts += ["### Notes", _block("\n".join(result.notes))]
    return "\n\n".join(parts) + "\n"


def log(result: Result) -> None:
    texts = [title(result), result.message, *map(as_text, result.questions), *result.notes]
    say(*(line for text in texts if text for line in text.split("\n")))


def _row(question: QuestionResult) -> str:
    mistake = re.sub(r"([|*<])", r"\\\1", question.mistake_name)
    points = f"{question.score:g} / {question.max_score:g}"
    points = points if question.max_score else "later"
    status = "answered" if question.provisional else STATUS_WORDS[question.status]
    return f"| `{question.name}` | {points} | {status} | {mistake} |"


def _block(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text)}\n{fence}"
