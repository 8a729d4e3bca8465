"""`gradelab verify`, once or after each edit."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from gradelab.authoring.course import Course
from gradelab.errors import UserError
from gradelab.processes import usable_cores
from gradelab.terminal import say

from .startup import prepare_for_labs

if TYPE_CHECKING:
    from gradelab.authoring.source import LabSource
    from gradelab.verify.report import Proof

    from .watching import Edit


def verify(root: Path, prefixes: list[str], seeds: int, confined: bool) -> None:
    labs = Course.at(root).labs(prefixes)
    prepare_for_labs()
    from gradelab.authoring.source import LabSource

    if problems := sum(_prove_lab(LabSource(lab), seeds, confined) for lab in labs):
        raise UserError(f"{problems} problem(s), listed above. Fix them before the lab goes out.")


def watch(root: Path, prefixes: list[str], seeds: int, confined: bool) -> None:
    from .watching import prove_after_edits

    prove_after_edits(Course.at(root), prefixes, partial(_prove_edited, seeds, confined))


def _prove_edited(seeds: int, confined: bool, root: Path, lab: str, edit: "Edit | None") -> None:
    """The edited question comes first. Only the whole proof can give a ✓."""
    prepare_for_labs()
    from gradelab.authoring.source import LabSource
    from gradelab.verify.edited import first_changed_line, question_at
    from gradelab.verify.proof import prove_question

    source = LabSource(Course.at(root).lab(lab))
    line = first_changed_line(edit.path, edit.before, edit.now) if edit else 0
    if edit and (name := question_at(source, edit.path, line)):
        proof = prove_question(source, name, seeds, usable_cores())
        found = f"✗ {name}: {len(proof.problems)} problem(s)"
        heading = found if proof.problems else f"… {name}: no problem in its own checks"
        _print(f"{heading}. Still proving the rest of {lab}, and its run in the sandbox.", proof)
    _prove_lab(source, seeds, confined)


def _prove_lab(source: "LabSource", seeds: int, confined: bool) -> int:
    """Prints what was found, and counts the problems."""
    from gradelab.verify.proof import prove

    proof = prove(source, seeds, confined, usable_cores())
    counts = {
        "questions": len(source.declared),
        "right answers": proof.right_answers,
        "named mistakes": proof.mistakes,
        "mutants": proof.mutants,
        "imported tests": proof.imported_tests,
    }
    found = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    _print(f"{'✗' if proof.problems else '✓'} {source.lab.name}: {found}", proof)
    return len(proof.problems)


def _print(heading: str, proof: "Proof") -> None:
    say(heading)
    for line in [
        *(f"Equivalent mutant of {each}" for each in proof.equivalents),
        *(f"Note: {each}" for each in dict.fromkeys(proof.notes)),
        *proof.problems,
    ]:
        first, *rest = line.split("\n")
        say(f"  - {first}", *(f"      {each}" for each in rest))
    sys.stdout.flush()
