"""What the student and the instructor should know beyond the scores: what was skipped, and why."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from gradelab.labcheck.definitions import Definition
from gradelab.labcheck.execution import STUB, Cells, Failure, Span
from gradelab.labcheck.missing import MAX_CODE_CHARACTERS, defined_in
from gradelab.labcheck.outcomes import Raised, Stopped

MAX_NOTES = 20
MAX_HELPERS = 12
_ABSENT = {"ModuleNotFoundError", "ImportError", "FileNotFoundError", "PermissionError"}
_DOCSTRING = re.compile(r"""(?s)(?<=:\n)[ \t]+[rRuU]?("{3}|'{3}).*?\1[ \t]*\n""")


def located(name: str, definition: Definition, spans: list[Span], cells: Cells) -> Definition:
    """With its code, taken from the submitted file and not from what the guest says."""
    texts = (span.text(cells) for span in list(dict.fromkeys(spans))[:MAX_HELPERS])
    code, *helpers = [
        _DOCSTRING.sub("", each[:MAX_CODE_CHARACTERS], count=1) for each in texts
    ] or [""]
    if spans and not spans[0].first:  # whole cells, which are all the answer's
        return replace(definition, code="\n\n".join([code, *helpers]))
    sources = [each for each in cells.values() if name in each and not STUB.search(each)]
    is_one_of_several = spans and sum(defined_in(each).count(name) for each in sources) > 1
    place = _place(spans[0]) if is_one_of_several else ""
    return replace(definition, code=code, helpers="\n\n".join(helpers), place=place)


def lacks_something(errors: Sequence[Raised], failures: Sequence[Failure]) -> bool:
    """Whether a question may have failed by what the grader lacks, and not by its mathematics."""
    kinds = {each.error for each in errors}
    setup_lacked = any(
        isinstance(each.outcome, Stopped) or each.outcome.error in _ABSENT for each in failures
    )
    return bool(kinds & _ABSENT) or (setup_lacked and "NameError" in kinds)


def notes(failures: Sequence[Failure], display_names: Collection[str]) -> Iterator[str]:
    # A name from a display cell is missing only because the grader skipped that cell.
    told = [
        each
        for each in failures
        if not (isinstance(each.outcome, Raised) and each.outcome.missing_name in display_names)
    ]
    for each in sorted(told, key=lambda each: (each.span.cell, each.span.first))[:MAX_NOTES]:
        yield f"Skipped {_place(each.span)}. {each.outcome.sentence}"
    if told[MAX_NOTES:]:
        yield f"… and {len(told) - MAX_NOTES} more."


def _place(span: Span) -> str:
    return f"cell {span.cell}, line {span.first or 1}"
