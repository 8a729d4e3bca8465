"""The forms in which checks.py gives a right or a wrong answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from gradelab.errors import UserError

from .blame import caller

Function = Callable[..., Any]


@dataclass
class Edit:
    changes: list[tuple[str, str]]
    of: Function | None
    place: str = field(default_factory=caller)


def edit(*old_and_new: str, of: Function | None = None) -> Edit:
    """The reference solution, or the function `of`, with each old text replaced by the new."""
    if not old_and_new or len(old_and_new) % 2:
        raise UserError(f"{caller()}: give edit() pairs of texts: old, new, old, new.")
    return Edit(list(zip(old_and_new[::2], old_and_new[1::2], strict=True)), of)


Answer = Function | Edit


def checked_answer(answer: object) -> Answer:
    if not (isinstance(answer, Edit) or callable(answer)):
        raise UserError(
            f"{caller()}: give the answer as a function, a class or an edit(). For a variable, "
            "write `lambda: its value`."
        )
    return answer
