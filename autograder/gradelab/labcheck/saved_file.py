"""Finding the file of the notebook that is running, as it would be handed in."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .storage import storable

_SAVE_SECONDS, _PATIENT_SECONDS = 2, 6
_MAX_UNANSWERED = 2  # after that, only the patient ask this front end to save
_unanswered: list[float] = []


@storable
@dataclass(frozen=True)
class SavedNotebook:
    name: str
    cells: list[list[str]]  # [kind, source]
    saved_at: float

    def sources(self, code: bool) -> dict[int, str]:
        numbered = enumerate(self.cells, 1)
        return {number: source for number, (kind, source) in numbered if (kind == "code") == code}


def saved_notebook(
    namespace: dict[str, Any], folder: Path, history: Collection[str], patient: bool = False
) -> SavedNotebook | None:
    """`history` holds the cells that this kernel has run."""
    if colab := sys.modules.get("google.colab._message"):
        with suppress(Exception):  # Colab does not promise to keep this call
            return _read("this notebook", colab.blocking_request("get_ipynb")["ipynb"], time.time())
    session = os.environ.get("JPY_SESSION_NAME")
    named = Path(
        namespace.get("__vsc_ipynb_file__") or namespace.get("__session__") or session or ""
    )
    paths = [folder / named.name] if (folder / named.name).is_file() else [*folder.glob("*.ipynb")]
    if session and (patient or len(_unanswered) < _MAX_UNANSWERED):
        _ask_to_save(paths, _PATIENT_SECONDS if patient else _SAVE_SECONDS)
    found = []
    for path in sorted(paths, key=os.path.getmtime, reverse=True):
        with suppress(OSError, ValueError, KeyError, TypeError):
            found.append(_read(path.name, json.loads(path.read_bytes()), path.stat().st_mtime))

    def cells_run(notebook: SavedNotebook) -> int:
        return sum(source.strip() in history for source in notebook.sources(code=True).values())

    return max(found, key=cells_run, default=None)


def _read(name: str, document: Any, saved_at: float) -> SavedNotebook:
    cells = [[cell["cell_type"], "".join(cell["source"])] for cell in document["cells"]]
    return SavedNotebook(name, cells, saved_at)


def _ask_to_save(paths: list[Path], seconds: float) -> None:
    """In JupyterLab and Notebook 7. Elsewhere, the file is taken as it was last saved."""

    def stamps() -> list[int]:
        return [path.stat().st_mtime_ns for path in paths if path.exists()]

    before, deadline = stamps(), time.monotonic() + seconds
    with suppress(ImportError):
        _front_end().commands.execute("docmanager:save")
        while not (stamps() != before and all(map(_is_whole, paths))):
            if time.monotonic() > deadline:
                _unanswered.append(deadline)
                break
            time.sleep(0.01)
        else:
            _unanswered.clear()  # it was only busy


@cache
def _front_end() -> Any:
    from ipylab import JupyterFrontEnd

    return JupyterFrontEnd()


def _is_whole(path: Path) -> bool:
    """Jupyter writes in place."""
    return path.read_bytes().endswith(b"\n}\n")
