"""All that one student's grade depends on, apart from the lab and the results."""

from datetime import datetime

from msgspec import Struct

from gradelab.classroom.marks import Marked
from gradelab.classroom.record import Attempt


class Override(Struct):
    student: str  # as typed
    place: str  # the file and line, for an error; empty if it was set on the marking page
    question: str | None  # None for the total
    score: float
    reason: str
    attempt: str | None  # None for a new row, which is yet to be bound to one
    is_for_group: bool = False


class StudentFacts(Struct):
    student: str
    name: str
    attempts: list[Attempt]  # earliest first, each with its time as far as that is known
    chosen: str | None  # the attempt that the instructor said counts
    overrides: list[Override]
    due: datetime | None
    late_penalty: float
    attention: list[str]
    reply_to: str  # its path in feedback.zip
    group: str  # set if that feedback goes to a whole group
    marks: dict[str, dict[str, Marked]] = {}  # by attempt and question
    accepted: dict[str, list[str]] = {}  # by attempt, the remarks that need nothing more
