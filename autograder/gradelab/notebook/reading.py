"""The cells of a notebook or a script, or the reason why a file has none."""

import json
from dataclasses import dataclass, field
from importlib.util import decode_source
from typing import Any

from .saved_checks import SavedChecks, saved_checks

MAX_CELLS = 5_000
MAX_CODE_CHARACTERS = 1_000_000
# Each costs the JSON reader tens of bytes, so these bound its memory.
MAX_BRACKETS = 4_000_000
MAX_COMMAS = 16_000_000

SEND_NOTEBOOK = "Hand in the notebook itself (in Jupyter or Colab: File, Download, .ipynb)."
_SHRINK = "Clear its outputs, remove pasted data, and hand it in again."


class Ungradable(Exception):
    """The message gives the cause and the next step, in words for the student."""


@dataclass(frozen=True)
class Notebook:
    name: str
    code: dict[int, str]  # by the cell's number; a script is one cell
    prose: dict[int, str] = field(default_factory=dict)
    lab: str = ""  # as the handout's metadata names it
    saved: SavedChecks = field(default_factory=SavedChecks)
    # By cell: what a peer's metadata says is tested there, as question names or a grade id.
    tested_at: dict[int, list[str]] = field(default_factory=dict)

    @property
    def cells(self) -> dict[int, str]:
        return {**self.code, **self.prose}


def read_notebook(name: str, data: bytes) -> Notebook:
    start = data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if not start and not data[1024:].strip():
        raise Ungradable(f"{name} is empty. Save the notebook and hand it in again.")
    if start.startswith(b"%pdf"):
        raise Ungradable(f"{name} is a PDF, which cannot be run. {SEND_NOTEBOOK}")
    if start.startswith(b"<") and not start.startswith(b"<<<"):
        raise Ungradable(f"{name} is a saved web page (HTML), not a notebook. {SEND_NOTEBOOK}")
    if name.lower().endswith(".py") and not start.startswith(b"{"):
        notebook = _read_script(name, data)
    elif start.startswith((b"{", b"\xff\xfe")) or name.lower().endswith(".ipynb"):
        notebook = _read_json(name, data, start)
    else:
        raise Ungradable(f"{name} is not a notebook or a Python script. {SEND_NOTEBOOK}")
    if sum(map(len, notebook.code.values())) > MAX_CODE_CHARACTERS:
        raise Ungradable(f"{name} has over {MAX_CODE_CHARACTERS:,} characters of code. {_SHRINK}")
    return notebook


def _read_script(name: str, data: bytes) -> Notebook:
    _refuse_conflict(name, data)
    try:
        return Notebook(name, {1: decode_source(data)})
    except (SyntaxError, ValueError, LookupError):
        raise Ungradable(f"{name} is not UTF-8 text. {SEND_NOTEBOOK}") from None


def _read_json(name: str, data: bytes, start: bytes) -> Notebook:
    if len(data) > MAX_BRACKETS and (
        data.count(b"[") + data.count(b"{") > MAX_BRACKETS or data.count(b",") > MAX_COMMAS
    ):
        raise Ungradable(f"{name} has too many parts to read (millions). {_SHRINK}")
    try:
        document = json.loads(data, strict=False)
    except RecursionError:
        raise Ungradable(f"{name} is nested too deeply to be a notebook. {SEND_NOTEBOOK}") from None
    except ValueError:
        _refuse_conflict(name, data)
        if start.startswith(b"{"):
            cause = "is truncated or damaged: its JSON cannot be read"
        else:
            cause = "holds pasted text or another kind of file, not a notebook"
        raise Ungradable(f"{name} {cause}. {SEND_NOTEBOOK}") from None
    try:
        return _cells_of(name, document)
    except (KeyError, TypeError, AttributeError):
        raise Ungradable(f"{name} is JSON, but not a notebook. {SEND_NOTEBOOK}") from None


def _cells_of(name: str, document: Any) -> Notebook:
    if "worksheets" in document:  # nbformat 3
        cells = [cell for sheet in document["worksheets"] for cell in sheet["cells"]]
    else:
        cells = document["cells"]
    if len(cells) > MAX_CELLS:
        raise Ungradable(f"{name} has over {MAX_CELLS:,} cells. Remove some, and hand it in again.")
    notebook = Notebook(
        name, {}, {}, _lab_of(document), saved_checks(cells, document.get("metadata"))
    )
    for number, cell in enumerate(cells, 1):
        source = "".join(cell.get("source") or cell.get("input") or "").replace("\r\n", "\n")
        is_code = cell.get("cell_type", "code") == "code"
        (notebook.code if is_code else notebook.prose)[number] = source
        match cell.get("metadata"):
            case {"otter": {"tests": [*labels]}}:
                notebook.tested_at[number] = list(map(str, labels))
            case {"nbgrader": {"grade": True, "grade_id": str(label)}}:
                notebook.tested_at[number] = [label]
    return notebook


def _lab_of(document: Any) -> str:
    match document:
        case {"metadata": {"gradelab": {"lab": str(lab)}}}:
            return lab[:100]
    return ""


def _refuse_conflict(name: str, data: bytes) -> None:
    if all(marker in data for marker in (b"<<<<<<< ", b"\n=======", b"\n>>>>>>> ")):
        raise Ungradable(
            f"{name} holds git merge-conflict markers (<<<<<<<). Keep one side of each conflict, "
            "check that the notebook opens, and hand it in again."
        )
