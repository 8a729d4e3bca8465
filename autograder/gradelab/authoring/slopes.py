"""A gradient by finite differences, to check the reference against and to show to students."""

from typing import Any

import numpy as np

from gradelab.errors import UserError
from gradelab.labcheck.comparison import Tolerance, same
from gradelab.labcheck.key import Case
from gradelab.labcheck.values import Value, leaves, mapped, show

from .answers import Function
from .code import place_of

NUDGE = 1e-5
TOLERANCE = Tolerance(1e-4, 1e-4)


def finite_differences(nudged: Function, case: Case, namespace: dict[str, Any]) -> Value:
    """In the layout of the reference's result."""
    expected = case.expected

    def cost(nudge: Any) -> float:
        try:
            return float(nudged(nudge, *(each.make(namespace) for each in case.probe.arguments)))
        except Exception as error:
            raise UserError(
                f"{place_of(nudged)}: {type(error).__name__}: {error}. It must take the nudge and "
                "then the question's arguments, and return one number."
            ) from None

    nudges = NUDGE * np.eye(len(leaves(expected)))
    each_slope = ((cost(each) - cost(-each)) / (2 * NUDGE) for each in nudges)
    slopes = mapped(expected, lambda _: round(next(each_slope), 7))
    if not same(slopes, expected, TOLERANCE):
        raise UserError(
            f"{place_of(nudged)}: finite differences give {show(slopes)}, and the reference "
            f"{show(expected)}. One of the two is wrong."
        )
    return slopes
