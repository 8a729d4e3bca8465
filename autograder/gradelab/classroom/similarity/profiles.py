"""All that is compared of one submission, without what the handout or the author supplied."""

import re
from array import array
from functools import cached_property

from msgspec import Struct

from gradelab.grade.guide import Guide
from gradelab.grade.results import Result
from gradelab.labcheck.result import QuestionResult
from gradelab.notebook.reading import Notebook

from .traits import KIND_BITS, Kind, number, shape, spelling, traits_of

_MARKER = re.compile(r"(?m)# *(?:BEGIN|END) SOLUTION|[^#\s] *# SOLUTION\b")


class Profile(Struct, array_like=True):
    traits: bytes  # 64-bit numbers
    # By question, and 0 where there is none: the shape of its code, and how it is wrong.
    shapes: list[int]
    faults: list[int]
    solution_words: int  # how many runs of its comments and prose are the solution's
    has_markers: bool
    was_run: bool  # it holds the output of a check
    verbatim: list[bool]  # by question, whether its code is the solution's, names included

    @property
    def is_plain(self) -> bool:
        """Two people could each have typed this very file."""
        return not (self.traits or self.solution_words or self.has_markers or self.was_run)


class Profiler:
    def __init__(self, guide: Guide, questions: list[str]) -> None:
        self._guide, self._questions = guide, questions
        self._given = guide.given_texts
        self._model = {
            name: [(cell["source"], cell["cell_type"] == "code") for cell in each.model_answer]
            for name, each in guide.questions.items()
        }

    def profile(self, result: Result, notebook: Notebook | None) -> Profile:
        """Without the notebook, from the answers that the result holds."""
        cells = [(each.code, True) for each in result.questions]
        if notebook:
            cells = [(text, at in notebook.code) for at, text in notebook.cells.items()]
        own = [(text, is_code) for text, is_code in cells if text.strip() not in self._given]
        traits = set[int]().union(*(traits_of(*each) for each in own))
        answers = {each.name: each for each in result.questions if _is_code(each)}
        return Profile(
            array("q", traits - self._foreseen).tobytes(),
            [shape(answers[each].code) if each in answers else 0 for each in self._questions],
            [_fault(answers[each]) if each in answers else 0 for each in self._questions],
            len(traits & self.solution_traits),
            self._is_marked_as_solution("\n".join(text for text, is_code in own if is_code)),
            bool(notebook and notebook.saved.checked),
            [self._is_verbatim(answers.get(each)) for each in self._questions],
        )

    @cached_property
    def right_shapes(self) -> set[int]:
        return set(map(shape, (*self._guide.right_answers, *map(self._model_code, self._model))))

    @cached_property
    def mistaken_shapes(self) -> set[int]:
        return set(map(shape, self._guide.known_mistakes))

    @cached_property
    def solution_traits(self) -> set[int]:
        traits = (traits_of(*cell) for cells in self._model.values() for cell in cells)
        own = set[int]().union(*traits) - self._handout
        return {each for each in own if each % (1 << KIND_BITS) != Kind.CODE}

    @cached_property
    def _handout(self) -> set[int]:
        return set[int]().union(
            *(traits_of(e, kind) for e in self._given for kind in (True, False))
        )

    @cached_property
    def _foreseen(self) -> set[int]:
        guide = self._guide
        code = (*guide.right_answers, *guide.known_mistakes, *map(self._model_code, self._model))
        return self._handout.union(self.solution_traits, *(traits_of(e, True) for e in code))

    def _model_code(self, question: str) -> str:
        return "\n".join(text for text, is_code in self._model.get(question, ()) if is_code)

    def _is_marked_as_solution(self, code: str) -> bool:
        return bool("SOLUTION" in code and _MARKER.search(code)) and not any(
            map(_MARKER.search, self._given)
        )

    def _is_verbatim(self, answer: QuestionResult | None) -> bool:
        return bool(answer and spelling(answer.code) == spelling(self._model_code(answer.name)))


def _is_code(answer: QuestionResult) -> bool:
    return bool(answer.code) and answer.status not in ("unmarked", "not_attempted")


def _fault(answer: QuestionResult) -> int:
    """Only wrong values count. One error, such as a lost import, may spoil many answers alike."""
    how = answer.mistake or answer.behaviour
    return number(how) if how and answer.status in ("failed", "partial") else 0
