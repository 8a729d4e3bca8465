"""The marking page and the search for copies, in a large class whose answers all differ."""

import json
import random
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

from bench import Bench
from classes import write_class
from playwright.sync_api import Page, sync_playwright
from timing import BIN

from gradelab.authoring.course import Course
from gradelab.authoring.source import LabSource
from gradelab.classroom.run import ClassRun
from gradelab.classroom.similarity.likenesses import Author, Likenesses
from gradelab.review import pages
from gradelab.verify.demo import written

SIZES = 200, 2000
ANSWERS = 60  # marked in each question
WORDS = 80
# From the key to the first frame that shows the next answer.
_STOPWATCH = """() => new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => done((performance.now() - timeStamp) / 1000));
  }).observe(document.body, { childList: true });
}, { once: true }))"""


def desk(bench: Bench) -> None:
    samples = written.written_class(LabSource(written.add_lab(Course.at(bench.root))))
    figures: dict[str, list[str]] = {}
    for size in SIZES:
        bench.grade(written.LAB, write_class(bench.new_folder(), _students(samples, size)))
        found = {"finding similar pairs": _comparing(bench.out), **_marking(bench.out)}
        for work, seconds in found.items():
            figures.setdefault(work, []).append(f"{seconds:.2f} s")
    for work, (small, large) in figures.items():
        sizes = f"{SIZES[0]} and {SIZES[1]:,} students"
        bench.by_size.append((f"`mark`, {work}: {sizes}", small, large))


def _students(samples: list[dict[str, Any]], size: int) -> Iterator[tuple[str, dict[str, Any]]]:
    vocabulary = sorted({*re.findall(r"\b[a-z]{2,12}\b", json.dumps(samples[0]["cells"]))})
    for number, sample in enumerate(islice(cycle(samples), size)):
        notebook, rng = json.loads(json.dumps(sample)), random.Random(number)
        for cell in notebook["cells"]:
            about = cell["metadata"].get("gradelab", {})
            if about.get("role") == "answer":
                lead = "# " * (cell["cell_type"] == "code")
                cell["source"] += f"\n\n{lead}{' '.join(rng.choices(vocabulary, k=WORDS))}"
        yield f"student-{number:04}", notebook


def _comparing(out: Path) -> float:
    """With every notebook read afresh."""
    with ClassRun.open(out) as run:
        run.finish(pages)
        attempts = [Author(each.student, each) for each in run.record.attempts]
        started = time.perf_counter()
        Likenesses(run.folder, run.guide, run.record.outline, "afresh").pairs(attempts)
        return time.perf_counter() - started


def _marking(out: Path) -> dict[str, float]:
    command, started = [f"{BIN}/gradelab", "mark", str(out), "--no-browser"], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            (address,) = re.findall(r"http\S+", server.stdout.readline())
            starting = time.perf_counter() - started
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(bypass_csp=True)
                times = [each for key in "12" for each in _presses(page, address, key)]
        finally:
            server.terminate()
    return {
        "start": starting,
        "the next answer, median": median(times),
        "the next answer, slowest": max(times),
    }


def _presses(page: Page, address: str, question: str) -> Iterator[float]:
    """The pauses vary, so that some keys fall while the grades are being written."""
    page.goto(address)
    page.keyboard.press(question)
    page.wait_for_selector("#answer")
    for pause in islice(cycle([100, 600, 100, 750, 900]), ANSWERS):
        page.wait_for_timeout(pause)
        page.evaluate(f"() => {{ window.timing = ({_STOPWATCH})(); }}")
        page.keyboard.press("f")
        yield page.evaluate("window.timing")
