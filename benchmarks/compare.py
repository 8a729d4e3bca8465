"""Times gradelab beside stock Otter and stock nbgrader, and prints docs/performance.md's tables."""

import compileall
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import against_peers
import desk
import sizes
import typer
import watching
from bench import Bench
from timing import CORES

from gradelab.files import ENGINE

ROWS = {
    "tidy": against_peers.tidy,
    "messy": against_peers.messy,
    "imported": against_peers.imported,
    "authoring": against_peers.authoring,
    "watch": watching.watch,
    "record": sizes.record,
    "scaling": sizes.scaling,
    "commands": sizes.commands,
    "desk": desk.desk,
    "memory": sizes.memory,
}
_USUAL = [name for name in ROWS if name != "memory"]


def main(
    labs: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    row: Annotated[
        list[str] | None, typer.Option(help=f"Of {', '.join(ROWS)}. By default, all but the last.")
    ] = None,
    sample: Annotated[int, typer.Option(help="How many submissions nbgrader grades.")] = 20,
    seed: Annotated[int, typer.Option(help="Another gives other classes.")] = 1,
) -> None:
    if unknown := set(row or ()) - ROWS.keys():
        raise typer.BadParameter(f"There is no row {min(unknown)}. Choose from {', '.join(ROWS)}.")
    compileall.compile_dir(ENGINE, quiet=1)  # pip has done the same for the peers
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), labs or [], sample, seed)
        try:
            for name in row or _USUAL:
                started = time.monotonic()
                ROWS[name](bench)
                print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
        finally:  # a row that fails loses none of the earlier ones
            _print_tables(bench)


def _print_tables(bench: Bench) -> None:
    labs = [lab.name for lab in bench.labs]
    _print_table(["Work", "Target", "Measured"], bench.targets, ":--")
    _print_table(
        ["Seconds, by lab", *(name.partition("-")[0] for name in labs)],
        [[work, *(_seconds(e.get(name)) for name in labs)] for work, e in bench.by_lab.items()],
        "--:",
    )
    _print_table(["Other work", "Small", "Large"], bench.by_size, "--:")
    print(f"On {CORES} cores.")


def _seconds(value: float | None) -> str:
    return "" if value is None else f"{value:.{0 if value >= 100 else 1 if value >= 1.5 else 2}f}"


def _print_table(headings: list[str], rows: Sequence[Iterable[str]], alignment: str) -> None:
    if rows:
        lines = [headings, [":--", *[alignment] * (len(headings) - 1)], *rows]
        print(*(f"| {' | '.join(each)} |" for each in lines), "", sep="\n")


if __name__ == "__main__":
    typer.run(main)
