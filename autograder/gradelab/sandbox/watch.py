"""The grader's end of one guest: sending, receiving, and stopping it at a limit.

Limits count the guest's own CPU time, so a busy machine changes no score.
"""

import select
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from gradelab.errors import GraderFault
from gradelab.labcheck.outcomes import StopReason

from . import scratch
from .messages import HEADER, OUT_OF_MEMORY, Reply, unpack_replies

TICK_SECONDS = 0.05
BLOCKED_SECONDS = 5  # asleep all that time, which load cannot cause
WALL_CLOCK_SECONDS = 600  # for one step; past this the machine is at fault
MAX_MESSAGE_BYTES = 16 * 2**20
MAX_RESIDENT_BYTES = 2**30  # for macOS, whose kernel enforces no memory limit
MAX_THREADS = 64


class GuestLost(Exception):
    """The guest is of no more use."""

    def __init__(self, reason: StopReason) -> None:
        self.reason = reason


class Guest:
    def __init__(
        self, pid: int, channel: socket.socket, folder: Path, dismiss: Callable[[], int]
    ) -> None:
        self._pid, self._channel, self._scratch, self.dismiss = pid, channel, folder, dismiss
        channel.setblocking(False)
        self._unsent, self._received = bytearray(), bytearray()
        self._next_tick = time.monotonic() + TICK_SECONDS
        self._is_open = True
        self._poller = select.poll()
        self._cpu_seconds = 0.0  # as of the last tick
        self.seconds_used = 0.0  # computing, or asleep
        self.seconds_kept_waiting = 0.0  # of those, asleep with its reply made, which load prolongs

    @property
    def own_seconds(self) -> float:
        return self.seconds_used - self.seconds_kept_waiting

    def send(self, packed: bytes) -> None:
        self._unsent += packed

    def receive(self, cpu_limit: float) -> list[Reply]:
        deadline = time.monotonic() + WALL_CLOCK_SECONDS
        cpu_at_start: float | None = None
        idle_seconds, was_dead = 0.0, False
        while (body := self._next_body()) is None:
            heard = self._exchange()
            if (now := time.monotonic()) < self._next_tick and self._is_open:
                continue
            self._next_tick = now + TICK_SECONDS
            process, before = psutil.Process(self._pid), self._cpu_seconds
            if was_dead and not heard:  # its last messages have been read
                raise self._cause_of_death()
            was_dead = process.status() == psutil.STATUS_ZOMBIE
            self._cpu_seconds = sum(process.cpu_times()[:2])
            cpu_at_start = self._cpu_seconds if cpu_at_start is None else cpu_at_start
            idle = TICK_SECONDS * (self._cpu_seconds == before and _is_asleep(process))
            idle_seconds += idle
            self.seconds_kept_waiting += idle * self._has_a_reply()
            self.seconds_used += self._cpu_seconds - before + idle
            exceeded: dict[StopReason, bool] = {
                "threads": process.num_threads() > MAX_THREADS,
                "time": self._cpu_seconds - cpu_at_start > cpu_limit,
                "blocked": idle_seconds > min(BLOCKED_SECONDS, 2 * cpu_limit),
                "memory": process.memory_info().rss > MAX_RESIDENT_BYTES,
                "disk": scratch.is_overfull(self._scratch, self._pid),
            }
            for reason in filter(exceeded.get, exceeded):
                raise GuestLost(reason)
            if now > deadline:
                raise GraderFault("The machine is too busy: a guest got almost no CPU time.")
        try:
            return unpack_replies(bytes(body))
        except ValueError:
            raise GuestLost("crash") from None

    def _has_a_reply(self) -> bool:
        return len(self._received) >= self._frame_size()

    def _frame_size(self) -> int:
        is_known = len(self._received) >= HEADER.size
        size: int = HEADER.size + (HEADER.unpack_from(self._received)[0] if is_known else 0)
        if size > MAX_MESSAGE_BYTES:
            raise GuestLost("crash")
        return size

    def _next_body(self) -> bytearray | None:
        if len(self._received) < (end := self._frame_size()):
            return None
        body = self._received[HEADER.size : end]
        del self._received[:end]
        return body

    def _exchange(self) -> bool:
        """Whether anything came."""
        size = len(self._received)
        if not self._is_open:
            time.sleep(TICK_SECONDS / 10)
            return False
        try:
            if self._unsent:
                del self._unsent[: self._channel.send(self._unsent)]
        except BlockingIOError:
            pass
        except ConnectionError:
            self._unsent.clear()
        self._poller.register(self._channel, select.POLLIN | select.POLLOUT * bool(self._unsent))
        for _, events in self._poller.poll(TICK_SECONDS * 1000):
            if events & ~select.POLLOUT:
                data = b""
                with suppress(ConnectionError):
                    data = self._channel.recv(2**16)
                self._received += data
                self._is_open = bool(data)
        return len(self._received) > size

    def _cause_of_death(self) -> Exception:
        status = self.dismiss()
        # A guest cannot send signals. One whose main thread ended alone was killed just now, by us.
        if status in (-signal.SIGKILL, -signal.SIGTERM) and not self._is_open:
            return GraderFault("The process that ran the submission was killed from outside.")
        return GuestLost("memory" if status == OUT_OF_MEMORY else "crash")


def _is_asleep(process: psutil.Process) -> bool:
    """A thread that only waits for a core is not."""
    with suppress(psutil.Error):
        threads = [psutil.Process(each.id) for each in process.threads()] if psutil.LINUX else []
        return all(each.status() == psutil.STATUS_SLEEPING for each in [process, *threads])
    return False
