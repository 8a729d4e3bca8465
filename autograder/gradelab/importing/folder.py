"""Writing an imported assignment as a lab: lesson.ipynb, checks.py, and what they need."""

import ast
import json
import os
import re
import sys
from importlib.metadata import packages_distributions
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import v4
from packaging.utils import canonicalize_name

from gradelab.authoring.course import Course, LabFolder
from gradelab.authoring.lesson import imports_in
from gradelab.authoring.lesson_file import read_notebook
from gradelab.authoring.markers import AUTHORS_CELL
from gradelab.authoring.scaffold import free_folder
from gradelab.errors import UserError
from gradelab.files import Tree, write_tree
from gradelab.labcheck.cells import statements
from gradelab.labcheck.packages import NOTEBOOK_TOOLS

from . import from_nbgrader, from_otter
from .assignment import Assignment, PeerQuestion, PeerTest

MAX_FILES, MAX_BYTES = 5_000, 200 * 2**20
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")
_OURS = ("lesson.py", "lesson.ipynb", "checks.py", "requirements.txt", "otter_config.json")
_THE_PEERS_OWN = ("seed", "seed_variable", "points_possible", "score_threshold")  # not the course's
# A path in quotes or brackets, such as "data/x.csv" or ![](x.png).
_PATH = re.compile(r"""(?<=["'(`])[^"'()`\n]{1,200}(?=["')`])""")


def import_notebook(path: Path, course: Course, name: str) -> Assignment:
    folder, notebook = free_folder(course, name), read_notebook(path)
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise UserError(f"{path} is a notebook in {language}. A lab must be in Python.")
    if from_otter.is_a_master(notebook):
        assignment = from_otter.read_master(path, notebook)
    elif from_nbgrader.is_a_source(notebook):
        assignment = from_nbgrader.read_source(path, notebook)
    else:
        raise UserError(
            f"{path} has neither Otter's raw `# BEGIN QUESTION` cells nor nbgrader's graded cells. "
            "Give the master or source notebook, not the one that students get."
        )
    files = _files(assignment, path.parent)
    settings = dict.fromkeys(_THE_PEERS_OWN) | assignment.settings
    tree: Tree = {
        **files,
        "lesson.ipynb": _lesson(assignment, path.stem),
        "checks.py": _checks(assignment, files),
        "requirements.txt": _requirements(assignment, LabFolder(course, name), files),
        "otter_config.json": json.dumps(settings, indent=1) + "\n",
    }
    write_tree(folder, tree)
    return assignment


def _code(assignment: Assignment) -> list[str]:
    tests = (each for question in assignment.questions for each in question.tests)
    return [
        *(cell.source for cell in assignment.cells if cell.cell_type == "code"),
        *(re.sub(r"(?m)^(>>>|\.\.\.) ", "", each.code) for each in tests),
    ]


def _modules(sources: list[str]) -> set[str]:
    nodes = (each.node for source in sources for each in statements(source))
    return {name for node in nodes if isinstance(node, ast.AST) for _, name in imports_in(node)}


def _files(assignment: Assignment, beside: Path) -> dict[str, bytes]:
    """Those that the assignment declares, names or imports."""
    text = "\n".join([*(each.source for each in assignment.cells), *_code(assignment)])
    named = {unquote(each) for each in _PATH.findall(text) if re.search(r"\w", each)}
    named |= {f"{module}.py" for module in _modules(_code(assignment))}
    root, found = beside.resolve(), dict[str, Path]()
    private = [root / each for each in assignment.private_files]
    for name in sorted(named | {*assignment.files}):
        path = Path(os.path.normpath(root / name))
        if not os.path.exists(path) or path == root or Path(name).is_absolute():
            if name in assignment.files:
                assignment.remarks.append(f"{name}: it is not beside the notebook.")
        elif not path.is_relative_to(root):
            assignment.remarks.append(
                f"{name}: outside the notebook's folder. Copy it into the lab."
            )
        else:
            for each in filter(Path.is_file, [path, *islice(path.rglob("*"), MAX_FILES + 1)]):
                found[each.relative_to(root).as_posix()] = each
    for name, path in list(found.items()):
        is_clutter = re.search(r"(^|/)(\.|__pycache__)", name) or name.endswith(".ipynb")
        if is_clutter or name in _OURS or any(map(path.is_relative_to, private)):
            del found[name]
    assignment.remarks += [
        f"{name}: left out. Student code can read every file that a test can."
        for name in assignment.private_files
    ]
    if len(found) > MAX_FILES or sum(each.stat().st_size for each in found.values()) > MAX_BYTES:
        raise UserError(
            f"The files that the notebook names in {beside} are over {MAX_FILES:,}, or over "
            f"{MAX_BYTES >> 20} MB. Give the lab a sample of them."
        )
    return {name: path.read_bytes() for name, path in found.items()}


def _requirements(assignment: Assignment, lab: LabFolder, files: dict[str, bytes]) -> str:
    """What it lists, and what it imports from elsewhere, as its peer's image had many built in."""
    lines = [each.strip() for each in assignment.requirements if each.strip()]
    listed = {canonicalize_name(re.split(r"[^\w.-]", each)[0]) for each in lines}
    listed |= {*map(canonicalize_name, [*lab.settings.distributions, *NOTEBOOK_TOOLS])}
    own = [text.decode(errors="replace") for name, text in files.items() if name.endswith(".py")]
    local = {name.partition("/")[0].removesuffix(".py") for name in files}
    installed = packages_distributions()
    for module in sorted(_modules([*_code(assignment), *own]) - local - sys.stdlib_module_names):
        names = map(canonicalize_name, installed.get(module, [])[:1])
        lines += [name for name in names if name not in listed]
    return "".join(f"{line}\n" for line in dict.fromkeys(lines))


def _lesson(assignment: Assignment, stem: str) -> str:
    cells = list(assignment.cells)
    if not any(e.cell_type == "markdown" and re.match(r"\s*# +\S", e.source) for e in cells):
        cells.insert(0, v4.new_markdown_cell(f"# {stem}"))
    first_code = next((at for at, each in enumerate(cells) if each.cell_type == "code"), len(cells))
    cells.insert(first_code, v4.new_code_cell(AUTHORS_CELL))
    for number, cell in enumerate(cells, 1):
        cell.id = f"cell-{number:03}"
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return f"{nbformat.writes(v4.new_notebook(cells=cells, metadata={'kernelspec': kernel}))}\n"


def _checks(assignment: Assignment, files: dict[str, bytes]) -> str:
    tests = "\n".join(each.code for question in assignment.questions for each in question.tests)
    declared = [Path(each) for each in assignment.files]
    # A picture that only a model answer shows is in neither list, and so stays private.
    shared = [
        name
        for name in files
        if any(map(Path(name).is_relative_to, declared))
        or ("/" in name and not name.lower().endswith(_PICTURES))
        or re.search(rf"\b{re.escape(name.removesuffix('.py'))}\b", tests)
    ]
    lines = [
        "from gradelab.authoring import Lab",
        "",
        f"lab = Lab({f'files={shared!r}' * bool(shared)})",
    ]
    for question in assignment.questions:
        lines += ["", *_declaration(question)]
    return "\n".join(lines) + "\n"


def _declaration(question: PeerQuestion) -> list[str]:
    if question.is_written:
        return [f'lab.written("{question.name}", points={question.written_points:g})']
    options = ", all_or_nothing=True" * question.all_or_nothing
    options += f", grade_ids={question.grade_ids!r}" * bool(question.grade_ids)
    return [f'q = lab.tests("{question.name}"{options})', *map(_test, question.tests)]


def _test(test: PeerTest) -> str:
    arguments = [repr(test.label), _block(test.code), f'style="{test.style}"']
    arguments += [f"points={test.points!r}", *["hidden=True"] * test.hidden]
    arguments += [f"hint={test.hint!r}"] * bool(test.hint)
    arguments += [f"setup={_block(test.setup)}"] * bool(test.setup)
    return "q.test(\n" + "".join(f"    {each},\n" for each in arguments) + ")"


def _block(code: str) -> str:
    """As a string that can be read and edited, wherever its quotes allow that."""
    quotes = next((each for each in ('"""', "'''") if each not in code), None)
    return f"r{quotes}\n{code.strip()}\n{quotes}" if quotes else repr(code)
