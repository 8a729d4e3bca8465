"""The output folder of a lab: where each thing lies, for one command at a time."""

import json
import os
import re
import shutil
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from filelock import FileLock, Timeout

from gradelab.errors import UserError
from gradelab.files import as_bytes, digest
from gradelab.grade.guide import Guide
from gradelab.notebook.choice import NamedFiles

from .record import FORMAT, Attempt, Record, StoredResult

T = TypeVar("T")

RECORD, GUIDE, CACHE = "record.json", "guide.json", ".gradelab/rows.json"
_OURS = (RECORD, GUIDE, "grades.csv", "similar.csv", "report.html", "gradebook.csv", "feedback.zip")
_PER_STUDENT = "results", "feedback"
_MAX_NAME_BYTES = 120
_LOCK_SECONDS = 6  # for the marking page to finish writing, or a killed run's workers to leave


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path, self._own = path, path / ".gradelab"
        self.workspace = self._own / "unpacked"

    @property
    def is_started(self) -> bool:
        """By any release. Copies often leave the hidden folder behind."""
        return self._own.is_dir() or any(
            "format" in read_json(path)
            for path in (self.path / RECORD, *self.path.glob("results/*.json"))
        )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        names = (*_OURS, *_PER_STUDENT, "attempts", "inputs", "decisions")
        if not self.is_started and (taken := [n for n in names if (self.path / n).exists()]):
            raise UserError(
                f"{self.path} holds a {taken[0]} that gradelab did not write. Choose another "
                "folder with -o."
            )
        self._own.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self._own / "lock").acquire(timeout=_LOCK_SECONDS)
        except Timeout:
            raise UserError(
                f"Another run is writing to {self.path}. Wait for it, or choose another folder "
                "with -o."
            ) from None
        with lock:
            self._tidy()
            for name in _PER_STUDENT:
                (self.path / name).mkdir(exist_ok=True)
            self.workspace.mkdir(mode=0o700)
            try:
                yield
            finally:
                self._tidy()

    def write(self, name: str, content: str | bytes) -> None:
        """By way of the workspace, so that a kill leaves no stray part among the kept files."""
        part = self.workspace / f"writing-{threading.get_ident()}"
        part.write_bytes(as_bytes(content))
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        part.replace(self.path / name)

    def record(self) -> Record | None:
        return self._read(RECORD, Record, "Put back a copy of it, or grade into a new folder.")

    def guide(self) -> Guide:
        return self._read(GUIDE, Guide, "Delete it, and run `gradelab grade` again.") or Guide()

    def save(self, name: str, facts: Record | Guide) -> None:
        """An unchanged file keeps its time, which the marking page watches."""
        content = msgspec.json.format(msgspec.json.encode(facts), indent=1)
        with suppress(FileNotFoundError):
            if (self.path / name).read_bytes() == content:
                return
        self.write(name, content)

    def keep_files(self, work: str, files: NamedFiles) -> None:
        for at, (name, data) in enumerate(files):
            if not (self.path / kept_path(work, at, name)).exists():
                self.write(kept_path(work, at, name), data)

    def files(self, attempt: Attempt) -> NamedFiles:
        return [
            (name, (self.path / kept_path(attempt.work, at, name)).read_bytes())
            for at, name in enumerate(attempt.files)
        ]

    def content(self, attempt: Attempt, name: str) -> bytes:
        """Of one of its files. Empty if that was not kept."""
        with suppress(ValueError, FileNotFoundError):
            path = kept_path(attempt.work, attempt.files.index(name), name)
            return (self.path / path).read_bytes()
        return b""

    def result(self, work: str) -> StoredResult | None:
        """None for a missing or damaged file: that work is simply graded again."""
        with suppress(msgspec.ValidationError):
            stored = read_json(self.path / "attempts" / work / "result.json")
            return msgspec.convert(stored, StoredResult)
        return None

    def keep_result(self, work: str, stored: StoredResult) -> StoredResult:
        """Returns it as it will be read back, where a 4 has become 4.0."""
        plain = msgspec.to_builtins(stored)
        # The standard writer, since a student's code may hold half of a surrogate pair.
        self.write(f"attempts/{work}/result.json", json.dumps(plain))
        return msgspec.convert(plain, StoredResult)

    def stamp(self, names: Iterable[str]) -> list[int]:
        """Changes when one of these files is rewritten or deleted."""
        try:
            return [os.stat(f"{self.path}/{name}").st_mtime_ns for name in names]
        except FileNotFoundError:
            return []

    def remove_pages_except(self, names: set[str]) -> None:
        """Those of rows that were renamed or taken out. Anyone else's files stay."""
        for file in os.listdir(self.path / "results"):
            name = file.removesuffix(".json")
            # Some disks hand back accented names decomposed.
            is_current = name in names or unicodedata.normalize("NFC", name) in names
            if (
                not is_current
                and name != file
                and "format" in read_json(self.path / "results" / file)
            ):
                for path in reversed(student_paths(name)):
                    (self.path / path).unlink(missing_ok=True)

    def _read(self, name: str, kind: type[T], cure: str) -> T | None:
        path = self.path / name
        try:
            found = msgspec.json.decode(path.read_text("utf-8-sig"), type=kind)
        except FileNotFoundError:
            return None
        except (msgspec.DecodeError, UnicodeError) as error:
            refuse_newer(path, read_json(path).get("format"))
            raise UserError(f"{path} cannot be read: {error}. {cure}") from None
        refuse_newer(path, getattr(found, "format", None))
        return found

    def _tidy(self) -> None:
        shutil.rmtree(self.workspace, ignore_errors=True)


def read_json(path: Path) -> dict[str, Any]:
    """Empty for a missing or damaged file."""
    with suppress(FileNotFoundError, ValueError):
        if isinstance(found := json.loads(path.read_bytes()), dict):
            return found
    return {}


def refuse_newer(path: Path, version: object) -> None:
    if isinstance(version, int) and version > FORMAT:
        raise UserError(f"{path} was written by a newer gradelab. Upgrade, or use another folder.")


def student_paths(name: str) -> list[str]:
    """Their result, their page, and the same feedback as a notebook, for feedback.zip."""
    return [f"results/{name}.json", f"feedback/{name}.html", f".gradelab/replies/{name}.ipynb"]


def kept_path(work: str, at: int, name: str) -> str:
    """A student's web page or picture gets .txt, so that following a link to it runs nothing."""
    stem, suffix = os.path.splitext(name.rpartition("/")[2])
    if suffix.lower() not in (".ipynb", ".py", ".pdf"):
        stem, suffix = stem + suffix, ".txt"
    # In ASCII, which every disk and zip program hands back as it was.
    return f"attempts/{work}/{at + 1}-{re.sub(r'[^A-Za-z0-9_.-]', '_', stem)[:60]}{suffix}"


def file_names(students: Iterable[str]) -> dict[str, str]:
    """Names that a case-blind or accent-blind disk would confuse get a suffix."""
    safe = {student: _safe_name(student) for student in students}
    seen_as = {name: _as_a_blind_disk_sees(name) for name in safe.values()}
    counts = Counter(seen_as[name] for name in safe.values())
    return {
        student: name
        if name == student and counts[seen_as[name]] == 1
        else f"{name}~{digest([student.encode(errors='backslashreplace')])[:8]}"
        for student, name in safe.items()
    }


def _safe_name(student: str) -> str:
    name = re.sub(r"[^\w.@+,() '-]|^[. ]|[. ]$", "_", student)
    return name.encode(errors="replace")[:_MAX_NAME_BYTES].decode(errors="ignore")


def _as_a_blind_disk_sees(name: str) -> str:
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    return "".join(each for each in decomposed if not unicodedata.combining(each))
