"""Reading text with a clear error, and writing files so that no reader sees a part of one."""

import hashlib
import io
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from gradelab.errors import UserError

ENGINE = Path(__file__).parent
PARTIAL_SUFFIX = ".partial"

Tree = dict[str, str | bytes]  # contents, by their path in a folder


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def read_text(path: Path, cure_if_missing: str = "Check the path.") -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise UserError(f"{path} does not exist. {cure_if_missing}") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def write_atomically(path: Path, content: str | bytes, durable: bool = False) -> None:
    """A `durable` file also survives a power cut, at the price of waiting for the disk."""
    partial = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        with partial.open("wb") as file:
            file.write(as_bytes(content))
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def write_tree(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)


def zip_bytes(files: Mapping[str, str | bytes]) -> bytes:
    """The same bytes for the same files. Scripts with a shebang are marked executable."""
    import zipfile

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, even on Windows, or unzip ignores the mode
            entry.external_attr = (0o100755 if files[name][:2] in ("#!", b"#!") else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def digest(contents: Iterable[bytes]) -> str:
    return joined_digest(hashlib.sha256(content).digest() for content in contents)


def joined_digest(hashes: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:20]
