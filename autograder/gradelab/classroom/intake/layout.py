"""Deciding whether a folder or zip holds a class or one student's work, and whose work it is."""

import re
from collections.abc import Collection
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from gradelab.classroom.intake import (
    blackboard,
    brightspace,
    canvas,
    gradescope,
    limits,
    loose,
    moodle,
    repositories,
)
from gradelab.classroom.intake.archive import Archive, ZipEntry, bad_download
from gradelab.classroom.intake.delivery import Delivery
from gradelab.classroom.intake.entries import Entry, Refusal, is_environment, without_clutter
from gradelab.classroom.intake.submission import Submission

ONE_STUDENT_MARKERS = {"labcheck", "__zip_filename__", ".OTTER_LOG", ".classroom50.yaml"}
SUPPORT_FOLDERS = {"data", "labcheck", "tests", "images", "figures", "sample_data"}
DOWNLOAD_NAME = re.compile(r"submissions|download|export|gradebook|^class$|^subs$", re.IGNORECASE)
MAX_WRAPPERS = 8


@dataclass
class Layout:
    lab: str
    known: Collection[str]  # case-folded
    workspace: Path
    open_archives: ExitStack
    one_input: bool
    crowded: set[Entry] = field(default_factory=set)  # one student's, though it may be a class

    def deliveries(self, entries: list[Entry], folder: str) -> list[Delivery]:
        """Reads entries as a class. Nothing inside a student's entry can name another student."""
        found, rest = gradescope.claim(entries)
        from_moodle, rest = moodle.claim(rest)
        from_blackboard, rest = blackboard.claim(rest, self.known)
        from_brightspace, rest = brightspace.claim(rest)
        from_canvas, rest = canvas.claim(rest, self.known)
        cloned, rest = repositories.claim(rest, folder, self.lab, self.known)
        rest = [each for each in rest if not self._is_paperwork(each)]
        found += from_moodle + from_blackboard + from_brightspace + from_canvas + cloned
        found += loose.claim(rest)
        for attempt in found:
            attempt.submission.source = folder
            if not attempt.submission.sender:
                attempt.submission.entry = attempt.entries[0].name
                self._point_out_doubts(attempt.submission, attempt.entries[0])
        return found

    def open(self, entry: Entry, depth: int = 0) -> list[Delivery] | None:
        """The attempts inside a folder or zip, or None if it is itself one student's work."""
        if not self._may_hold_a_class(entry) or depth > MAX_WRAPPERS:
            return None
        with ExitStack() as archives:
            try:
                listing = self._listing(entry, archives)
            except Refusal as refusal:
                if DOWNLOAD_NAME.search(entry.stem) or (self.one_input and not depth):
                    raise bad_download(entry.name, refusal) from refusal
                return None
            found = self._read(entry, listing, depth)
            if found:
                self.open_archives.push(archives.pop_all())
            return found

    def _read(self, entry: Entry, listing: list[Entry], depth: int) -> list[Delivery] | None:
        inside = self._contents(listing)
        if self._named_by_platform(inside):
            return self.deliveries(inside, entry.stem)
        if entry.stem.casefold() in self.known or self._is_one_students(listing, inside):
            if sum(each.is_work or _could_be_a_student(each) for each in inside) > 2:
                self.crowded.add(entry)
            return None
        if len(inside) == 1:
            return self._unwrap(entry, inside[0], depth)
        if inside and all(map(self._is_download, inside)):
            return [found for each in inside for found in self.open(each, depth + 1) or ()]
        if not inside and (depth or entry.is_zip) and self._names_a_person(entry):
            return None
        return self.deliveries(inside, entry.stem)

    def _point_out_doubts(self, submission: Submission, entry: Entry) -> None:
        if entry in self.crowded:
            submission.attention.append(
                f"{entry.name} was read as one student's work, but holds several notebooks or "
                "folders. If they are different students', name them as paths of their own, and "
                "take this row out with `gradelab attempts`."
            )
        elif DOWNLOAD_NAME.search(entry.stem) and self._is_download(entry):
            submission.problem = (
                f"{entry.name} looks like a whole class's download, but lies among single "
                "submissions. Name it as a path of its own, and take this row out with "
                "`gradelab attempts`."
            )

    def _unwrap(self, entry: Entry, only: Entry, depth: int) -> list[Delivery] | None:
        if (found := self.open(only, depth + 1)) is not None:
            return found
        # One student's work, then. Either name could be theirs.
        if only.stem.casefold() not in self.known and (
            loose.is_lab_name(self.lab, only.stem)
            or (self._names_a_person(entry) and (entry.is_zip or (depth and only.kind == "file")))
        ):
            return None
        return self.deliveries([only], entry.stem)

    def _names_a_person(self, entry: Entry) -> bool:
        return not (loose.is_lab_name(self.lab, entry.stem) or DOWNLOAD_NAME.search(entry.stem))

    def _may_hold_a_class(self, entry: Entry) -> bool:
        return (entry.kind == "folder" or entry.is_zip) and not self._named_by_platform([entry])

    def _named_by_platform(self, entries: list[Entry]) -> bool:
        return bool(canvas.claim(entries, self.known)[0]) or any(
            gradescope.is_metadata(each)
            or moodle.parse(each)
            or blackboard.parse(each)
            or brightspace.parse(each)
            for each in entries
        )

    def _is_download(self, entry: Entry) -> bool:
        with suppress(Refusal), ExitStack() as archives:
            return self._may_hold_a_class(entry) and self._named_by_platform(
                self._contents(self._listing(entry, archives))
            )
        return False

    def _is_one_students(self, listing: list[Entry], inside: list[Entry]) -> bool:
        if any(each.name in ONE_STUDENT_MARKERS for each in listing):
            return True
        main = [*filter(_could_be_a_student, inside)] or [each for each in inside if each.is_work]
        if len(main) != 1 or not main[0].is_work:
            return False
        return loose.is_lab_name(self.lab, main[0].stem) or any(
            each.name == ".git" for each in listing
        )

    def _listing(self, entry: Entry, archives: ExitStack) -> list[Entry]:
        if entry.kind == "folder":
            return entry.listing()
        if isinstance(entry, ZipEntry) and entry.size() > limits.MAX_UNPACKED_BYTES:
            raise Refusal("is too large to be opened inside another zip.")
        archive = Archive(entry, self.workspace, whole_class=True)
        archives.enter_context(closing(archive))
        return archive.root.listing()

    def _contents(self, listing: list[Entry]) -> list[Entry]:
        return [
            each
            for each in without_clutter(listing)
            if not self._is_paperwork(each) and not _is_environment(each)
        ]

    def _is_paperwork(self, entry: Entry) -> bool:
        return loose.is_paperwork(entry, self.known) and not self._named_by_platform([entry])


def _could_be_a_student(entry: Entry) -> bool:
    if entry.kind == "folder":
        return entry.name not in SUPPORT_FOLDERS
    return entry.name.lower().endswith((".ipynb", ".zip"))


def _is_environment(entry: Entry) -> bool:
    try:
        return entry.kind == "folder" and "env" in entry.name and is_environment(entry.listing())
    except Refusal:
        return False
