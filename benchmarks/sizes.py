"""The rows that have no peer: small inputs against large ones."""

import json
import shutil
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import assignment
from against_peers import CLASS
from bench import Bench
from classes import TIDY, write_class
from nbformat import v4
from timing import peak_megabytes, typical

from gradelab.cli.app import Target

LARGE_CLASS = 10 * CLASS
ROSTER, CELLS = 2000, 450
LABS_IN_A_TERM = 5
_OWN_CELLS = [
    "step_{0} = {0} / 2",
    "def helper_{0}(values):\n    return np.sum(values) + {0}",
    "print(not_yet_defined_{0})",
    "print('looking at', {0})",
]


def record(bench: Bench) -> None:
    """The late file, a large class, and `term`, which all need a large record."""
    lab = bench.labs[0]
    small, large = (bench.class_of(lab, TIDY, size) for size in (CLASS, LARGE_CLASS))
    first, *others = sorted(small.iterdir())
    alone = typical(partial(bench.grade, lab.name, first))
    times, terms = [], []
    for handed_in in (small, large):
        times.append(bench.grade(lab.name, handed_in))
        terms.append(_term(bench, lab.name))

    def add_late() -> float:
        work = others.pop()
        late = work.read_text().replace(work.stem, name := f"late-{work.stem}")
        folder = write_class(bench.new_folder(), [(name, json.loads(late))])
        return bench.gradelab("grade", lab.name, folder / f"{name}.ipynb", "-o", bench.out)

    late = typical(add_late)
    bench.targets.append(
        (
            f"adding one late file to a record of {LARGE_CLASS:,}",
            "no more than twice one submission alone",
            f"{late / alone:.1f}× ({late:.2f} s against {alone:.2f} s)",
        )
    )
    _add_scaling(bench, f"a class ({CLASS} students)", *times)
    _add_sizes(
        bench, f"`term` of {LABS_IN_A_TERM} labs: {CLASS} and {LARGE_CLASS:,} students", *terms
    )


def _term(bench: Bench, lab: str) -> float:
    """Over copies of the record in `bench.out`, each under another lab's name."""
    folders = [bench.new_folder() for _ in range(LABS_IN_A_TERM)]
    for number, folder in enumerate(folders):
        shutil.copytree(
            bench.out, folder, copy_function=lambda old, new: Path(new).hardlink_to(old)
        )
        path = folder / "record.json"
        text = path.read_text(encoding="utf-8").replace(f'"{lab}"', f'"{lab}-{number}"')
        path.unlink()
        path.write_text(text, encoding="utf-8")
    term = partial(bench.gradelab, "term", *folders, "-o", folders[0].with_name("term.csv"))
    term()  # which writes every page again, under the new names
    return term()


def scaling(bench: Bench) -> None:
    lab = bench.labs[0]
    few = bench.class_of(lab, TIDY, 10)

    def with_roster(size: int) -> float:
        rows = (f"student-{n:04},Student {n:04},student-{n:04}@example.edu" for n in range(size))
        (path := bench.new_folder()).mkdir()
        (path / "roster.csv").write_text("\n".join(["username,name,email", *rows]))
        return bench.grade(lab.name, few, "--roster", path / "roster.csv")

    def with_cells(count: int) -> float:
        notebooks = {path.stem: json.loads(path.read_bytes()) for path in few.iterdir()}
        for notebook in notebooks.values():
            sources = enumerate(islice(cycle(_OWN_CELLS), count))
            notebook["cells"][5:5] = [{**blank, "source": e.format(n)} for n, e in sources]
        return bench.grade(lab.name, write_class(bench.new_folder(), notebooks.items()))

    blank = v4.new_code_cell()
    _add_scaling(bench, f"a roster ({ROSTER:,} rows)", *map(with_roster, (ROSTER, 10 * ROSTER)))
    _add_scaling(bench, f"a notebook ({CELLS} cells)", *map(with_cells, (CELLS, 10 * CELLS)))


def commands(bench: Bench) -> None:
    names, times = [], []
    for copies in (1, 10):
        names.append(f"{assignment.NAME}-{copies:02}")
        source = assignment.write_source(bench.new_folder(), copies)
        times.append(bench.gradelab("import", source, names[-1]))
    sizes = f"{len(assignment.TASKS)} and {10 * len(assignment.TASKS)} questions"
    _add_sizes(bench, f"`import`, with its `verify`: {sizes}", *times)
    for target in Target:
        times = [bench.gradelab("export", target, e, "-o", bench.new_folder()) for e in names]
        _add_sizes(bench, f"`export {target}`: {sizes}", *times)


def memory(bench: Bench) -> None:
    lab = bench.labs[0]
    classes = (bench.class_of(lab, TIDY, size) for size in (CLASS, LARGE_CLASS))
    small, large = (peak_megabytes(bench.grading(lab.name, each), bench.root) for each in classes)
    work = f"Peak memory of `grade`: {CLASS} and {LARGE_CLASS:,} students"
    bench.by_size.append((work, f"{small:.0f} MB", f"{large:.0f} MB"))


def _add_scaling(bench: Bench, what: str, small: float, large: float) -> None:
    measured = f"{large / small:.1f}× ({small:.1f} s to {large:.1f} s)"
    bench.targets.append((f"{what} ten times as large", "at most 11× the time", measured))


def _add_sizes(bench: Bench, work: str, small: float, large: float) -> None:
    bench.by_size.append((work, f"{small:.1f} s", f"{large:.1f} s"))
