"""Files and folders, seen the same way on disk and inside a zip."""

import copy
import os
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path
from typing import Literal, Self

from gradelab.errors import GraderFault

Kind = Literal["file", "folder", "link", "special"]

WORK_SUFFIXES = (".ipynb", ".py")
CLUTTER = {"__macosx", "__pycache__", "node_modules", "site-packages", "thumbs.db", "desktop.ini"}
ENVIRONMENT_MARKERS = {"pyvenv.cfg", "conda-meta"}


class Refusal(Exception):
    """Something cannot be opened. The message follows its name: "is encrypted. ..."."""


class Entry(ABC):
    def __init__(self, name: str, kind: Kind) -> None:
        self.raw_name = name
        self.name = plain_name(name)
        self.kind = kind

    @abstractmethod
    def listing(self) -> list["Entry"]:
        """Everything in this folder, clutter included."""

    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def fetch(self) -> Path:
        """This file on disk, unpacked first if it is in a zip."""

    @property
    def stem(self) -> str:
        """Browsers and mail programs turn x.ipynb into x.ipynb.json or x.ipynb.txt."""
        if self.kind == "folder":
            return self.name
        return re.sub(r"(?i)(?<=.)(\.ipynb)?\.[^.]*\Z", "", self.name)

    @property
    def is_work(self) -> bool:
        return self.kind != "folder" and self.name.lower().endswith(WORK_SUFFIXES)

    @property
    def is_zip(self) -> bool:
        return self.kind == "file" and self.name.lower().endswith(".zip")

    @property
    def is_clutter(self) -> bool:
        if self.name.startswith("."):
            return self.name.startswith("._") or not self.is_work
        return self.name.lower() in CLUTTER

    def renamed(self, name: str) -> Self:
        twin = copy.copy(self)
        twin.name = name
        return twin


class DiskEntry(Entry):
    def __init__(self, path: str, kind: Kind, skip: Collection[str] = ()) -> None:
        super().__init__(os.path.basename(path), kind)
        self.path = path
        self.skip = skip

    @classmethod
    def at(cls, path: Path, skip: Collection[str] = ()) -> Self:
        """A path that the instructor named: the one place where a link is followed."""
        kind: Kind = "file" if path.is_file() else "folder" if path.is_dir() else "special"
        entry = cls(os.path.realpath(path), kind, skip)
        return entry.renamed(plain_name(os.path.basename(os.path.abspath(path))))

    def listing(self) -> list[Entry]:
        try:
            with os.scandir(self.path) as found:
                return [
                    DiskEntry(each.path, _kind(each), self.skip)
                    for each in sorted(found, key=lambda each: each.name)
                    if each.path not in self.skip
                ]
        except OSError as error:
            raise unreadable(error) from error

    def size(self) -> int:
        try:
            return os.lstat(self.path).st_size
        except OSError as error:
            raise unreadable(error) from error

    def fetch(self) -> Path:
        return Path(self.path)


def _kind(found: os.DirEntry[str]) -> Kind:
    if found.is_symlink():
        return "link"
    return "file" if found.is_file() else "folder" if found.is_dir() else "special"


def without_clutter(listing: list[Entry]) -> list[Entry]:
    return [entry for entry in listing if not entry.is_clutter]


def is_environment(listing: list[Entry]) -> bool:
    """A virtualenv, unless it was made in the very folder that holds the notebook."""
    return any(entry.name in ENVIRONMENT_MARKERS for entry in listing) and not any(
        entry.is_work for entry in listing
    )


def plain_name(name: str) -> str:
    """Composes accents, and spells out control characters and bytes that are not text."""
    if not name.isprintable():
        name = "".join(
            ascii(char)[1:-1].replace("\\", "%")
            if unicodedata.category(char) in ("Cc", "Cs")
            else char
            for char in name
        )
    return unicodedata.normalize("NFC", name)


def unreadable(error: OSError) -> Exception:
    """Tells a file that cannot be read from a machine in trouble."""
    if isinstance(error, PermissionError | FileNotFoundError):
        return Refusal(f"cannot be read ({error.strerror}). Check the file and its permissions.")
    return GraderFault(f"Reading the submissions failed: {error}")
