"""What the generated Otter tests and nbgrader cells call. Both grade by whether a test raises."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .key import Key
from .local import Checker
from .notebook import public_key
from .result import QuestionResult
from .wording import as_text


def public_cases(name: str, namespace: dict[str, Any]) -> None:
    result = Checker(public_key(), namespace).result(name)
    _require(result.status == "passed", result)


class HiddenCases:
    """The scored cases of one question, from a private key that holds that question alone."""

    def __init__(self, key_json: str) -> None:
        private = Key.from_json(key_json)
        (question,) = private.questions
        # The public cases of earlier questions are enough to tell which of them are broken.
        self._key = replace(private, questions=[question, *public_key().questions])
        self._name = question.name
        self._result: QuestionResult | None = None

    def main(self, namespace: dict[str, Any]) -> None:
        self._result = Checker(self._key, namespace).result(self._name)
        _require(self._result.status in ("passed", "partial"), self._result)

    def edge(self, namespace: dict[str, Any]) -> None:
        result = self._result or Checker(self._key, namespace).result(self._name)
        _require(result.status == "passed", result)


def _require(passed: bool, result: QuestionResult) -> None:
    if not passed:
        raise AssertionError("\n" + as_text(result))
