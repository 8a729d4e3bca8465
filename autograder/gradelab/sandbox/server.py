"""The warm process. It confines itself, runs the handout's set-up, and forks a guest on request.

It starts from a fresh interpreter and never sees a submission, a solution or a hidden value:
a guest gets its work through a socket that this process only passes on.
"""

import gc
import os
import resource
import signal
import socket
import sys
from collections.abc import Callable
from importlib import metadata
from importlib.machinery import ModuleSpec, all_suffixes
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import NoReturn

from packaging.utils import canonicalize_name

from gradelab.errors import UserError

from . import confine, readable, shims, warming
from .guest import GuestExecution
from .messages import (
    OUT_OF_MEMORY,
    WARMABLE,
    Handout,
    Ready,
    Refused,
    SandboxPolicy,
    pack_replies,
    read_request,
)
from .scratch import MAX_FILE_BYTES

MAX_OPEN_FILES = 64
ORPHAN_CPU_SECONDS = 3600


class ListedModules:
    """Finds top-level modules without listing their folders, which a guest may not do."""

    def __init__(self, paths: list[str]) -> None:
        importable = (
            path for path in paths if os.path.isdir(path) or path.endswith(tuple(all_suffixes()))
        )
        names = ((os.path.basename(path), path) for path in importable)
        self._paths = {
            name.partition(".")[0]: path
            for name, path in names
            if "." not in name or os.path.isfile(path)
        }
        self._records = [Path(path) for path in paths if path.endswith(".dist-info")]

    def find_distributions(
        self, context: metadata.DistributionFinder.Context
    ) -> list[metadata.Distribution]:
        """Many packages ask for their own version as they are imported."""
        wanted = context.name and canonicalize_name(context.name)
        return [
            metadata.PathDistribution(path)
            for path in self._records
            if wanted in (None, canonicalize_name(path.name.partition("-")[0]))
        ]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        location = self._paths.get(name)
        if location is None or os.path.isfile(location):
            return spec_from_file_location(name, location) if location else None
        if os.path.isfile(initialiser := os.path.join(location, "__init__.py")):
            return spec_from_file_location(name, initialiser)
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = [location]
        return namespace


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    room, handout, policy = read_request(sys.stdin.buffer)
    try:
        python = [*readable.standard_library(), *readable.packages(handout.distributions)]
        confine_guest = _confine(Path(room), python, policy)
    except UserError as reason:
        control.sendall(pack_replies(Refused(str(reason))))
        return
    execution, setup_is_done = _run_setup(Path(room), handout)
    control.sendall(pack_replies(Ready(python, setup_is_done)))
    _serve(control, confine_guest, execution)
    os._exit(0)  # nothing needs tidying, and unloading NumPy takes time


def _run_setup(room: Path, handout: Handout) -> tuple[GuestExecution, bool]:
    sys.path.append(str(room / "handout"))
    shims.install()
    files = set(os.listdir())
    execution = GuestExecution(handout)
    # Files that the set-up writes are cleared away, so each guest must write them again.
    wrote = {name for name in os.listdir() if not name.startswith(".")} - files
    warming.warm([])
    gc.set_threshold(20_000)
    gc.enable()
    return execution, not (execution.has_failed or wrote)


def _confine(room: Path, python: list[str], policy: SandboxPolicy) -> Callable[[], None]:
    """Returns what is left for each guest to do."""

    def warm_everything() -> None:
        extensions = [Path(path).name.partition(".")[0] for path in python if "lib-dynload" in path]
        warming.import_all([*WARMABLE.values(), *extensions])

    nowhere = os.open(os.devnull, os.O_RDWR)
    statm = os.open("/proc/self/statm", os.O_RDONLY) if sys.platform == "linux" else None
    if policy.confined:
        readable.refuse_exposed([*policy.secrets, str(room)], python)
    confinement = confine.prepare() if policy.confined else None
    sys.path.clear()
    sys.meta_path.append(ListedModules(python))
    enter = confinement(room, python, warm_everything) if confinement else None

    def confine_guest() -> None:
        limits = {
            resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_CPU: ORPHAN_CPU_SECONDS,
            resource.RLIMIT_CORE: 1,  # unlike 0, also stops a dump that is piped to a program
        }
        if statm is None:
            limits[resource.RLIMIT_NPROC] = 0
        else:
            inherited = int(os.pread(statm, 100, 0).split()[0]) * resource.getpagesize()
            limits[resource.RLIMIT_AS] = inherited + policy.memory_mb * 2**20
            os.close(statm)
        for limit, value in limits.items():
            ceiling = resource.getrlimit(limit)[1]
            value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
            resource.setrlimit(limit, (value, value))
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        if enter:
            enter()

    return confine_guest


def _serve(
    control: socket.socket, confine_guest: Callable[[], None], execution: GuestExecution
) -> None:
    """A request with a socket asks for a guest. One without names a guest to end."""
    guests: set[int] = set()
    try:
        while (request := socket.recv_fds(control, 4096, 1))[0]:
            text, channels = request[:2]
            if not channels:
                guests.remove(int(text))
                control.sendall(pack_replies(_end(int(text))))
                continue
            warming.warm(WARMABLE[word] for word in text.decode().split())
            if (pid := os.fork()) == 0:
                control.close()
                _become_guest(channels[0], confine_guest, execution)
            guests.add(pid)
            os.close(channels[0])
            control.sendall(pack_replies(pid))
    finally:
        for pid in guests:
            _end(pid)


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _become_guest(
    channel: int, confine_guest: Callable[[], None], execution: GuestExecution
) -> NoReturn:
    status = 1
    try:
        confine_guest()
        execution.serve(channel)
    except MemoryError:
        status = OUT_OF_MEMORY
    finally:
        os._exit(status)
