"""Which of a student's files holds their work on this lab."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from gradelab.labcheck.execution import STUB
from gradelab.labcheck.key import Key, cell_digest
from gradelab.labcheck.written import answers, positions

from .reading import SEND_NOTEBOOK, Notebook, Ungradable, read_notebook

MAX_CANDIDATES = 50

NamedFiles = Sequence[tuple[str, bytes]]


@dataclass(frozen=True)
class Choice:
    notebook: Notebook
    modules: dict[str, bytes]  # the Python files beside it, by their path from there
    damaged: list[str]  # why other files could not be read
    near_copies: list[str]  # files with the same answers, and other cells around them


def choose(
    files: NamedFiles, key: Key, handout_cells: Collection[str], handout_files: Mapping[str, bytes]
) -> Choice:
    """The one file with work in it. Notebooks go before scripts, which are often exports."""
    if len(files) > MAX_CANDIDATES:
        raise Ungradable(f"There are over {MAX_CANDIDATES} files. Hand in the one notebook.")
    files = [
        (name, data) for name, data in files if handout_files.get(PurePosixPath(name).name) != data
    ]
    blank: list[Notebook] = []
    damaged: list[Ungradable] = []
    unrelated: list[Ungradable] = []
    for scripts in (False, True):
        notebooks = []
        for name, data in files:
            try:
                if name.lower().endswith(".py") == scripts:
                    notebooks.append(read_notebook(name, data))
            except Ungradable as problem:
                damaged.append(problem)
        worked: dict[tuple[str, ...], list[Notebook]] = {}
        # An assignment of several notebooks may use the same names in each.
        alike = [each for each in notebooks if _resembles(each, key)]
        for notebook in alike if alike and _is_imported(key) else notebooks:
            own = [each.strip() for each in notebook.code.values()]
            own = [each for each in own if each and each not in handout_cells]
            own = [e for e in own if scripts or not (STUB.search(e) or cell_digest(e) in key.stubs)]
            if cause := _why_unrelated(notebook, key, notebook in alike):
                message = f"{notebook.name} {cause}. Hand in the notebook of {key.lab}."
                unrelated.append(Ungradable(message))
            elif work := (*filter(_answer_pattern(key).search, own), *_written(notebook, key)):
                worked.setdefault(work, []).append(notebook)
            else:
                # It may take its answers from a file beside it.
                blank.insert(0 if own else len(blank), notebook)
        if len(worked) > 1:
            several = ", ".join(first.name for first, *_ in worked.values())
            raise Ungradable(
                f"Several files hold different answers: {several}. Keep only the one to be graded."
            )
        for chosen, *others in worked.values():
            differing = [each.name for each in others if each.code != chosen.code]
            return Choice(chosen, _modules(chosen, files), list(map(str, damaged)), differing)
    # The work may be in the damaged file, so an untouched copy beside it is no zero.
    if blank and not damaged:
        return Choice(blank[0], _modules(blank[0], files), [], [])
    raise [*damaged, *unrelated, Ungradable(f"No notebook was handed in. {SEND_NOTEBOOK}")][0]


def _answer_pattern(key: Key) -> re.Pattern[str]:
    names = "|".join(name for each in key.checked for name in each.defines) or "(?!)"
    before = r"\b(?:def|class) +|^(?:\w+ *, *)*|^from .+ import .*\b"
    return re.compile(rf"(?m)(?:{before})({names})\b(?: *[(=,:]|$)")


def _why_unrelated(notebook: Notebook, key: Key, resembles: bool) -> str | None:
    if notebook.lab == key.lab:
        return None
    text = "\n".join([*map(str.strip, notebook.code.values()), *notebook.prose.values()])
    found = {*_answer_pattern(key).findall(text)}
    if notebook.lab and len(found) * 2 < max(len(key.checked), 1):
        return f"is the notebook of another lab, {notebook.lab}"
    if not (found or notebook.lab or resembles):
        return "defines none of this lab's functions; it may belong to another lab"
    return None


def _is_imported(key: Key) -> bool:
    return not key.checked or any(each.kind == "tests" for each in key.checked)


def _resembles(notebook: Notebook, key: Key) -> bool:
    given = [each for each in key.outline if not (each.question or each.is_check)]
    return bool(given) and len(positions(given, notebook.cells)) * 2 >= len(given)


def _written(notebook: Notebook, key: Key) -> list[str]:
    found = answers(key.outline, notebook.cells) if _resembles(notebook, key) else {}
    return [text for each in found.values() for text in each.values()]


def _modules(notebook: Notebook, files: NamedFiles) -> dict[str, bytes]:
    folder = PurePosixPath(notebook.name).parent
    return {
        str(path.relative_to(folder)): data
        for name, data in files
        if (path := PurePosixPath(name)).suffix == ".py" and path.is_relative_to(folder)
        if name != notebook.name
    }
