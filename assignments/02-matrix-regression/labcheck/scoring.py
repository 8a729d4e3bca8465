"""What the generated Otter tests and nbgrader cells call. Both grade by whether a test raises.

They run at the notebook's end. Each check cell on the way has left its result here.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from .assessment import assess_here, better
from .key import Key, read_key
from .result import QuestionResult
from .wording import as_text

_FOLDER = Path(__file__).absolute().parent
_best: dict[tuple[str, bool], QuestionResult] = {}  # by question, and whether on hidden cases


class NotPassed(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the checker's frames, whose variables hold the key."""
        return str(self).strip().split("\n")


def remember(public: QuestionResult, namespace: dict[str, Any]) -> None:
    _best[public.name, False] = better(_best.get((public.name, False)), public)
    if key := hidden_key():
        _assess(key, True, public.name, namespace)


def hidden_key() -> Key | None:
    """Otter's zip has it beside this file, and an nbgrader course in hidden/."""
    courses = _FOLDER.parents if os.environ.get("NBGRADER_EXECUTION") else ()
    places = [_FOLDER / "hidden.json", *(each / nbgrader_key_path(read_key()) for each in courses)]
    return next((read_key(path) for path in places if path.is_file()), None)


def nbgrader_key_path(key: Key) -> str:
    return f"hidden/{key.lab}/key.json"


def public_cases(name: str, namespace: dict[str, Any]) -> None:
    result = _assess(read_key(), False, name, namespace)
    _require(result.status == "passed", result)


def validate(name: str, namespace: dict[str, Any]) -> None:
    """nbgrader's visible test, which carries no points when it grades."""
    if not (stage := os.environ.get("NBGRADER_EXECUTION")):
        _best.pop((name, False), None)  # in the student's own kernel, only the present counts
    if stage != "autograde":
        public_cases(name, namespace)


def hidden_main(name: str, namespace: dict[str, Any]) -> None:
    result = _assess(_hidden_key_or_fail(), True, name, namespace)
    _require(result.score > 0, result)


def hidden_edge(name: str, namespace: dict[str, Any]) -> None:
    result = _best.get((name, True)) or _assess(_hidden_key_or_fail(), True, name, namespace)
    _require(result.score == result.max_score, result)


def imported_test(name: str, label: str, namespace: dict[str, Any]) -> None:
    """One of a question's own, so that Otter can count their points."""
    key = _hidden_key_or_fail()
    result = _best.get((name, True)) if label != key.question(name).cases[0].label else None
    result = result or _assess(key, True, name, namespace)
    _require(label not in result.failed_tests, result)


def hidden_points(name: str, worth: float, namespace: dict[str, Any]) -> float:
    """nbgrader takes a cell's last value for its partial credit."""
    result = _assess(_hidden_key_or_fail(), True, name, namespace)
    _require(result.score > 0, result)
    return result.score * worth


def _assess(key: Key, hidden: bool, name: str, namespace: dict[str, Any]) -> QuestionResult:
    earlier = _best.get((name, hidden))
    if not (earlier and earlier.works):
        _best[name, hidden] = better(earlier, assess_here(key, namespace).explained(name))
    return _best[name, hidden]


def _hidden_key_or_fail() -> Key:
    if key := hidden_key():
        return key
    problem = (
        f"{nbgrader_key_path(read_key())} is missing. Copy hidden/ from the export into the "
        "course, beside source/."
    )
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        # An exception would be booked as the student's 0. A dead kernel fails the run.
        sys.modules["IPython"].get_ipython().kernel.log.critical(problem)
        os._exit(1)
    raise FileNotFoundError(problem)


def _require(passed: bool, result: QuestionResult) -> None:
    if not passed:
        raise NotPassed("\n" + as_text(result))
