"""The warm process. It imports the libraries, confines itself, and forks a guest on request.

It starts from a fresh interpreter and never sees a submission, a solution or a hidden value:
a guest gets its work through a socket that this process only passes on.
"""

import gc
import os
import resource
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec, all_suffixes
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any, NoReturn

from . import confine, guest, stand_ins, wire

MAX_FILE_BYTES = 8 * 2**20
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
    settings = wire.read(sys.stdin.buffer)
    try:
        confine_guest = _prepare(settings)
    except confine.Unconfinable as reason:
        control.sendall(wire.pack({"refused": str(reason)}))
        return
    control.sendall(wire.pack({"ready": True}))
    _serve(control, confine_guest)
    os._exit(0)  # nothing needs tidying, and unloading NumPy takes time


def _prepare(settings: dict[str, Any]) -> Callable[[], None]:
    def warm_everything() -> None:
        for name in settings["warm_when_confined"]:
            with suppress(ImportError):
                import_module(name)

    _warm(["numpy.random", *settings["warm"]])
    nowhere = os.open(os.devnull, os.O_RDWR)
    statm = os.open("/proc/self/statm", os.O_RDONLY) if sys.platform == "linux" else None
    walls: Callable[[], None] | None = None
    if settings["confined"]:
        room = Path(settings["room"])
        walls = confine.prepare(room, settings["python"], settings["system"], warm_everything)
    sys.path.clear()
    sys.meta_path.append(ListedModules(settings["python"]))
    stand_ins.install()
    gc.freeze()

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
            limits[resource.RLIMIT_AS] = inherited + settings["memory_bytes"]
            os.close(statm)
        for limit, value in limits.items():
            ceiling = resource.getrlimit(limit)[1]
            value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
            resource.setrlimit(limit, (value, value))
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        if walls:
            walls()

    return confine_guest


def _warm(modules: Sequence[str]) -> None:
    missing = [name for name in modules if name not in sys.modules]
    for name in missing:
        import_module(name)
    if missing:
        gc.freeze()  # a collection in a guest would copy every page that it touches


def _serve(control: socket.socket, confine_guest: Callable[[], None]) -> None:
    while True:
        request, channels, _, _ = socket.recv_fds(control, 4096, 1)
        if not request:
            return
        _warm(wire.unpack(request[wire.HEADER.size :]))
        pid = os.fork()
        if pid == 0:
            control.close()
            _become_guest(channels[0], confine_guest)
        os.close(channels[0])
        try:
            control.sendall(wire.pack(pid))
            dismissed = control.recv(1)
        finally:
            os.kill(pid, signal.SIGKILL)
            _, status = os.waitpid(pid, 0)
        if not dismissed:
            return
        control.sendall(wire.pack(os.waitstatus_to_exitcode(status)))


def _become_guest(channel: int, confine_guest: Callable[[], None]) -> NoReturn:
    status = 1
    try:
        confine_guest()
        guest.serve(channel)
        status = 0
    except MemoryError:
        status = wire.OUT_OF_MEMORY
    finally:
        os._exit(status)
