"""Checking a saved notebook in a fresh Python, run as `grade` runs it, on the public cases."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from .assessment import assess_here, better
from .cells import start_shell
from .execution import STATEMENT_SECONDS, Execution, Failure, RunOptions, other_options
from .key import read_key
from .missing import explain_missing
from .outcomes import Raised, Stopped
from .packages import with_packages_checked
from .quiet import quietly
from .result import QuestionResult
from .saved_file import SavedNotebook
from .seeding import Seeding
from .storage import dumps, loads
from .watchdog import TimeIsUp, run_limited

_WALL_CLOCK_SECONDS = 180
START = "import sys; from labcheck.rerun import main; main(sys.argv[1])"


def check_saved(notebook: SavedNotebook, folder: Path) -> tuple[list[QuestionResult], list[str]]:
    """The results, and the files in `folder` that they need. Raises OSError if it cannot tell."""
    if sys.platform == "emscripten":
        raise OSError("a browser's Python cannot start a fresh one")
    results, files, others = _run_in_a_copy(notebook, folder, RunOptions())
    for options in others:
        if not all(each.works for each in results):
            again, more_files, _ = _run_in_a_copy(notebook, folder, options)
            results, files = list(map(better, results, again)), sorted({*files, *more_files})
    return results, files


def _run_in_a_copy(notebook: SavedNotebook, folder: Path, options: RunOptions) -> Any:
    """With only what the grader will have, and where the cells can overwrite none of it."""
    with tempfile.TemporaryDirectory() as name:
        copy, exchange = Path(name, "lab"), Path(name, "exchange.json")
        modules = [*folder.glob("*.py"), *folder.glob("*/*.py"), folder / "labcheck/key.json"]
        for path in filter(Path.is_file, [*modules, *(folder / each for each in read_key().files)]):
            (copy / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy / path.relative_to(folder))
        exchange.write_text(dumps([notebook, options, Seeding()]))
        try:
            subprocess.run(
                [sys.executable, "-c", START, exchange],
                cwd=copy,
                env={**os.environ, "MPLBACKEND": "agg"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=_WALL_CLOCK_SECONDS * read_key().time_factor,
            )
            return loads(exchange.with_suffix(".out").read_text())
        except (subprocess.TimeoutExpired, FileNotFoundError):
            raise OSError("one of its cells crashes Python or cannot be stopped") from None


class _Rerun(Execution):
    def __init__(self, folder: Path) -> None:
        self.key, self.folder = read_key(), folder
        self.results: dict[str, QuestionResult] = {}
        self.failures: list[Failure] = []
        self.missing: set[str] = set()
        super().__init__(
            start_shell(ModuleType("__main__"), str(folder.parent)),
            self.key.checked,
            self.key.lesson_names,
        )

    def checkpoint(self, names: list[str]) -> None:
        assessor = assess_here(self.key, self.namespace)
        for name in names:
            result = with_packages_checked(assessor.result(name), self.namespace, self.folder)
            self.results[name] = better(self.results.get(name), result)
            self.missing |= assessor.missing_names(name)
            self.passed |= {name} if result.works else set()

    def failed(self, failure: Failure) -> None:
        self.failures.append(failure)

    def execute(self, code: Any, scope: Mapping[str, Any]) -> Raised | Stopped | None:
        seconds = STATEMENT_SECONDS * self.key.time_factor
        try:
            return run_limited(lambda: Execution.execute(self, code, scope), seconds)
        except (TimeIsUp, MemoryError) as error:
            return Stopped("time" if isinstance(error, TimeIsUp) else "memory")


def main(exchange: str) -> None:
    notebook, options, seeding = loads(Path(exchange).read_text())
    run = _Rerun(Path.cwd())
    code, prose, key = notebook.sources(code=True), notebook.sources(code=False), run.key
    with quietly():
        run.run(options.cells_to_run(code, key), options.pass_over, seeding, checks={})
        run.finish()
    results = [
        explain_missing(run.results[name], run.failures, code, prose, key)[0] for name in key.names
    ]
    modules = {*sys.modules, *re.findall(r"(?m)^%run\s+(\w+)", "\n".join(code.values()))}
    files = [path.name for path in sorted(run.folder.glob("*.py")) if path.stem in modules]
    others = other_options(run.failures, run.missing, code, key)
    answer = [results, [name for name in files if name not in key.files], others]
    Path(exchange).with_suffix(".out").write_text(dumps(answer))
    os._exit(0)  # without waiting for a thread of the student's
