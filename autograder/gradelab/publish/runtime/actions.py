"""GitHub Actions: a job summary, annotations, and outputs for autograding-grading-reporter."""

import base64
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gradelab.grade.results import Result
from gradelab.labcheck.key import Key
from gradelab.labcheck.wording import headline

from .summary import PROVISIONAL, log, markdown, title
from .upload import grade_push, pushed_points, read_spec

_SEE_SUMMARY = "See the summary of this run."


@dataclass
class Runner:
    """Points that are won or lost whole.

    The reporter's table counts passed tests and its annotation adds scores. With one such test
    to a runner, the two agree.
    """

    id: str
    question: str
    name: str
    points: float
    won_from: float  # the least score on the question that includes them
    test: str = ""  # or else they go with this imported test


def runners(key: Key) -> Iterator[Runner]:
    for number, question in enumerate(key.questions, 1):
        name, edge = question.name, question.edge_points
        label = f"q{number}-{re.sub('[^A-Za-z0-9]', '_', name)}"  # the reporter ignores case
        if not pushed_points(question):
            continue
        if question.kind == "tests" and not question.all_or_nothing:
            for at, case in enumerate(question.cases, 1):
                yield Runner(f"{label}-{at}", name, case.label, case.points or 0, 0, case.label)
            continue
        yield Runner(label, name, name, question.points - edge, question.points - edge)
        if edge:
            yield Runner(f"{label}-edge", name, f"{name}: edge cases", edge, question.points)


def main(bundle: Path) -> int:
    spec = read_spec(bundle)
    result = grade_push(spec)
    log(result)
    _append("GITHUB_STEP_SUMMARY", markdown(result))
    if result.status == "grader_fault":
        _annotate("error", title(result), "The grader failed, not your work. Run this job again.")
        return 1
    _annotate_result(result)
    results = {each.name: each for each in result.questions}
    for runner in runners(spec.key):
        own = results.get(runner.question)
        passed = bool(own and own.score >= runner.won_from and runner.test not in own.failed_tests)
        _append("GITHUB_OUTPUT", f"{runner.id}={_for_reporter(runner, passed)}\n")
    return 0


def _annotate_result(result: Result) -> None:
    """In the lab's own words only: nothing that a student wrote goes into a command."""
    _annotate("notice", title(result), PROVISIONAL)
    if result.status == "ungradable":
        _annotate("error", "Not graded", f"The notebook could not be read. {_SEE_SUMMARY}")
    for each in result.questions:
        if each.status not in ("passed", "unmarked"):
            level = "warning" if each.status in ("blocked", "not_attempted") else "error"
            advice = f"{each.mistake_name}.\n{each.hint}" if each.mistake else _SEE_SUMMARY
            _annotate(level, headline(each), advice)


def _annotate(level: str, heading: str, message: str) -> None:
    def escaped(text: str, special: str) -> str:
        return re.sub(f"[%\r\n{special}]", lambda found: f"%{ord(found[0]):02X}", text)

    print(f"::{level} title={escaped(heading, ':,')}::{escaped(message, '')}")


def _for_reporter(runner: Runner, passed: bool) -> str:
    """Without messages, since the reporter would print them to the log unescaped."""
    status = "pass" if passed else "fail"
    test = {"name": runner.name, "status": status, "score": runner.points if passed else 0}
    unused = {"message": "", "test_code": "", "filename": "", "line_no": 0, "duration": 0}
    report = {"version": 1, "status": status, "max_score": runner.points, "tests": [test | unused]}
    return base64.b64encode(json.dumps(report).encode()).decode()


def _append(variable: str, text: str) -> None:
    with open(os.environ.get(variable, os.devnull), "a", encoding="utf-8") as file:
        file.write(text)
