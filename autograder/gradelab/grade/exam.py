"""Everything that grading one lab needs, as data that can be stored or sent to another machine."""

import json
from dataclasses import dataclass, field
from functools import cached_property

from gradelab.labcheck.key import Key

from .results import Scale


@dataclass
class Exam:
    key: Key
    handout_cells: list[str]  # the code cells that are not questions
    data: dict[str, str]  # file name -> content, a character for each byte
    requirements: list[str]  # the distributions that student code may import
    seed: int | None = None  # these four are Otter's settings
    points_possible: float | None = None
    score_threshold: float | None = None
    show_hidden: bool = True
    fingerprint: dict[str, str] = field(default_factory=dict)  # of the checks, data and grader

    @cached_property
    def scale(self) -> Scale:
        points = sum(question.points for question in self.key.questions)
        return Scale(points, self.points_possible, self.score_threshold)

    @property
    def data_files(self) -> dict[str, bytes]:
        return {name: content.encode("latin-1") for name, content in self.data.items()}

    def to_json(self) -> str:
        """Two lines: the settings, then the key in the form that labcheck reads."""
        settings = {
            name: getattr(self, name) for name in self.__dataclass_fields__ if name != "key"
        }
        return f"{json.dumps(settings)}\n{self.key.to_json()}\n"

    @classmethod
    def from_json(cls, text: str) -> "Exam":
        settings, key = text.splitlines()
        return cls(Key.from_json(key), **json.loads(settings))
