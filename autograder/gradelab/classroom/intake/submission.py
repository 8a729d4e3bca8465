"""What one student handed in, before any of it is read."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

MAX_FILE_BYTES = 100 * 2**20


@dataclass(frozen=True)
class SubmittedFile:
    name: str  # as the student knows it, relative to their submission
    path: Path  # a regular file, never a link


@dataclass
class Submission:
    """One attempt."""

    student: str  # what the platform or the file's name calls them
    files: list[SubmittedFile] = field(default_factory=list)
    name: str = ""  # the person's name, where the platform or the roster gives it
    ids: dict[str, str] = field(default_factory=dict)  # such as {"canvas": "4021"}
    sender: str = ""  # "PLATFORM ID", only where a platform vouches for who sent it
    reply_to: str = ""  # how that platform addresses feedback on it
    order: int = 0  # for a platform that numbers attempts but records no time
    download: int = 0  # which of the command's downloads and folders it came in
    source: str = ""  # that one's name
    entry: str = ""  # its own name in there
    submitted_at: datetime | None = None  # as the platform recorded it
    marked_late: bool | None = None  # for a platform that records lateness but no time
    notes: list[str] = field(default_factory=list)  # for the student and the instructor
    attention: list[str] = field(default_factory=list)  # for the instructor only
    problem: str | None = None  # why nothing here can be graded
