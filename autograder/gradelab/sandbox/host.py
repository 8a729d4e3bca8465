"""The grader's end of a warm process: starting it, asking it for guests, clearing up after them."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import gradelab
from gradelab.errors import GraderFault, UserError
from gradelab.files import write_tree

from . import scratch
from .environments import Environment
from .messages import (
    Handout,
    Ready,
    Refused,
    SandboxPolicy,
    pack_request,
    read_frame,
    unpack_replies,
)
from .watch import Guest, GuestLost

SERVER_SECONDS = 300
_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_START = (
    "import gc, sys; gc.disable(); sys.path[:] = sys.argv[2:]; "
    "from gradelab.sandbox.server import main; main()"
)


class Sandbox:
    """Runs one student at a time, so no two of them ever share the scratch folder."""

    def __init__(
        self,
        handout: Handout,
        files: Mapping[str, bytes],
        policy: SandboxPolicy,
        environment: Environment,
    ) -> None:
        self.handout, self.files, self.policy, self.environment = (
            handout,
            files,
            policy,
            environment,
        )
        self._running: ExitStack | None = None
        self._ready: Ready | None = None
        self._is_closed = False
        self._changing = threading.RLock()  # a worker is closed from another thread

    def start(self) -> None:
        """Does nothing if it is running."""
        with self._changing:
            if self._is_closed:
                raise GraderFault("The run was interrupted.")
            if not self._running:
                with ExitStack() as stack:
                    self._launch(stack)
                    self._running, self._ready = stack.pop_all(), None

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
        (room / "handout" / "data").mkdir(parents=True)
        stack.callback(scratch.clear, self._scratch)
        write_tree(room / "handout", self.files)
        scratch.clear(self._scratch)
        self._control, theirs = socket.socketpair()
        stack.enter_context(self._control).settimeout(SERVER_SECONDS)
        self._replies = stack.enter_context(self._control.makefile("rb"))
        # By a link, so that another environment finds gradelab and nothing that lies beside it.
        (root / "gradelab").symlink_to(Path(gradelab.__file__).parent)
        python, search_path = self.environment.python, [str(root), *self.environment.search_path]
        with theirs, self._log.open("wb") as log:
            server = subprocess.Popen(
                [python, "-Ss", "-c", _START, str(theirs.fileno()), *search_path],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=self._scratch,
                env=self._variables(),
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        stack.callback(_end, server)
        assert server.stdin
        with suppress(BrokenPipeError), server.stdin:
            server.stdin.write(pack_request((str(room), self.handout, self.policy)))

    def _variables(self) -> dict[str, str]:
        return {
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            **dict.fromkeys(["HOME", "TMPDIR"], str(self._scratch)),
            **dict.fromkeys(["MPLCONFIGDIR", "IPYTHONDIR"], str(self._scratch / ".settings")),
            **dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
            "VECLIB_MAXIMUM_THREADS": "1",  # these two keep a fork safe on macOS
            "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
            "MALLOC_ARENA_MAX": "1",  # or each thread would take 64 MB of the memory limit
            "JOBLIB_MULTIPROCESSING": "0",
            "GRADELAB_SANDBOX": "1",
            "MPLBACKEND": "agg",
            "MPL_IGNORE_SYSTEM_FONTS": "1",
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
        }

    def ready(self) -> Ready:
        self.start()
        if not self._ready:
            reply = self._reply()
            if isinstance(reply, Refused):
                self.stop()
                raise UserError(reply.reason)
            self._ready = reply
            scratch.clear(self._scratch)
        return self._ready

    @contextmanager
    def guest(self, warm: Iterable[str], beside_another: bool = False) -> Iterator[Guest]:
        """A fresh, confined process. `warm` holds keys of `WARMABLE`."""
        self.ready()
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                socket.send_fds(
                    self._control, [" ".join(["", *warm, ""]).encode()], [theirs.fileno()]
                )
            pid = self._reply()
            guest = Guest(pid, ours, self._scratch, cache(partial(self._dismiss, pid)))
            try:
                try:
                    guest.receive(cpu_limit=SERVER_SECONDS)
                except GuestLost:
                    raise GraderFault("A guest process could not be confined.") from None
                yield guest
            finally:
                guest.dismiss()
                if not beside_another:
                    scratch.clear(self._scratch)

    @property
    def outside_file(self) -> Path:
        """One that exists, and that no guest may read."""
        return self._log

    def is_disk_full(self) -> bool:
        return shutil.disk_usage(self._scratch).free < 2**20

    def _dismiss(self, pid: int) -> int:
        self._control.sendall(b"%d" % pid)
        return int(self._reply())

    def _reply(self) -> Any:
        if self._replies.closed or not (body := read_frame(self._replies)):
            last_words = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise GraderFault(f"The sandbox's warm process ended. {last_words}".strip())
        return unpack_replies(body)[0]


def _end(server: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(server.pid, signal.SIGKILL)
    server.wait()
