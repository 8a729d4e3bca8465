"""The one folder that a guest may write to: measuring it, and emptying it."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

MAX_FILE_BYTES = 8 * 2**20
MAX_BYTES = 64 * 2**20
MAX_ENTRIES = 1000
_HANDOUT = "../handout"


def is_overfull(scratch: Path, pid: int) -> bool:
    # Looking into a process is slow. A folder that never had a new entry has no removed one.
    is_untouched = scratch.stat().st_mtime_ns == 0
    sizes, folders = [] if is_untouched else _removed_but_held(scratch, pid), [str(scratch)]
    while folders and len(sizes) <= MAX_ENTRIES:
        try:
            with (
                suppress(FileNotFoundError, NotADirectoryError),
                os.scandir(folders.pop()) as entries,
            ):
                for entry in entries:
                    with suppress(FileNotFoundError):
                        sizes.append(entry.stat(follow_symlinks=False).st_size)
                    folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
        except OSError:  # nested or locked so that it cannot be measured
            return True
    return len(sizes) > MAX_ENTRIES or sum(sizes) > MAX_BYTES


def _removed_but_held(scratch: Path, pid: int) -> list[int]:
    """Such a file takes up space for as long as it is open or mapped."""
    sizes, folder = [], os.fsencode(scratch)
    with suppress(OSError):  # a guest that cannot be looked into is not allowed to remove files
        for entry in os.scandir(f"/proc/{pid}/fd"):
            with suppress(FileNotFoundError):
                sizes += [] if entry.stat().st_nlink else [entry.stat().st_size]
        maps = Path(f"/proc/{pid}/maps").read_bytes().splitlines()
        mapped = {
            line.split()[4] for line in maps if line.endswith(b"(deleted)") and folder in line
        }
        sizes += [MAX_FILE_BYTES] * len(mapped)
    return sizes


def clear(scratch: Path) -> None:
    """Leaves only the links to the data. Folders are flattened, so no depth is too much for it."""
    names = (name for name in os.listdir(scratch.parent / "handout") if not name.endswith(".py"))
    links = {scratch / name: f"{_HANDOUT}/{name}" for name in names}
    intact = {link for link, to in links.items() if link.is_symlink() and os.readlink(link) == to}
    pending = [each for each in scratch.iterdir() if each not in intact]
    while pending:
        if not _unlock_if_folder(entry := pending.pop()):
            entry.unlink()
            continue
        for child in list(entry.iterdir()):
            _unlock_if_folder(child)
            pending.append(child.rename(scratch / secrets.token_hex(8)))
        entry.rmdir()
    for link in links.keys() - intact:
        link.symlink_to(links[link])
    os.utime(scratch, (0, 0))  # which no guest can do, on Linux


def _unlock_if_folder(path: Path) -> bool:
    if is_folder := not path.is_symlink() and path.is_dir():
        path.chmod(0o700)
    return is_folder
