"""Keys for answers. Those with one key are the same to a marker, and get one mark."""

import re
from collections.abc import Callable, Mapping

from gradelab.files import digest
from gradelab.grade.results import Result
from gradelab.labcheck.result import QuestionResult
from gradelab.labcheck.written import MAX_CHARACTERS
from gradelab.notebook.outputs import ShownCell

BLANK = "blank"
_WRITTEN, _WRONG = "written-", "wrong-"
_ADDRESS = re.compile(r"\bat 0x[0-9a-fA-F]+")  # differs in every run


def answer_keys(
    result: Result, cells: Callable[[], Mapping[int, ShownCell]], before: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """By question, its key and then those that it had under earlier checks."""
    keys = {each.name: _key(each, cells) for each in result.questions}
    return {
        name: list(dict.fromkeys([key, *before.get(name, ())])) for name, key in keys.items() if key
    }


def is_written(key: str) -> bool:
    return not key.startswith(_WRONG)


def _key(answer: QuestionResult, cells: Callable[[], Mapping[int, ShownCell]]) -> str:
    if answer.status == "unmarked":
        if not answer.code:
            return BLANK
        shown = [cell for number in answer.cells if (cell := cells().get(number))]
        saved = (text for each in shown for _, text in (*each.outputs, *each.attachments.items()))
        text = _as_it_reads(answer.code, shown)
        return _WRITTEN + _digest(text, *(_ADDRESS.sub("", each) for each in saved))
    if answer.status == "not_attempted" or answer.score >= answer.max_score:
        return ""
    # The behaviour is of the public cases only, so the finding has to agree as well.
    how = [answer.mistake] if answer.mistake else [answer.behaviour or answer.code, answer.message]
    return _WRONG + _digest(f"{answer.score:g}", *how, *answer.failed_tests)


def _as_it_reads(answer: str, cells: list[ShownCell]) -> str:
    """White space means nothing in plain prose. In code, and in nested lists, it does."""
    if len(answer) >= MAX_CHARACTERS:  # the result holds only its beginning
        answer = "\n".join([answer, *(each.source for each in cells)])
    lines = [each.rstrip() for each in answer.split("\n") if each.strip()]
    has_code = "`" in answer or any(each.is_code for each in cells)
    is_laid_out = has_code or any(each[0].isspace() for each in lines)
    return "\n".join(lines) if is_laid_out else " ".join(answer.split())


def _digest(*texts: str) -> str:
    return digest(each.encode(errors="replace") for each in texts)[:14]
