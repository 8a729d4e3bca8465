"""Which question an edit is about. That only decides what a watch proves first."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from gradelab.authoring.source import LabSource


def first_changed_line(path: Path, before: bytes, now: bytes) -> int:
    """Counted as the lesson counts its lines, which in a notebook are those of its cells."""
    old, new = (_lines(path, each) for each in (before, now))
    pairs = enumerate(zip_longest(old, new), 1)
    return next((number for number, (one, other) in pairs if one != other), 1)


def _lines(path: Path, content: bytes) -> list[str]:
    if path.suffix != ".ipynb":
        return content.decode(errors="replace").splitlines()
    try:
        cells = json.loads(content)["cells"]
        return [line for cell in cells for line in "".join(cell["source"]).split("\n")]
    except (ValueError, KeyError, TypeError):  # loading it will say what is wrong
        return []


def question_at(source: LabSource, path: Path, line: int) -> str | None:
    """The one that was last spoken of at or above that line."""
    above = [each for each in _mentions(source, path) if each[0] <= line]
    return max(above)[1] if above else None


def _mentions(source: LabSource, path: Path) -> Iterator[tuple[int, str]]:
    for name, checks in source.checks.items():
        if path == source.lesson.path:
            yield source.lesson.references[name].line, name
        cases, mistakes = checks.cases, checks.mistakes.values()
        for place in [checks.place, *(e.place for e in cases), *(e.place for e in mistakes)]:
            file, _, line = place.rpartition(", line ")
            if Path(file) == path:
                yield int(line), name
