"""A notebook as its author last saw it: each cell, with what is saved in it. All is untrusted."""

import json
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from .reading import Ungradable, read_notebook

PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_TEXTS = ("text/markdown", "text/latex", "text/html", "text/plain")
_MISSHAPEN = (KeyError, TypeError, AttributeError, ValueError)


@dataclass
class ShownCell:
    is_code: bool
    source: str
    attachments: dict[str, str] = field(default_factory=dict)  # as data URLs, by name
    outputs: list[tuple[str, str]] = field(default_factory=list)  # a type, and text or a data URL


def shown_cells(name: str, data: bytes) -> dict[int, ShownCell]:
    """By number. Empty for a file that is no notebook or script."""
    try:
        notebook = read_notebook(name, data)
    except Ungradable:
        return {}
    cells = {n: ShownCell(n in notebook.code, text) for n, text in sorted(notebook.cells.items())}
    with suppress(*_MISSHAPEN):
        for number, saved in enumerate(json.loads(data, strict=False)["cells"], 1):
            _add_saved(cells[number], saved)
    return cells


def shown_cell(saved: dict[str, Any]) -> ShownCell:
    """Of a cell in a notebook's JSON that is known to be sound."""
    _add_saved(cell := ShownCell(saved["cell_type"] == "code", saved["source"]), saved)
    return cell


def _add_saved(cell: ShownCell, saved: Any) -> None:
    with suppress(*_MISSHAPEN):
        for name, forms in (saved.get("attachments") or {}).items():
            cell.attachments.update((name, url) for kind, url in _best(forms) if kind in PICTURES)
    for output in saved.get("outputs") or ():
        with suppress(*_MISSHAPEN):
            text = f"{output['ename']}: {output['evalue']}" if "ename" in output else ""
            cell.outputs += _best(output.get("data") or {"text/plain": output.get("text", text)})


def _best(forms: Any) -> Iterator[tuple[str, str]]:
    for kind in [each for each in (*PICTURES, *_TEXTS) if each in forms][:1]:
        text = "".join(forms[kind])
        if kind == "image/svg+xml" and "<" in text:
            text = b64encode(text.encode(errors="replace")).decode()
        yield kind, f"data:{kind};base64,{''.join(text.split())}" if kind in PICTURES else text
