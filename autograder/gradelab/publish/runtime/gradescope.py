"""Gradescope: from submission/ to results/results.json."""

import json
from pathlib import Path
from typing import Any

from gradelab.files import read_text, write_tree
from gradelab.grade.results import Result
from gradelab.labcheck.result import QuestionResult
from gradelab.labcheck.wording import as_text, printable
from gradelab.terminal import say

from .upload import grade_upload, read_spec

MEMORY_MB = 384  # of the container's 768; the grader and the warm process need the rest
_PUBLIC_ONLY = (
    "The public checks carry no points. Your score comes from the same checks on other numbers."
)


def main(bundle: Path) -> int:
    result = grade_upload(read_spec(bundle), Path("submission"), MEMORY_MB)
    say(*result.attention)  # only staff see what is printed
    if result.status == "grader_fault":
        return 1  # with no results, Gradescope says that the autograder failed
    report = _report(result, read_text(bundle / "visibility.txt").strip())
    write_tree(Path("results"), {"results.json": json.dumps(report, indent=1)})
    return 0


def _report(result: Result, visibility: str) -> dict[str, Any]:
    """The scored rows wait, or resubmitting would probe the hidden cases."""
    public = [
        _test(each, f"{each.name}: public checks", "visible")
        for each in result.public_questions or ()
    ]
    scored = [
        {**_test(each, each.name, visibility), "score": each.score, "max_score": each.max_score}
        for each in result.questions
        if each.status != "unmarked"  # its points are in Gradescope's outline
    ]
    return {
        "score": result.raw_score or 0,
        "output": printable("\n".join([result.message or _PUBLIC_ONLY, *result.notes])),
        "output_format": "text",  # the default would render a student's HTML
        "stdout_visibility": "hidden",
        "tests": [*public, *scored],
    }


def _test(question: QuestionResult, name: str, visibility: str) -> dict[str, Any]:
    verdict = {"status": "passed" if question.status == "passed" else "failed"}
    return {
        "name": name,
        **({} if question.status == "unmarked" else verdict),
        "output": as_text(question),
        "output_format": "text",
        "visibility": visibility,
    }
