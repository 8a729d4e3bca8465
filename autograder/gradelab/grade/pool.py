"""Grading many submissions at once, with little in flight and no result lost or doubled."""

import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import partial
from itertools import islice
from multiprocessing.queues import SimpleQueue
from typing import Protocol

from gradelab.notebook.choice import NamedFiles
from gradelab.processes import CONTEXT, WorkerPool, usable_cores
from gradelab.sandbox.messages import SandboxPolicy

from .grader import Grader, without_score
from .results import Result
from .spec import GradingSpec

QUEUED_PER_WORKER = 3
CHECK_SECONDS = 5
TRIES_WHEN_WORKERS_DIE = 3


class Workers(Protocol):
    """Somewhere to call `Grader.try_grade`. A lost worker shows as `BrokenExecutor`."""

    count: int

    def submit(self, student: str, files: NamedFiles, quick: bool) -> Future[Result | None]: ...

    def check(self) -> None:
        """Called now and then while waiting. Raises if waiting is in vain."""

    def close(self) -> None: ...


def grade_all(
    spec: GradingSpec, students: Iterable[str], load: Callable[[str], NamedFiles], workers: Workers
) -> Iterator[Result]:
    """Everyone first gets a short time limit. Slow code is graded again, with the full one."""
    waiting = deque((student, True) for student in students)
    running: dict[Future[Result | None], tuple[str, bool]] = {}
    losses: Counter[str] = Counter()
    most_slow = workers.count // 2
    while waiting or running:
        while waiting and len(running) < workers.count * QUEUED_PER_WORKER:
            # After a worker died, those it may have died of run alone, to spare the others.
            if running and (
                losses[waiting[0][0]] or any(losses[each] for each, _ in running.values())
            ):
                break
            student, quick = job = waiting.popleft()
            try:
                files = load(student)
            except OSError as error:
                yield without_score(spec, student, "grader_fault", f"{error}.")
            else:
                running[workers.submit(student, files, quick)] = job
        finished = wait(running, CHECK_SECONDS, FIRST_COMPLETED).done
        if not finished:
            workers.check()
        for future in finished:
            student, _ = job = running.pop(future)
            try:
                result = future.result()
            except BrokenExecutor:
                losses[student] += 1
                if losses[student] < TRIES_WHEN_WORKERS_DIE:
                    waiting.append(job)
                else:
                    yield without_score(
                        spec, student, "grader_fault", "Its worker was killed each time."
                    )
                continue
            if result:
                yield result
                continue
            # Early, so that it does not run alone at the end, and on half of the workers at most.
            slow = sum(not quick for _, quick in (*running.values(), *islice(waiting, most_slow)))
            (waiting.appendleft if slow < most_slow else waiting.append)((student, False))


class LocalWorkers:
    """Worker processes on this machine. No guest descends from one, so they may be forks."""

    def __init__(self, spec: GradingSpec, policy: SandboxPolicy, count: int) -> None:
        self.count, self._spec, self._policy = count, spec, policy
        self._start()

    def _start(self) -> None:
        # A worker and its guest take turns, which is quickest on one core.
        cores = None
        if sys.platform == "linux" and self.count == usable_cores():
            cores = CONTEXT.SimpleQueue()
            for each in os.sched_getaffinity(0):
                cores.put(each)
        self._pool = WorkerPool(self.count, partial(_start_worker, self._spec, self._policy, cores))

    def submit(self, student: str, files: NamedFiles, quick: bool) -> Future[Result | None]:
        try:
            return self._pool.submit(_grade, student, files, quick)
        except BrokenExecutor:
            self.close()
            self._start()
            return self._pool.submit(_grade, student, files, quick)

    def check(self) -> None:
        """Never in vain here: a worker that dies fails its jobs at once."""

    def close(self) -> None:
        self._pool.close()


_grader: Grader


def _start_worker(
    spec: GradingSpec, policy: SandboxPolicy, cores: "SimpleQueue[int] | None"
) -> Callable[[], None]:
    global _grader
    if sys.platform == "linux" and cores:
        os.sched_setaffinity(0, [cores.get()])
    _grader = Grader(spec, policy)
    return _grader.close


def _grade(student: str, files: NamedFiles, quick: bool) -> Result | None:
    return _grader.try_grade(student, files, quick)
