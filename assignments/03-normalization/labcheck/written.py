"""Finding written answers and plots in a notebook, by the handout's cells around them."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches

from .storage import storable

MAX_CHARACTERS = 50_000
_GIST = 160
_MOST_FUZZY = 300  # cells; a notebook with more strange ones than this is matched exactly
_HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
# What the three tools put where an answer goes, and what Otter puts after one.
_PLACEHOLDER = re.compile(
    r"(?m)^\s*(_?Type your answer here, replacing this text\._?|(# )?YOUR (ANSWER|CODE) HERE|"
    r"raise NotImplementedError\(\)|\.\.\.(  # YOUR CODE HERE)?)\s*$"
)
_OTTERS_ENDING = re.compile(
    r"\A\s*<!-- END QUESTION -->|"
    r"## Submission\s+Make sure you have run|To double-check your work|grader\.(export|check_all)\("
)


@storable
@dataclass(frozen=True)
class Landmark:
    """A cell of the handout: one that is given, or else the place of a written answer."""

    gist: str
    length: int
    question: str = ""
    is_check: bool = False  # a peer's handout lacks these

    @classmethod
    def of(cls, source: str, question: str = "", is_check: bool = False) -> Landmark:
        text = _squeezed(source)
        return cls(text[:_GIST], len(text), question, is_check)


def _squeezed(source: str) -> str:
    return " ".join(_PLACEHOLDER.sub("", _HTML_COMMENT.sub("", source[:MAX_CHARACTERS])).split())


def positions(outline: Sequence[Landmark], cells: Mapping[int, str]) -> dict[int, int]:
    """The number of the notebook's cell for each given landmark that is there, by its index."""
    wanted = [("", index) if each.question else each.gist for index, each in enumerate(outline)]
    gists = {number: _squeezed(cells[number])[:_GIST] for number in sorted(cells)}
    known = {each.gist for each in outline}
    absent = sorted({each.gist for each in outline if not each.question} - {*gists.values()})
    strange = [number for number, gist in gists.items() if gist not in known]
    for number in strange if absent and len(strange) <= _MOST_FUZZY else ():
        extended = [each for each in absent if gists[number].startswith(each)]
        gists[number] = [*extended, *get_close_matches(gists[number], absent, 1, 0.8), ""][0]
    numbers = list(gists)
    matcher = SequenceMatcher(None, wanted, list(gists.values()), autojunk=False)
    return {
        first + step: numbers[at + step]
        for first, at, size in matcher.get_matching_blocks()
        for step in range(size)
    }


def answers(outline: Sequence[Landmark], cells: Mapping[int, str]) -> dict[str, dict[int, str]]:
    """By question, the cells that the student has written in or added there."""
    result: dict[str, dict[int, str]] = {each.question: {} for each in outline if each.question}
    found = positions(outline, cells) if result else {}
    indices, numbers, given = sorted(found), sorted(cells), set(outline)
    for index, place in enumerate(outline):
        if not place.question:
            continue
        at = bisect_left(indices, index)
        above = indices[at - 1] if at else None
        first = -1 if above is None else found[above]
        last = found[indices[at]] if at < len(indices) else math.inf
        # Some type their answer into the question's own cell.
        is_extended = (
            above is not None and len(_squeezed(cells[first])) > outline[above].length + 12
        )
        start, end = (bisect_left(numbers, each) for each in (first + (not is_extended), last))
        for number in numbers[start:end]:
            text = _HTML_COMMENT.sub("", cells[number][:MAX_CHARACTERS]).strip()
            if number > first and _OTTERS_ENDING.search(cells[number]):
                break
            if (mark := Landmark.of(text, place.question)).length and mark not in given:
                result[place.question][number] = text
    return result
