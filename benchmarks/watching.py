"""The row of `verify --watch`."""

import signal
import subprocess
import time
from statistics import median
from typing import IO

from bench import Bench
from timing import start

from gradelab.authoring.course import LabFolder
from gradelab.authoring.lesson import Lesson
from gradelab.authoring.markers import END


def watch(bench: Bench) -> None:
    typical, slowest = [], []
    for lab in bench.labs:
        waits = _waits(bench, lab)
        typical.append(bench.note("`verify --watch`: the median question", lab, median(waits)))
        slowest.append(bench.note("`verify --watch`: the slowest question", lab, max(waits)))
    measured = (
        f"{min(typical):.1f} to {max(typical):.1f} s for a lab's median question; "
        f"{max(slowest):.1f} s at most"
    )
    bench.targets.append(("`verify --watch`, after an edit to one question", "1 s", measured))


def _waits(bench: Bench, lab: LabFolder) -> list[float]:
    """From saving a change to each solution, to the verdict on that question's own checks."""
    path, waits = lab.lesson_file, []
    original = path.read_text(encoding="utf-8")
    lines = original.split("\n")
    with start(["gradelab", "verify", "--watch", lab.name], bench.root, subprocess.PIPE) as process:
        assert process.stdout
        try:
            _read_until(process.stdout, "Waiting")
            for name, reference in Lesson(path).references.items():
                end = next(n for n in range(reference.line, len(lines)) if END in lines[n])
                lines[end - 1] += "  # edited"
                started = time.perf_counter()
                path.write_text("\n".join(lines), encoding="utf-8")
                _read_until(process.stdout, f"… {name}: no problem")
                waits.append(time.perf_counter() - started)
        finally:
            process.send_signal(signal.SIGTERM)
    path.write_text(original, encoding="utf-8")
    return waits


def _read_until(output: IO[bytes], beginning: str) -> None:
    while not (line := output.readline().decode()).startswith(beginning):
        assert line and not line.startswith("✗"), line
