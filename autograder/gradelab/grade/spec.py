"""Everything that grading one lab needs, as data that can be stored or sent to another machine."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from gradelab.files import ENGINE, digest
from gradelab.labcheck.key import Key
from gradelab.labcheck.seeding import Seeding
from gradelab.labcheck.storage import storable
from gradelab.sandbox.environments import distribution_names
from gradelab.sandbox.messages import Handout

from .guide import Guide
from .results import Scale


@storable
@dataclass(frozen=True)
class GradingSpec:
    key: Key
    setup_cells: list[str]  # the handout's code above the first question, without display cells
    handout_cells: list[str]  # all of its code that is not a question
    solved_cells: list[str]  # empty where students can read this
    files: dict[str, str]  # the handout's data and modules, with a character for each byte
    requirements: list[str]  # the lines of the course's requirements.txt
    seed: int | None = None  # these five are Otter's settings
    seed_variable: str | None = None
    points_possible: float | None = None
    score_threshold: float | None = None
    show_hidden: bool = True
    fingerprint: dict[str, str] = field(default_factory=dict)  # of all but the submission
    guide: Guide = field(default_factory=Guide)  # only in the spec that the course keeps

    @cached_property
    def scale(self) -> Scale:
        points = sum(question.points for question in self.key.questions)
        return Scale(points, self.points_possible, self.score_threshold)

    @cached_property
    def file_contents(self) -> dict[str, bytes]:
        return {name: content.encode("latin-1") for name, content in self.files.items()}

    @cached_property
    def handout(self) -> Handout:
        questions = {each.name: replace(each, cases=[], mistakes={}) for each in self.key.checked}
        return Handout(
            distribution_names(self.requirements),
            self.setup_cells,
            questions,
            self.key.lesson_names,
            Seeding(self.seed, self.seed_variable),
        )


@cache
def engine_digest() -> str:
    """Of the code that a result depends on."""
    layers = ("labcheck", "notebook", "sandbox", "grade", "authoring")
    paths = (path for layer in layers for path in sorted((ENGINE / layer).glob("*.py")))
    return digest(map(Path.read_bytes, paths))
