"""A zip as a tree of entries. A file is unpacked only on request, and never under its own name."""

import errno
import io
import os
import re
import stat
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gradelab.classroom.intake import limits
from gradelab.classroom.intake.entries import Entry, Kind, Refusal, plain_name, unreadable
from gradelab.classroom.intake.submission import MAX_FILE_BYTES
from gradelab.errors import GraderFault, UserError

ENCRYPTED_FLAG = 0x1
UTF8_FLAG = 0x800
# zipfile bounds its memory for these two methods only.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, ValueError, OverflowError)
ESCAPING_PATH = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)")
REMAKE = "Make a new zip of the work, or send the notebook itself."


class Archive:
    """Damage to a whole class's zip is for the instructor to fix, and ends the run."""

    def __init__(self, entry: Entry, workspace: Path, *, whole_class: bool) -> None:
        self.name = entry.name
        self.workspace = workspace
        self.whole_class = whole_class
        path = entry.fetch()
        with _reading():
            self.file = _IndexGuard(io.FileIO(path))
        try:
            self.file.limit = (
                limits.MAX_CLASS_INDEX_BYTES if whole_class else limits.MAX_STUDENT_INDEX_BYTES
            )
            with _reading():
                self.zip = zipfile.ZipFile(self.file)
            self._check_sizes(entry.size())
            self.root = self._tree()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.file.close()

    def unpack(self, member: zipfile.ZipInfo) -> Path:
        suffix = re.search(r"\.[A-Za-z0-9]{1,8}\Z", member.filename)
        try:
            self.workspace.mkdir(parents=True, exist_ok=True)
            handle, path = tempfile.mkstemp(suffix[0] if suffix else "", dir=self.workspace)
            with os.fdopen(handle, "wb") as target:
                target.writelines(self._chunks(member))
        except OSError as error:
            raise GraderFault(
                f"Cannot unpack {self.name} into {self.workspace}: {error.strerror}. "
                "Make room on that disk, and run the same command again."
            ) from error
        except Refusal as refusal:
            if self.whole_class:
                raise bad_download(self.name, refusal) from refusal
            raise
        return Path(path)

    def _chunks(self, member: zipfile.ZipInfo) -> Iterator[bytes]:
        # zipfile stops at the declared size, so a zip gains nothing by lying about it.
        with _reading(), self.zip.open(member) as source:
            while chunk := source.read(limits.MB):
                yield chunk

    def _check_sizes(self, packed: int) -> None:
        sizes = [member.file_size for member in self.zip.infolist()]
        if len(sizes) > (limits.MAX_CLASS_ENTRIES if self.whole_class else limits.MAX_ENTRIES):
            raise Refusal(f"holds too many files. {REMAKE}")
        # One student's oversized file is refused later, and must not sink the class.
        unpackable = sum(size for size in sizes if size <= MAX_FILE_BYTES)
        if unpackable > max(limits.MAX_UNPACKED_BYTES, limits.MAX_COMPRESSION_RATIO * packed) or (
            not self.whole_class and sum(sizes) > limits.MAX_STUDENT_ARCHIVE_BYTES
        ):
            raise Refusal(f"is too large: it unpacks to {sum(sizes) // limits.MB} MB. {REMAKE}")

    def _tree(self) -> "ZipEntry":
        root = ZipEntry(self.name, "folder", self)
        folders = 0
        for member in self.zip.infolist():
            path = _member_path(member)
            _check_member(member, path)
            parts = [part for part in path.split("/") if part not in ("", ".")]
            leaf = parts.pop() if parts and not path.endswith("/") else None
            parent = root
            for part in parts:
                if part not in parent.folders:
                    parent.folders[part] = ZipEntry(part, "folder", self)
                    folders += 1
                parent = parent.folders[part]
                if parent.is_clutter:  # such as .git, whose thousands of folders are never read
                    leaf = None
                    break
            if len(parts) > limits.MAX_FOLDER_DEPTH or folders > limits.MAX_ENTRIES:
                raise Refusal(f"has too many folders inside one another. {REMAKE}")
            if leaf:
                kind: Kind = "link" if stat.S_ISLNK(member.external_attr >> 16) else "file"
                parent.files.append(ZipEntry(leaf, kind, self, member))
        return root


class ZipEntry(Entry):
    def __init__(
        self, name: str, kind: Kind, archive: Archive, member: zipfile.ZipInfo | None = None
    ) -> None:
        super().__init__(name, kind)
        self.archive = archive
        self.member = member
        self.folders: dict[str, ZipEntry] = {}
        self.files: list[ZipEntry] = []

    def listing(self) -> list[Entry]:
        return sorted([*self.folders.values(), *self.files], key=lambda entry: entry.raw_name)

    def size(self) -> int:
        return self.member.file_size if self.member else 0

    def fetch(self) -> Path:
        assert self.member
        return self.archive.unpack(self.member)


class _IndexGuard(io.BufferedReader):
    """zipfile takes in the table of contents with one read, however long it is."""

    limit = 0

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > self.limit:
            raise Refusal(f"holds too many files. {REMAKE}")
        return super().read(size)


def bad_download(name: str, refusal: Refusal) -> UserError:
    cause = str(refusal).removesuffix(REMAKE).strip()
    return UserError(f"{name} {cause} Download it again, or unpack it and grade the folder.")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, NotImplementedError, OSError) as error:
        # A damaged offset makes zipfile seek to a place that cannot exist.
        if isinstance(error, OSError) and error.errno != errno.EINVAL:
            raise unreadable(error) from error
        raise Refusal(f"is damaged or is not a zip file. {REMAKE}") from error


def _member_path(member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & UTF8_FLAG:
        # macOS and many servers write UTF-8 names without saying so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode("utf-8")
    return path.replace("\\", "/")


def _check_member(member: zipfile.ZipInfo, path: str) -> None:
    if path != "/" and ESCAPING_PATH.search(path):
        raise Refusal(f"holds a path that leads outside it ({plain_name(path[:80])}). {REMAKE}")
    if member.flag_bits & ENCRYPTED_FLAG:
        raise Refusal(f"is encrypted with a password. {REMAKE}")
    if member.compress_type not in METHODS:
        raise Refusal(f"uses a compression method other than Deflate. {REMAKE}")
