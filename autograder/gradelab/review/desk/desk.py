"""An output folder that is open for marking. Decisions are saved at once, and grades follow."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gradelab.classroom.decisions import DecisionLog, Entry, Topic, Value
from gradelab.classroom.folder import RECORD
from gradelab.classroom.marks import Marks
from gradelab.classroom.records.options import OPTIONS_FILE, OVERRIDES_FILE
from gradelab.classroom.run import ClassRun
from gradelab.errors import UserError
from gradelab.files import digest
from gradelab.review import pages

from .class_view import ClassView

POLL_SECONDS = 0.2
QUIET_SECONDS = 0.5  # after the last decision, before the grades are written
LONGEST_WAIT_SECONDS = 10
RETRY_SECONDS = 5


class Outdated(Exception):
    """Someone else has decided since this page was loaded."""


class Desk:
    view: ClassView

    def __init__(self, out: Path) -> None:
        self.out, self.problem = out, ""
        self.lock = threading.RLock()  # for the log, and for replacing the view
        self._publishing = threading.Lock()
        self._changes = self._published = 0
        self._changed_at = self._published_at = 0.0
        self._stamp: list[int] = []
        self.log = DecisionLog(out)
        self.publish()

    @property
    def marks(self) -> Marks:
        return Marks(self.log, self.view.guide, self.view.outline)

    @property
    def is_up_to_date(self) -> bool:
        return self._changes == self._published and not self.problem

    def version(self, *topics: Topic) -> str:
        """A form carries this, so that it cannot replace a decision that it did not show."""
        return digest(each.id.encode() for topic in topics for each in self.log.standing(topic))

    @contextmanager
    def unchanged(self, version: str, *topics: Topic) -> Iterator[None]:
        with self.lock:
            self.refresh()
            if version != self.version(*topics):
                entries = (each for topic in topics for each in self.log.standing(topic))
                who = max(entries, key=lambda each: each.at, default=None)
                raise Outdated(f"This was changed meanwhile{f', by {who.by}' if who else ''}.")
            yield

    def put(self, topic: Topic, value: Value | None) -> list[Entry]:
        with self.lock:
            if entries := self.log.put(topic, value):
                self._note_change()
            return entries

    def undo(self, ids: Sequence[str]) -> None:
        with self.lock:
            self.refresh()
            entries = [self.log.entries[each] for each in ids if each in self.log.entries]
            for each in entries:
                if any(now.value != each.value for now in self.log.standing(each.topic)):
                    who = self.log.standing(each.topic)[-1].by
                    raise Outdated(f"That was changed again, by {who}, so it was not undone.")
            for each in reversed(entries):
                before = [self.log.entries[e].value for e in each.replaces if e in self.log.entries]
                # Going back to a dispute must not pick one side of it.
                is_agreed = before and all(value == before[0] for value in before)
                self.put(each.topic, before[0] if is_agreed else None)

    def refresh(self) -> None:
        with self.lock:
            if self.log.refresh():
                self._note_change()

    def publish(self, decide: Callable[[ClassRun], None] | None = None) -> list[Entry]:
        """Writes the grades and the pages. Returns what `decide` decided first."""
        with self._publishing:
            self.refresh()
            changes, self._published_at = self._changes, time.monotonic()
            with ClassRun.open(self.out) as run:
                if decide:
                    decide(run)
                run.finish(pages)
                self._stamp = self._stamp_now()
            view = ClassView(run)
            with self.lock:
                self.view, self._published, self.problem = view, changes, ""
                self.refresh()
            return run.decided

    def keep_published(self, stop: threading.Event) -> None:
        """Also after another command has changed the folder."""
        while not stop.wait(POLL_SECONDS):
            try:
                self.refresh()
                if self._is_due():
                    self.publish()
            except (UserError, OSError) as error:
                self.problem = str(error)

    def _is_due(self) -> bool:
        now = time.monotonic()
        if self.problem:
            return now - self._published_at > RETRY_SECONDS
        is_quiet = now - self._changed_at > QUIET_SECONDS
        if self._changes != self._published:
            return is_quiet or now - self._published_at > LONGEST_WAIT_SECONDS
        return self._stamp != self._stamp_now()

    def _note_change(self) -> None:
        if self._changes == self._published:  # the wait begins with the first
            self._published_at = time.monotonic()
        self._changes, self._changed_at = self._changes + 1, time.monotonic()

    def _stamp_now(self) -> list[int]:
        paths = (self.out / each for each in (RECORD, OPTIONS_FILE, OVERRIDES_FILE))
        return [each.stat().st_mtime_ns if each.exists() else 0 for each in paths]
