"""The facts that an output folder keeps for the term. Every score and page derives from them."""

from datetime import datetime

from msgspec import Struct

from gradelab.grade.results import Result, Scale
from gradelab.grade.spec import GradingSpec

FORMAT = 2
NO_ATTEMPT = "none"  # what an override belongs to, if nothing had been handed in


class Outline(Struct):
    """As much of the lab as is needed to turn results into grades, without the course."""

    lab: str
    title: str
    questions: dict[str, float]  # their points
    scale: Scale
    fingerprint: dict[str, str]  # of what the results should have been made with

    @classmethod
    def of(cls, spec: GradingSpec) -> "Outline":
        points = {each.name: float(each.points) for each in spec.key.questions}
        return cls(spec.key.lab, spec.key.title, points, spec.scale, spec.fingerprint)


class Attempt(Struct, omit_defaults=True):
    """A `Submission`, once its files are in the folder. Whose it is, is worked out on each run."""

    id: str
    run: int  # counts the commands that added any
    student: str
    work: str = ""  # a digest of the files and their names, which names their folder
    content: str = ""  # the same without the names
    files: list[str] = []
    name: str = ""
    ids: dict[str, str] = {}
    sender: str = ""
    reply_to: str = ""
    order: int = 0
    source: str = ""
    entry: str = ""
    submitted_at: datetime | None = None
    time_text: str = ""  # as Moodle's worksheet gave it
    marked_late: bool | None = None
    notes: list[str] = []
    attention: list[str] = []
    problem: str | None = None
    is_bare: bool = False  # from format 1, which kept neither its files nor its platform

    @property
    def platform(self) -> str:
        return self.sender.partition(" ")[0]

    @property
    def stem(self) -> str:
        """The name that it came under, before it was told apart from a namesake."""
        return self.ids.get("file", self.student)


class Binding(Struct):
    """The attempt that counted when a row of the overrides file was first seen."""

    student: str  # as that row has it
    question: str | None
    score: float
    attempt: str


class Answers(Struct, array_like=True):
    """Of one work, the answers that a person may mark."""

    made_with: str  # a digest of the result's fingerprint
    keys: dict[str, list[str]]  # by question: its key, and then those that it had before


class Record(Struct, kw_only=True):
    """record.json"""

    format: int = FORMAT
    outline: Outline
    shown: int = 0  # the last run whose attempts have reached the grades
    bindings: list[Binding] = []
    attempts: list[Attempt] = []  # in the order of their arrival
    answers: dict[str, Answers] = {}  # by work

    @property
    def last_run(self) -> int:
        return max((each.run for each in self.attempts), default=0)


class StoredResult(Struct):
    """attempts/WORK/result.json"""

    fingerprint: dict[str, str]
    result: Result
