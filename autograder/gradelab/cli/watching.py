"""`gradelab verify --watch`: which labs an edit concerns, and a process for each proof."""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import watchfiles

from gradelab.authoring.course import Course
from gradelab.errors import GraderFault, UserError
from gradelab.terminal import say

_QUIET_MILLISECONDS = 30  # an editor saves in several steps
_LOOK_MILLISECONDS = 100
_SECONDS_TO_STOP = 5


@dataclass(frozen=True)
class Edit:
    path: Path
    before: bytes
    now: bytes


Prove = Callable[[Path, str, Edit | None], None]  # given the course's root and a lab's name


def prove_after_edits(course: Course, prefixes: list[str], prove: Prove) -> None:
    """Until Ctrl-C. An edit stops the proof that is under way, which is done again later."""
    waiting: dict[str, Edit | None] = {lab.name: None for lab in course.labs(prefixes)}
    chosen, running = list(waiting) if prefixes else [], None
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for edits in _edits(course):
            names = chosen or [lab.name for lab in course.labs()]
            if edited := {name: e for e in edits for name in _concerned(course, names, e.path)}:
                unfinished: list[str] = [running.lab] if running and running.stop() else []
                waiting = edited | {n: None for n in [*unfinished, *waiting] if n not in edited}
                running = None
                say("", f"Changed: {', '.join(sorted(each.path.name for each in edits))}")
            if running and running.has_ended():
                running = None
                say(*[] if waiting else ["Waiting for an edit. Ctrl-C ends this."])
            if waiting and not running:
                name = next(iter(waiting))
                running = _ProofProcess(prove, course.root, name, waiting.pop(name))
            sys.stdout.flush()
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    finally:
        if running:
            running.stop()


def _concerned(course: Course, names: list[str], path: Path) -> list[str]:
    """What lies outside the labs' own folders may matter to any of them."""
    owners = [lab.name for lab in course.labs() if path.is_relative_to(lab.folder)]
    return [name for name in names if name in owners or not owners]


def _edits(course: Course) -> Iterator[list[Edit]]:
    """Several times a second, and mostly none. A file that is saved as it was has not changed."""
    folders = [course.solutions, course.root / "data"]

    def matters(path: Path) -> bool:
        parts = path.relative_to(course.root).parts
        is_ignored = any(e.startswith((".", "__pycache__")) or e.endswith("~") for e in parts)
        return path == course.config_file or (
            any(map(path.is_relative_to, folders)) and not is_ignored
        )

    def content(path: Path) -> bytes:
        with suppress(OSError):
            return path.read_bytes()
        return b""

    paths = [course.config_file, *(path for each in folders for path in each.rglob("*"))]
    known = {path: content(path) for path in paths if matters(path)}
    for changes in watchfiles.watch(
        course.root,
        watch_filter=None,
        step=_QUIET_MILLISECONDS,
        rust_timeout=_LOOK_MILLISECONDS,
        yield_on_timeout=True,
    ):
        touched = filter(matters, {Path(name) for _, name in changes})
        edits = [Edit(path, known.get(path, b""), content(path)) for path in touched]
        known.update({each.path: each.now for each in edits})
        yield [each for each in edits if each.before != each.now]


class _ProofProcess:
    """Nothing of one proof reaches the next, and no slip of the author's ends the watch."""

    def __init__(self, prove: Prove, root: Path, lab: str, edit: Edit | None) -> None:
        if sys.platform == "win32":
            context = multiprocessing.get_context("spawn")
        else:
            context = multiprocessing.get_context("forkserver")
            context.set_forkserver_preload([f"{__package__}.preloaded"])
        self.lab = lab
        self._process = context.Process(target=_report_errors, args=(prove, root, lab, edit))
        self._process.start()

    def has_ended(self) -> bool:
        if status := self._process.exitcode:
            say(f"✗ {self.lab}: the proof ended early, with the exit status {status}.")
        return status is not None

    def stop(self) -> bool:
        """Whether it had not come to its end."""
        was_unfinished = self._process.exitcode != 0
        deadline = time.monotonic() + _SECONDS_TO_STOP
        # Again and again, since Python drops an interruption that falls into a finaliser.
        while self._process.is_alive() and time.monotonic() < deadline:
            self._process.terminate()
            self._process.join(_QUIET_MILLISECONDS / 1000)
        self._process.kill()
        return was_unfinished


def _is_clearing_up(error: BaseException | None) -> bool:
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def _report_errors(prove: Prove, root: Path, lab: str, edit: Edit | None) -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)

    def stop(*_: object) -> None:
        for stream in (1, 2):  # what it might still say is out of date
            os.dup2(nowhere, stream)
        if not _is_clearing_up(sys.exception()):
            raise KeyboardInterrupt  # which, unlike other errors, no probe takes for an outcome

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the watch gets it too, and says when to stop
    signal.signal(signal.SIGTERM, stop)
    try:
        prove(root, lab, edit)
    except (UserError, GraderFault, OSError) as error:
        say(*f"✗ {lab}: {error}".split("\n"))
    except SystemExit:
        say(f"✗ {lab}: its code calls exit(). Remove that.")
    except KeyboardInterrupt:
        pass
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
