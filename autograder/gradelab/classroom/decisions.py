"""What people decided, as a file for each decision. No file is ever changed.

Each names the ones that it replaces. So copies of a folder are joined by copying files, and two
decisions that were made without knowing of each other both stand, until a person settles it.
"""

import getpass
import os
import secrets
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from gradelab.errors import UserError
from gradelab.files import write_atomically

FOLDER = "decisions"


class Decision(Struct, tag="attempt", omit_defaults=True, forbid_unknown_fields=True):
    """What the instructor said of one attempt."""

    student: str = ""
    received: datetime | None = None
    chosen_in: int = 0  # it counts; this was the last run when that was decided
    removed: bool = False


class Mark(Struct, tag="mark", omit_defaults=True, forbid_unknown_fields=True):
    """For everyone who gave one answer."""

    items: dict[str, float] = {}  # their points then, in case the lab's rubric drops one
    points: float | None = None  # beside those of the items
    comment: str = ""
    base: float = 0  # what the checks gave it then


class Item(Struct, tag="item", omit_defaults=True, forbid_unknown_fields=True):
    """A comment with points. Its key is the text that it first had."""

    text: str
    points: float
    removed: bool = False


class SetScore(Struct, tag="override", forbid_unknown_fields=True):
    score: float
    reason: str


class Accepted(Struct, tag="accepted", forbid_unknown_fields=True):
    """Remarks on an attempt that someone has looked at, and that need nothing more."""

    remarks: list[str]


Value = Decision | Mark | Item | SetScore | Accepted
Kind = Literal["attempt", "mark", "item", "override", "accepted"]


class Topic(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    key: str  # of an attempt, an answer or an item
    question: str = ""


class Entry(Struct):
    id: str
    by: str
    at: datetime
    topic: Topic
    value: Value | None  # None takes the decision back
    replaces: list[str]


_DECODER = msgspec.json.Decoder(Entry)


class DecisionLog:
    def __init__(self, out: Path) -> None:
        self._folder = out / FOLDER
        self._files: dict[str, Entry] = {}
        self.entries: dict[str, Entry] = {}
        self._standing: dict[Topic, list[Entry]] = {}
        self._topics: dict[tuple[Kind, str], dict[Topic, None]] = {}
        self.refresh()

    def refresh(self) -> bool:
        """Reads what others have added. Returns whether anything changed."""
        listed = os.listdir(self._folder) if self._folder.is_dir() else []
        names = {each for each in listed if each.endswith(".json") and each[0] != "."}
        if names == self._files.keys():
            return False
        self._files = {name: self._files.get(name) or self._read(name) for name in names}
        self.entries, self._standing, self._topics = {}, {}, defaultdict(dict)
        replaced = {each for entry in self._files.values() for each in entry.replaces}
        for entry in sorted(self._files.values(), key=lambda each: (each.at, each.id)):
            if self.entries.setdefault(entry.id, entry) is entry:
                self._topics[entry.topic.kind, entry.topic.question][entry.topic] = None
                if entry.id not in replaced:
                    self._standing.setdefault(entry.topic, []).append(entry)
        return True

    def topics(self, kind: Kind, question: str = "") -> list[Topic]:
        """In the order in which they were first decided."""
        return list(self._topics.get((kind, question), ()))

    def standing(self, topic: Topic) -> list[Entry]:
        """Those that nothing has replaced, the latest last."""
        return self._standing.get(topic, [])

    def value(self, topic: Topic) -> Value | None:
        return standing[-1].value if (standing := self.standing(topic)) else None

    def is_disputed(self, topic: Topic) -> bool:
        standing = self.standing(topic)
        return any(each.value != standing[-1].value for each in standing[:-1])

    def put(self, topic: Topic, value: Value | None) -> list[Entry]:
        """Returns the new entry, or none if that is how it stands already."""
        if value == self.value(topic) and not self.is_disputed(topic):
            return []
        replaces = [each.id for each in self.standing(topic)]
        entry = Entry(secrets.token_hex(6), _user(), datetime.now(UTC), topic, value, replaces)
        name = f"{entry.at:%Y%m%d-%H%M%S}-{entry.id}.json"
        self._folder.mkdir(exist_ok=True)
        content = msgspec.json.format(msgspec.json.encode(entry), indent=1)
        write_atomically(self._folder / name, content + b"\n", durable=True)
        self._files[name] = self.entries[entry.id] = entry
        self._standing[topic] = [entry]
        self._topics.setdefault((topic.kind, topic.question), {})[topic] = None
        return [entry]

    def about_attempts(self) -> dict[str, Decision]:
        values = ((each.key, self.value(each)) for each in self.topics("attempt"))
        return {attempt: value for attempt, value in values if isinstance(value, Decision)}

    def _read(self, name: str) -> Entry:
        try:
            with open(f"{self._folder}/{name}", "rb") as file:
                return _DECODER.decode(file.read())
        except (msgspec.DecodeError, UnicodeError) as error:
            raise UserError(
                f"{self._folder / name} cannot be read: {error}. Put back a copy of it, or delete "
                "it to drop that one decision."
            ) from None


def _user() -> str:
    with suppress(KeyError, OSError, ImportError):  # an account without a name
        return getpass.getuser()
    return "someone"
