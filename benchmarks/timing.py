"""Timing whole processes, with everything that they start."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from gradelab.processes import usable_cores

CORES = usable_cores()
BIN = Path(sys.executable).parent
Command = Sequence[str | Path | int]


def start(command: Command, cwd: Path, log: int) -> subprocess.Popen[bytes]:
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    words = list(map(str, command))
    return subprocess.Popen(words, cwd=cwd, env=environment, stdout=log, stderr=log)


def seconds(command: Command, cwd: Path) -> float:
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        status = start(command, cwd, log.fileno()).wait()
        elapsed = time.perf_counter() - started
        log.seek(0)
        assert status == 0, log.read().decode()
    return elapsed


def seconds_in_parallel(jobs: Sequence[tuple[Command, Path]]) -> float:
    """As many at a time as there are cores."""
    started = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda job: seconds(*job), jobs))
    return time.perf_counter() - started


def peak_megabytes(command: Command, cwd: Path) -> float:
    """Of all its processes together, shared pages counted once. It slows the run down."""
    process, peak = start(command, cwd, subprocess.DEVNULL), 0
    while process.poll() is None:
        total = 0
        with suppress(psutil.Error):
            root = psutil.Process(process.pid)
            for each in [root, *root.children(recursive=True)]:
                with suppress(psutil.Error):
                    memory = each.memory_full_info()
                    total += getattr(memory, "pss", memory.uss)
        peak = max(peak, total)
        time.sleep(0.02)
    assert process.returncode == 0
    return peak / 2**20


def typical(measure: Callable[[], float]) -> float:
    return median(measure() for _ in range(3))
