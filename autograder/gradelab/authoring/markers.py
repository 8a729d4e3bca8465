"""The lines that mark a lesson's answers, and what students get in place of those."""

import re
from collections.abc import Callable
from textwrap import indent

from gradelab.errors import UserError

from .lesson_file import FileCell

BEGIN, END = "BEGIN SOLUTION", "END SOLUTION"
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
TEXT_STUB = "_Type your answer here, replacing this text._"
QUESTION = re.compile(r"\A\s*### (QUESTION|TESTS)\b *(.*?) *(?:\n|\Z)")
NAME = re.compile(r"\w[\w-]*")
MARKER = re.compile(r"#+\s*(begin|end)[\s_-]*solutions?\b", re.IGNORECASE)
REGION = re.compile(rf"{BEGIN}.*?\n(.*?)[^\n]*{END}", re.DOTALL)
PICTURE = re.compile(r"""(!\[[^\]]*\]\(\s*|<img\b[^>]*?\bsrc=["'])([^\s)"']+)""")
AUTHORS_CELL = (
    "%load_ext gradelab.authoring"  # for running the lesson itself; students never get it
)
AUTHORS_LINE = re.compile(rf"(?m)^{re.escape(AUTHORS_CELL)} *$\n?")

_MARKED_LINES = re.compile(rf"(?m)^([^\S\n]*).*{BEGIN}.*\n(?:.*\n)*?.*{END}.*")
_OTTERS = re.compile(r"# ?SOLUTION\b|SOLUTION NO PROMPT|# (BEGIN|END) PROMPT|# SEED\s*$", re.M)
_OTTERS_REGION = re.compile(r"(?m)^\s*# BEGIN SOLUTION")
# Whatever either peer would keep from students, outside a question's cell.
_PEERS_SECRET = {
    "code": re.compile(r"# ?SOLUTION\b|BEGIN (HIDDEN TESTS|TEST CONFIG)|\A\s*# *HIDDEN\s*$", re.M),
    "markdown": re.compile(
        r"(?i:(\*\*|__|<strong>|<b>)\s*solution\s*(:\s*(\*\*|__|</)|(\*\*|__|</\w+>)\s*(:|$)))"
        r"|BEGIN (SOLUTION|MARK SCHEME|HIDDEN TESTS)|^```otter",
        re.M,
    ),
    "raw": re.compile(r"(?i)\A\s*#\s*(begin|end)\s+(solution|tests|question)|BEGIN SOLUTION"),
}
_IMPORT_IT = "For an Otter master or an nbgrader source notebook, run `gradelab import`."

Place = Callable[[int], str]


def check_markers(cell: FileCell, place: Place) -> None:
    opened = 0
    for number, line in enumerate(cell.source.split("\n"), cell.line):
        if MARKER.search(line) and BEGIN not in line and END not in line:
            raise UserError(f"{place(number)}: write the marker as ### {BEGIN} or ### {END}.")
        if number > cell.line + _blank_lines(cell) and QUESTION.match(line):
            raise UserError(f"{place(number)}: this line names a whole cell. Make it the first.")
        if opened and BEGIN in line:
            break
        if END in line and not opened:
            raise UserError(
                f"{place(number)}: this ### {END} has no ### {BEGIN} above it. Add one."
            )
        opened = number if BEGIN in line else 0 if END in line else opened
    if opened:
        raise UserError(
            f"{place(opened)}: this ### {BEGIN} is never closed. Add ### {END} after the solution."
        )


def _blank_lines(cell: FileCell) -> int:
    return cell.source[: len(cell.source) - len(cell.source.lstrip())].count("\n")


def holds_a_secret(kind: str, source: str) -> re.Match[str] | None:
    return _PEERS_SECRET[kind].search(source)


def refuse_secrets(cell: FileCell, place: Place) -> None:
    """For a cell that is not stripped by its peer's rules, so that students would read them."""
    found = holds_a_secret(cell.kind, cell.source)
    marks = cell.metadata.get("nbgrader", {})
    is_marked = marks.get("solution") and BEGIN not in cell.source
    if found or is_marked or "otter_assign_solution_cell" in cell.metadata.get("tags", ()):
        what = f"`{found[0].strip()}`" if found else "its metadata"
        cure = f"Put an answer between ### {BEGIN} and ### {END}"
        if cell.kind != "code":
            cure = "Give a written answer a Markdown cell that begins with `### QUESTION name`"
        line = cell.line + (cell.source.count("\n", 0, found.start()) if found else 0)
        raise UserError(
            f"{place(line)}: by {what}, this cell holds an answer or a hidden test, and students "
            f"would get it as it is. {cure}. {_IMPORT_IT}"
        )


def without_markers(source: str) -> str:
    return "\n".join(line for line in source.split("\n") if not MARKER.search(line))


def is_in_otters_style(source: str) -> bool:
    return bool(_OTTERS.search(source) or _OTTERS_REGION.search(source))


def otters_stub(source: str) -> str:
    from otter.assign.solutions import replace_solutions

    lines = re.sub(rf"#+ *({BEGIN}|{END})", r"# \1", source).split("\n")
    return "\n".join(replace_solutions(lines, "python"))


def stub(source: str, replacement: str = CODE_STUB) -> str:
    """As nbgrader makes it. Without markers, the whole cell is the answer."""
    stubbed, count = _MARKED_LINES.subn(lambda found: indent(replacement, found[1]), source)
    return stubbed if count else replacement
