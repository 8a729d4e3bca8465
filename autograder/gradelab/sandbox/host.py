"""The grader's end of a warm process: starting it, asking it for guests, clearing up after them."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import gradelab
from gradelab.errors import GraderFault, UserError
from gradelab.files import write_tree

from . import readable, wire
from .watch import Guest, Stopped

SERVER_SECONDS = 300
# Slow imports are made once, in the warm process, when a submission first mentions one.
WARMABLE = {
    "pandas": "pandas",
    "matplotlib": "matplotlib.pyplot",
    "pylab": "matplotlib.pyplot",
    "plot": "matplotlib.pyplot",
    "scipy": "scipy.special",
    "stats": "scipy.stats",
    "optimize": "scipy.optimize",
}
_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_START = "import sys; sys.path[:] = sys.argv[2:]; from gradelab.sandbox.server import main; main()"


@dataclass(frozen=True)
class Walls:
    confined: bool = True
    memory_mb: int = 512  # on top of what the warm process holds
    secrets: tuple[str, ...] = ()  # folders that must turn out unreadable


class Sandbox:
    """Runs one guest at a time, so no two guests ever share the scratch folder."""

    def __init__(
        self,
        requirements: Sequence[str],
        data: Mapping[str, bytes],
        walls: Walls,
        warm: Sequence[str],
    ) -> None:
        self._requirements, self._data, self._walls, self._warm = requirements, data, walls, warm
        self._warmable = {
            word: module
            for word, module in WARMABLE.items()
            if module.partition(".")[0] in requirements
        }
        self._running: ExitStack | None = None
        self._is_ready = self._is_closed = False
        self._changing = threading.RLock()  # a worker is closed from another thread

    def start(self) -> None:
        """Does nothing if it is running."""
        with self._changing:
            if self._is_closed:
                raise GraderFault("The run was interrupted.")
            if not self._running:
                with ExitStack() as stack:
                    self._launch(stack)
                    self._running, self._is_ready = stack.pop_all(), False

    def stop(self) -> None:
        with self._changing:
            if self._running:
                self._running.close()
            self._running = None

    def close(self) -> None:
        self._is_closed = True
        self.stop()

    def _launch(self, stack: ExitStack) -> None:
        root = Path(tempfile.mkdtemp(prefix="gradelab-")).resolve()
        stack.callback(shutil.rmtree, root, ignore_errors=True)
        room = root / "jail" / "room"
        self._scratch, self._log = room / "scratch", root / "server.log"
        self._scratch.mkdir(parents=True)
        (room / "data").mkdir()
        write_tree(room / "data", self._data)
        self._clear_scratch()
        self._control, theirs = socket.socketpair()
        stack.enter_context(self._control).settimeout(SERVER_SECONDS)
        self._replies = stack.enter_context(self._control.makefile("rb"))
        # Installed places only: a course's folder may be on the path too, with a numpy.py in it.
        search_path = [*filter(None, sys.path[1:]), str(Path(gradelab.__file__).parents[1])]
        with theirs, self._log.open("wb") as log:
            server = subprocess.Popen(
                [sys.executable, "-SsP", "-c", _START, str(theirs.fileno()), *search_path],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=self._scratch,
                env=self._environment(),
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        stack.callback(_end, server)
        assert server.stdin
        with suppress(BrokenPipeError), server.stdin:
            server.stdin.write(wire.pack(self._settings(room)))

    def _settings(self, room: Path) -> dict[str, Any]:
        python = [*readable.standard_library(), *readable.packages(self._requirements)]
        if self._walls.confined:
            readable.refuse_exposed([*self._walls.secrets, str(room)], python)
        extensions = [Path(path).name.partition(".")[0] for path in python if "lib-dynload" in path]
        return {
            "room": str(room),
            "confined": self._walls.confined,
            "memory_bytes": self._walls.memory_mb * 2**20,
            "python": python,
            "system": readable.system_files(),
            "warm": list(self._warm),
            "warm_when_confined": [*self._warmable.values(), *extensions],
        }

    def _environment(self) -> dict[str, str]:
        return {
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            **dict.fromkeys(["HOME", "TMPDIR", "MPLCONFIGDIR"], str(self._scratch)),
            **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
            "VECLIB_MAXIMUM_THREADS": "1",  # these two keep a fork safe on macOS
            "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
            "MPLBACKEND": "agg",
            "MPL_IGNORE_SYSTEM_FONTS": "1",
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
        }

    @contextmanager
    def guest(self, words: set[str]) -> Iterator[Guest]:
        """A fresh, confined process, with the libraries that `words` mention already imported."""
        if not self._is_ready and (refusal := self._reply().get("refused")):
            self.stop()
            raise UserError(refusal)
        self._is_ready = True
        modules = sorted({self._warmable[word] for word in words & self._warmable.keys()})
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                socket.send_fds(self._control, [wire.pack(modules)], [theirs.fileno()])
            guest = Guest(self._reply(), ours, self._scratch, cache(self._dismiss))
            try:
                try:
                    guest.receive(cpu_limit=SERVER_SECONDS)
                except Stopped:
                    raise GraderFault("A guest process could not be confined.") from None
                yield guest
            finally:
                guest.dismiss()
                self._clear_scratch()

    def is_disk_full(self) -> bool:
        return shutil.disk_usage(self._scratch).free < 2**20

    def _dismiss(self) -> int:
        self._control.sendall(b".")
        return int(self._reply())

    def _reply(self) -> Any:
        if self._replies.closed or (reply := wire.read(self._replies)) is None:
            last_words = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise GraderFault(f"The sandbox's warm process ended. {last_words}".strip())
        return reply

    def _clear_scratch(self) -> None:
        link = self._scratch / "data"
        for entry in self._scratch.iterdir():
            if not entry.is_symlink() and entry.is_dir():
                shutil.rmtree(entry)
            elif entry != link or not entry.is_symlink() or os.readlink(entry) != "../data":
                entry.unlink()
        if not link.is_symlink():
            link.symlink_to("../data")


def _end(server: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(server.pid, signal.SIGKILL)
    server.wait()
