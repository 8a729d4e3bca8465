"""What a person needs of a lab to mark it and to judge likenesses. Students never get it."""

from dataclasses import dataclass, field
from typing import Any

from gradelab.labcheck.storage import storable

NotebookCell = dict[str, Any]  # as in a notebook's JSON


@storable
@dataclass(frozen=True)
class QuestionGuide:
    prompt: list[NotebookCell]
    model_answer: list[NotebookCell]
    rubric: dict[str, float]


@storable
@dataclass(frozen=True)
class Guide:
    questions: dict[str, QuestionGuide] = field(default_factory=dict)
    given: list[str] = field(default_factory=list)  # the text that every student has
    right_answers: list[str] = field(default_factory=list)  # the code that the author foresaw
    known_mistakes: list[str] = field(default_factory=list)

    @property
    def given_texts(self) -> set[str]:
        return {each.strip() for each in self.given}
