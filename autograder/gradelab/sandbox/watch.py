"""The grader's end of one guest: sending, receiving, and stopping it at a limit.

Limits count the guest's own CPU time, so a busy machine changes no score.
"""

import os
import select
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from gradelab.errors import GraderFault

from . import wire

TICK_SECONDS = 0.02
BLOCKED_SECONDS = 5  # asleep all that time, which load cannot cause
WALL_CLOCK_SECONDS = 600  # for one step; past this the machine is at fault
MAX_MESSAGE_BYTES = 16 * 2**20
MAX_RESIDENT_BYTES = 2**30  # for macOS, whose kernel enforces no memory limit
MAX_SCRATCH_BYTES = 64 * 2**20
MAX_SCRATCH_FILES = 1000


class Stopped(Exception):
    """The guest is of no more use. `reason` is a key of `findings.STOPS`."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Guest:
    def __init__(
        self, pid: int, channel: socket.socket, scratch: Path, dismiss: Callable[[], int]
    ) -> None:
        self._pid, self._channel, self._scratch, self.dismiss = pid, channel, scratch, dismiss
        channel.setblocking(False)
        self._unsent, self._received = bytearray(), bytearray()
        self._next_tick = time.monotonic() + TICK_SECONDS
        self._is_open = True
        self.cpu_seconds = 0.0  # as of the last tick

    def send(self, packed: bytes) -> None:
        self._unsent += packed

    def receive(self, cpu_limit: float) -> Any:
        started = time.monotonic()
        cpu_at_start: float | None = None
        idle_ticks = 0
        while True:
            if (body := self._next_body()) is not None:
                try:
                    return wire.unpack(body)
                except (ValueError, TypeError):
                    raise Stopped("crash") from None
            self._exchange()
            if (now := time.monotonic()) < self._next_tick:
                continue
            self._next_tick = now + TICK_SECONDS
            process, before = psutil.Process(self._pid), self.cpu_seconds
            if (status := process.status()) == psutil.STATUS_ZOMBIE:
                if not self._is_open:
                    raise self._cause_of_death()
                continue  # its last messages are still to be read
            self.cpu_seconds = sum(process.cpu_times()[:2])
            cpu_at_start = self.cpu_seconds if cpu_at_start is None else cpu_at_start
            is_idle = status == psutil.STATUS_SLEEPING and self.cpu_seconds == before
            idle_ticks += is_idle
            if self.cpu_seconds - cpu_at_start > cpu_limit:
                raise Stopped("time")
            if idle_ticks * TICK_SECONDS > min(BLOCKED_SECONDS, 2 * cpu_limit):
                raise Stopped("blocked")
            if process.memory_info().rss > MAX_RESIDENT_BYTES:
                raise Stopped("memory")
            if self._scratch_is_overfull():
                raise Stopped("disk")
            if now - started > WALL_CLOCK_SECONDS:
                raise GraderFault("The machine is too busy: a guest got almost no CPU time.")

    def _next_body(self) -> bytearray | None:
        if len(self._received) < wire.HEADER.size:
            return None
        end = wire.HEADER.size + wire.HEADER.unpack_from(self._received)[0]
        if end > MAX_MESSAGE_BYTES:
            raise Stopped("crash")
        if len(self._received) < end:
            return None
        body = self._received[wire.HEADER.size : end]
        del self._received[:end]
        return body

    def _exchange(self) -> None:
        if not self._is_open:
            time.sleep(TICK_SECONDS / 4)
            return
        poller = select.poll()
        poller.register(self._channel, select.POLLIN | (select.POLLOUT if self._unsent else 0))
        for _, events in poller.poll(TICK_SECONDS * 1000):
            if events & select.POLLOUT:
                try:
                    del self._unsent[: self._channel.send(self._unsent)]
                except ConnectionError:
                    self._unsent.clear()
            if events & ~select.POLLOUT:
                data = b""
                with suppress(ConnectionError):
                    data = self._channel.recv(2**16)
                self._received += data
                self._is_open = bool(data)

    def _cause_of_death(self) -> Exception:
        status = self.dismiss()
        if status in (-signal.SIGKILL, -signal.SIGTERM):  # a guest cannot send signals
            return GraderFault("The process that ran the submission was killed from outside.")
        return Stopped("memory" if status == wire.OUT_OF_MEMORY else "crash")

    def _scratch_is_overfull(self) -> bool:
        sizes = [
            os.lstat(os.path.join(folder, name)).st_size
            for folder, _, names in os.walk(self._scratch)
            for name in names
        ]
        return len(sizes) > MAX_SCRATCH_FILES or sum(sizes) > MAX_SCRATCH_BYTES
