"""One notebook that carries its own data, pictures and checks."""

import base64
import json
import lzma
import mimetypes
import re
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode, v4

from gradelab.authoring.markers import PICTURE
from gradelab.authoring.source import LabSource
from gradelab.errors import UserError
from gradelab.files import as_bytes
from gradelab.notebook.reading import MAX_CODE_CHARACTERS
from gradelab.publish.handout import support_files
from gradelab.publish.notebooks import notebook_text, student_notebook

from .package import Package, asset

_ON_COLAB = """\
**On Colab.** Run the next cell first, and again whenever Colab gives you a new runtime. To hand in,
choose File, Download, Download .ipynb."""
_FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}


def package(source: LabSource, out: Path) -> Package:
    name = source.lab.name
    files = {path: as_bytes(each).decode("latin-1") for path, each in support_files(source).items()}
    packed = base64.b64encode(lzma.compress(json.dumps(files).encode())).decode()
    if len(packed) > MAX_CODE_CHARACTERS * 0.75:  # the rest is for the student
        raise UserError(
            f"The data and cases of {name} are too large for one notebook that `grade` can read. "
            "Make them smaller, or hand out the folder that `gradelab build` writes."
        )
    notebook = student_notebook(source)
    for cell in (each for each in notebook.cells if each.cell_type == "markdown"):
        _inline_pictures(cell, source.files)
    first_code = [cell.cell_type for cell in notebook.cells].index("code")
    notebook.cells[first_code:first_code] = [
        v4.new_markdown_cell(_ON_COLAB, id="on-colab"),
        v4.new_code_cell(asset("unpack.py.txt", packed=packed), id="unpack", metadata=_FOLDED),
    ]
    return Package(
        {f"{name}.ipynb": notebook_text(notebook)},
        [
            f"Give students {out / name}.ipynb. In Colab, they choose File, Upload notebook.",
            f"Collect the notebooks, and run `gradelab grade {name} FOLDER -o grades`.",
        ],
    )


def _inline_pictures(cell: NotebookNode, files: dict[str, bytes]) -> None:
    """Colab shows neither attachments nor files that lie beside the notebook."""
    attachments = cell.pop("attachments", {})

    def inlined(found: re.Match[str]) -> str:
        path = unquote(found[2]).removeprefix("./")
        if path in files:
            kind, data = mimetypes.guess_type(path)[0], base64.b64encode(files[path]).decode()
        elif attached := attachments.get(path.removeprefix("attachment:")):
            kind, data = next(iter(attached.items()))
        else:
            return found[0]
        return f"{found[1]}data:{kind};base64,{''.join(data.split())}"

    cell.source = PICTURE.sub(inlined, cell.source)
