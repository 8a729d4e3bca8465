"""A course folder for stock nbgrader."""

import re
from collections import Counter
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from nbformat import NotebookNode, v4

from gradelab.authoring import markers
from gradelab.authoring.lesson import Cell
from gradelab.authoring.source import LabSource
from gradelab.files import Tree
from gradelab.grade.spec import GradingSpec
from gradelab.labcheck.scoring import nbgrader_key_path
from gradelab.labcheck.storage import dumps
from gradelab.publish.handout import support_files
from gradelab.publish.notebooks import NOT_FOR_OTTER, lab_notebook, notebook_text

from .package import Package, asset, inside

_SKIPPED = "skip-execution"  # by nbclient, which runs nbgrader's notebooks; Jupyter ignores it
_HEADING = """\
## Graded cells

nbgrader scores these cells on hidden numbers. Here and in Validate, they use public ones."""
_TEST = """\
{visible}
### BEGIN HIDDEN TESTS
from labcheck.scoring import hidden_{part}

hidden_{part}("{name}", {more}globals())
### END HIDDEN TESTS"""
_SEEDING = """\
# nbgrader seeds the random numbers here. This cell has no points.
### BEGIN HIDDEN TESTS
from labcheck.seeding import Seeding

Seeding({seed!r}, {variable!r}).before_each_cell()
### END HIDDEN TESTS"""
_PUBLIC = 'from labcheck.scoring import validate\n\nvalidate("{name}", globals())'
_EDGE = "# The edge cases of {name}. The cell above tries the public ones."


def package(source: LabSource, out: Path) -> Package:
    name, spec = source.lab.name, source.spec()
    assignment: Tree = {
        f"{name}.ipynb": notebook_text(_notebook(source, spec)),
        **support_files(source),
    }
    # Students are given every file in source/, and their feedback prints the hidden test cells.
    hidden = {nbgrader_key_path(spec.key): dumps(spec.key.without_solutions())}
    notes = ["The folder holds the solutions: give students only release/ and their feedback."]
    if len(spec.key.checked) < len(spec.key.questions):
        notes.append("Mark the written answers and plots in Formgrader.")
    if spec.score_threshold is not None:
        notes.append("nbgrader adds up points: it does not apply score_threshold.")
    return Package(
        {**inside(f"source/{name}", assignment), **hidden},
        [
            f"In {out}, run `nbgrader generate_assignment {name}`, and hand out release/{name}.",
            f"Collect the work into submitted/STUDENT/{name}/.",
            f"Run `nbgrader autograde {name}`, then `nbgrader generate_feedback {name}`.",
        ],
        notes,
        settings={"nbgrader_config.py": asset("nbgrader_config.py.txt")},
    )


def _notebook(source: LabSource, spec: GradingSpec) -> NotebookNode:
    notebook = lab_notebook(source, partial(_with_regions, source))
    worth, seen = spec.scale.max_score / spec.scale.points, Counter[str]()
    for cell in notebook.cells:
        about = cell.metadata.get("gradelab", {})
        if about.get("role") == "answer":
            question = spec.key.question(about["question"])
            label = f"answer-{question.name}" + f"-{seen[question.name]}" * bool(
                seen[question.name]
            )
            is_marked = question.kind == "written" and not seen[question.name]
            manual = {"grade": True, "points": question.points * worth} if is_marked else {}
            cell.metadata.nbgrader = _marks(label, solution=True, **manual)
            seen[question.name] += 1
        elif NOT_FOR_OTTER in cell.metadata.get("tags", ()):
            cell.metadata.tags.append(_SKIPPED)
    # A function's or a class's result is made when it is tested. Any other depends on the run.
    if spec.seed is not None and any(e.kind in ("variable", "tests") for e in spec.key.checked):
        code = _SEEDING.format(seed=spec.seed, variable=spec.seed_variable)
        marks = _marks("seed", grade=True, locked=True, points=0)
        at = [cell.cell_type for cell in notebook.cells].index("code")
        notebook.cells.insert(at, v4.new_code_cell(code, id="seed", metadata={"nbgrader": marks}))
    # At the end, so that a later fix counts, as it does for `grade`.
    notebook.cells.append(v4.new_markdown_cell(_HEADING, id="graded-cells"))
    for question in spec.key.checked:
        name, edge = question.name, question.edge_points
        for part, visible, points in (
            ("main", _PUBLIC, question.points - edge),
            ("edge", _EDGE, edge),
        ):
            if points:
                marks = _marks(f"{part}-{name}", grade=True, locked=True, points=points * worth)
                scorer, more = (
                    (part, "") if question.kind != "tests" else ("points", f"{worth!r}, ")
                )
                code = _TEST.format(
                    visible=visible.format(name=name), part=scorer, name=name, more=more
                )
                number = len(notebook.cells)
                notebook.cells.append(
                    v4.new_code_cell(code, id=f"graded-{number}", metadata={"nbgrader": marks})
                )
    return notebook


def _with_regions(source: LabSource, cell: Cell) -> str:
    """Marked so that what nbgrader leaves of it is our stub, whose own lines become comments."""
    solved, stub = source.solved(cell), source.stub(cell)
    if cell.kind != "code" or (markers.BEGIN in solved and stub == markers.stub(solved)):
        return solved
    solved = re.sub(r"(?s)[^\n]*# BEGIN PROMPT.*?# END PROMPT", "", solved)
    lines, stubs, marked = markers.without_markers(solved).split("\n"), stub.split("\n"), []
    for change, start, end, first, last in SequenceMatcher(None, lines, stubs, False).get_opcodes():
        hidden, shown = lines[start:end], [each for each in stubs[first:last] if each.strip()]
        if change == "equal" or not "".join(hidden + shown).strip():
            marked += hidden
            continue
        line = next(each for each in hidden + shown if each.strip())
        indent = line[: len(line) - len(line.lstrip())]
        marked += [
            f"{indent}# {each.strip().removesuffix('# YOUR CODE HERE')}".rstrip() for each in shown
        ]
        marked += [f"{indent}### {markers.BEGIN}", *hidden, f"{indent}### {markers.END}"]
    return "\n".join(marked)


def _marks(label: str, **kind: float) -> dict[str, object]:
    plain = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    grade_id = label.encode("ascii", "backslashreplace").decode().replace("\\", "-")
    return {"schema_version": 3, "grade_id": grade_id, **plain, **kind}
