"""The cells of a notebook that a remark to the instructor is about."""

import re
from collections.abc import Sequence

from gradelab.labcheck.execution import STUB
from gradelab.labcheck.wording import printable
from gradelab.notebook.reading import Ungradable, read_notebook

MAX_CELLS = 4
MAX_CHARACTERS = 2000


def excerpts(remarks: Sequence[str], name: str, data: bytes) -> list[tuple[int, str]]:
    """Those that it cites by number, or that define a name that it quotes, in code or in prose."""
    try:
        notebook = read_notebook(name, data)
    except Ungradable:
        return []
    text = " ".join(remarks)
    cited = {int(each) for each in re.findall(r"\bcell (\d+)", text)}
    names = "|".join(map(re.escape, re.findall(r"`([\w-]+)`", text))) or "(?!)"
    definition = re.compile(rf"(?m)\b(?:def|class) +(?:{names})\b|^(?:{names}) *=")
    found = []
    for number, source in sorted({**notebook.code, **notebook.prose}.items()):
        match = definition.search(source)
        if number in cited or (match and not STUB.search(source)):
            start = match.start() if match and len(source) > MAX_CHARACTERS else 0
            found.append((number, printable(source[start : start + MAX_CHARACTERS])))
    return found[:MAX_CELLS]
