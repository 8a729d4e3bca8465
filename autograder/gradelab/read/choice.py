"""Which of a student's files holds their work on this lab."""

from collections.abc import Sequence

from gradelab.labcheck.watchdog import TimeIsUp, run_limited

from .cells import SEND_NOTEBOOK, Ungradable, read_cells
from .program import Program, Reader, in_prose

MAX_CANDIDATES = 50
READING_CPU_SECONDS = 10


def choose(reader: Reader, files: Sequence[tuple[str, bytes]]) -> Program:
    try:
        return run_limited(lambda: _choose(reader, files), READING_CPU_SECONDS)
    except TimeIsUp:
        raise Ungradable(
            "The code is too long or too tangled to read. Remove pasted data and cells with "
            "errors, and hand it in again."
        ) from None


def _choose(reader: Reader, files: Sequence[tuple[str, bytes]]) -> Program:
    """The one file with work in it. Notebooks go before scripts, which are often exports."""
    if len(files) > MAX_CANDIDATES:
        raise Ungradable(f"There are over {MAX_CANDIDATES} files. Hand in the one notebook.")
    blank: list[Program] = []
    damaged: list[Ungradable] = []
    unrelated: list[Ungradable] = []
    for scripts in (False, True):
        worked: dict[tuple[str, ...], Program] = {}
        for name, data in files:
            if name.lower().endswith(".py") != scripts:
                continue
            try:
                program = reader.program(name, read_cells(name, data))
            except Ungradable as problem:
                damaged.append(problem)
                continue
            if mismatch := _mismatch(reader, program):
                unrelated.append(mismatch)
            elif program.work:
                worked.setdefault(program.work, program)
            else:
                blank.append(program)
        if len(worked) > 1:
            names = ", ".join(program.file for program in worked.values())
            raise Ungradable(
                f"Several files hold different answers: {names}. Keep only the one to be graded."
            )
        if worked:
            (chosen,) = worked.values()
            chosen.passed_over = [str(problem) for problem in damaged]
            return chosen
    # The work may be in the damaged file, so an untouched copy beside it is no zero.
    if blank and not damaged:
        return blank[0]
    raise [*damaged, *unrelated, Ungradable(f"No notebook was handed in. {SEND_NOTEBOOK}")][0]


def _mismatch(reader: Reader, program: Program) -> Ungradable | None:
    other = program.notebook.lab not in ("", reader.lab)
    found = len(program.definitions) + len(program.unreadable_answers)
    if other and found * 2 < len(reader.questions):
        cause = f"is the notebook of another lab, {program.notebook.lab}"
    elif not found and not any(in_prose(program.notebook, name) for name in reader.questions):
        cause = "defines none of this lab's functions; it may belong to another lab"
    else:
        return None
    return Ungradable(f"{program.file} {cause}. Hand in the notebook of {reader.lab}.")
