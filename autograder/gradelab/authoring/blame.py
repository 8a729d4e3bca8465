"""An error in an author's own code, told as file, line and cure."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gradelab.errors import UserError

from .draw import Draw


def caller() -> str:
    """Where the author wrote the declaration that is being made."""
    frame = sys._getframe()
    while frame.f_globals.get("__package__") == __package__ and frame.f_back:
        frame = frame.f_back
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"


@contextmanager
def blaming_the_author(solutions: Path) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        raise UserError(
            f"{error.filename}, line {error.lineno}: {error.msg}. Fix that line."
        ) from None
    except UserError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [each for each in frames if Path(each.filename).is_relative_to(solutions)]
        if not theirs:
            raise
        cure = "Fix that line."
        if isinstance(error, NameError):
            cure = (
                "Check the spelling. checks.py sees the lesson's questions, and the names of its "
                "cells that need no question."
            )
        elif isinstance(error, AttributeError) and isinstance(error.obj, Draw):
            cure = (
                "The generator is a random.Random, plus rows, number, vector, matrix and integers."
            )
        raise UserError(
            f"{theirs[-1].filename}, line {theirs[-1].lineno}: {type(error).__name__}: "
            f"{error}. {cure}"
        ) from None
