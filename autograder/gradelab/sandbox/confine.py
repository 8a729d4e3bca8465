"""The walls around a guest, by what the system offers.

`prepare` runs once in the warm process. What it returns runs in each guest, before any of the
student's code is read.
"""

import os
import shutil
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

NOBODY = 65534
WAYS_FORWARD = (
    "Grade on Linux 5.13 or later with Landlock enabled, on macOS, or as root in a container. "
    "For notebooks that you trust, pass --no-sandbox."
)


class Unconfinable(Exception):
    pass


def prepare(
    room: Path, python: list[str], system: list[str], warm_everything: Callable[[], None]
) -> Callable[[], None]:
    # nono's audit-log reader brings in Pydantic, which would make every fork larger and slower.
    sys.modules.setdefault("nono_py.audit", ModuleType("nono_py.audit"))
    import nono_py

    if sys.platform == "darwin" and nono_py.is_supported():
        # Seatbelt cannot be applied twice, so the warm process stays outside it.
        capabilities = _capabilities(room, [*python, *system])
        capabilities.block_network()
        warm_everything()
        return lambda: nono_py.apply(capabilities)
    if sys.platform != "linux" or not (nono_py.is_supported() or os.geteuid() == 0):
        raise Unconfinable(f"This system cannot sandbox student code. {WAYS_FORWARD}")
    try:
        from .syscalls import GuestFilter

        guest_filter = GuestFilter()
    except (OSError, RuntimeError) as error:
        raise Unconfinable(
            f"The sandbox needs libseccomp ({error}). Install it (Debian, Ubuntu: "
            "`apt install libseccomp2`) or, for notebooks that you trust, pass --no-sandbox."
        ) from None
    if nono_py.is_supported():
        nono_py.apply_landlock(_capabilities(room, [*python, *system]))
        return guest_filter.apply
    warm_everything()  # the jail holds no system libraries to load later
    try:
        _enter_jail(room, python)
    except PermissionError as error:
        raise Unconfinable(
            f"Landlock is absent and chroot is refused ({error}). {WAYS_FORWARD}"
        ) from None

    def as_nobody() -> None:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        guest_filter.apply()

    return as_nobody


def _capabilities(room: Path, readable: list[str]) -> Any:
    from nono_py import AccessMode, CapabilitySet

    capabilities = CapabilitySet()
    for path in [*readable, str(room / "data")]:
        if os.path.exists(path):
            allow = capabilities.allow_path if os.path.isdir(path) else capabilities.allow_file
            allow(path, AccessMode.READ)
    capabilities.allow_path(str(room / "scratch"), AccessMode.READ_WRITE)
    capabilities.allow_file(os.devnull, AccessMode.READ_WRITE)
    return capabilities


def _enter_jail(room: Path, python: list[str]) -> None:
    """A root folder that holds Python and nothing else, since secrets are often world-readable."""
    os.umask(0o022)
    root = room.parent
    inside = root / room.relative_to("/")
    inside.parent.mkdir(parents=True)
    inside.symlink_to(f"/{room.name}")
    for path in map(Path, python):
        copy = root / path.relative_to("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            for folder, _, names in os.walk(path):
                (copy / os.path.relpath(folder, path)).mkdir(exist_ok=True)
                for name in names:
                    _mirror(Path(folder, name), copy / os.path.relpath(folder, path) / name)
        else:
            _mirror(path, copy)
    (root / "dev").mkdir(exist_ok=True)
    with suppress(PermissionError):
        os.mknod(root / "dev/null", stat.S_IFCHR, os.stat(os.devnull).st_rdev)
        os.chmod(root / "dev/null", 0o666)
    for path in (root, room, room / "data", *(room / "data").iterdir()):
        path.chmod(0o755)
    os.chown(room / "scratch", NOBODY, NOBODY)
    os.chroot(root)
    os.chdir(room / "scratch")


def _mirror(source: Path, copy: Path) -> None:
    """A hard link where that is safe: the guest must be able to read it and not to write it."""
    with suppress(OSError):
        status = source.stat()
        if status.st_mode & 0o026 == 0o004 and status.st_uid != NOBODY:
            return os.link(os.path.realpath(source), copy)
    with suppress(FileNotFoundError):  # a dangling link
        shutil.copyfile(source, copy)
