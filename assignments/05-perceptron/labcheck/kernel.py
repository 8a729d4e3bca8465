"""What has happened in the student's kernel, where that and not their function is the trouble."""

from __future__ import annotations

import time
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from .definitions import is_own_function, reachable, words
from .key import Key
from .missing import defined_in
from .result import QuestionResult
from .saved_file import saved_notebook

_LIBRARIES = ("np", "pd", "plt")


@dataclass(frozen=True)
class _Run:
    source: str
    at: float
    cell_id: str | None
    was_read: bool


class KernelHistory:
    def __init__(self, key: Key, folder: Path) -> None:
        self._key, self._folder = key, folder
        self._last: dict[str, _Run] = {}  # by the name of a function in the cell
        self.sources: list[str] = []

    def after_cell(self, source: str, cell_id: str | None, was_read: bool) -> None:
        self.sources.append(source.strip())
        for name in defined_in(source):
            earlier = self._last.get(name)
            # A broken draft in another cell takes nothing from the one that works.
            if was_read or not earlier or earlier.cell_id == cell_id:
                self._last[name] = _Run(source.strip(), time.time(), cell_id, was_read)

    def trouble(self, result: QuestionResult, namespace: dict[str, Any]) -> str | None:
        """One sentence with the next step."""
        defines = self._key.question(result.name).defines
        reached = reachable(list(filter(callable, map(namespace.get, defines))), namespace).values()
        functions = [each for each in reached if is_own_function(each, namespace)]
        names = [*defines, *(each.__name__ for each in functions)]
        runs = {name: self._last[name] for name in names if name in self._last}
        for name in (name for name, run in runs.items() if not run.was_read):
            return (
                f"The cell of `{name}` has a syntax error, so Python has not taken it in: fix what "
                "its error message shows, run it, and check again."
            )
        if runs and (saved := saved_notebook(namespace, self._folder, self.sources)):
            cells = [source.strip() for source in saved.sources(code=True).values()]
            for name, run in runs.items():
                is_there = any(name in defined_in(source) for source in cells)
                if is_there and run.source not in cells and saved.saved_at >= run.at:
                    return (
                        f"The cell of `{name}` was changed after it last ran: run it, and "
                        "check again."
                    )
        if result.status == "passed":
            return None
        given = {name for names in self._key.lesson_names.values() for name in names}
        mentioned = {word for each in functions for word in words(each.__code__)}
        for name in (each for each in _LIBRARIES if each in given & mentioned & namespace.keys()):
            if not isinstance(namespace[name], ModuleType):
                return (
                    f"`{name}` is no longer the library, since a cell has assigned to it: rename "
                    "that variable, restart the kernel, and run the cells from the top."
                )
        if given and given.isdisjoint(namespace):
            return (
                "The kernel has started afresh and knows nothing yet: run the cells from the top "
                "down to this one."
            )
        return None
