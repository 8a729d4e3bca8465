"""A place in the student's code that feedback points at, and the kind of thing to look at there."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from .storage import storable

Kind = Literal[
    "operator", "name", "index", "number", "axis", "function", "extra", "order", "brackets",
    "indent", "factor", "step", "type", "unstored", "unused",
    "returns", "nonfinite", "raises", "forbidden",
]  # fmt: skip

# Never the fix itself.
LOOK_AT: dict[Kind, str] = {
    "operator": "Look at the operator.",
    "name": "Is that the right name?",
    "index": "Look at the index.",
    "number": "Look at the number.",
    "axis": "Look at the axis, and the other settings of the call.",
    "function": "Is that the right function?",
    "extra": "Is all of that needed?",
    "order": "Look at the order.",
    "brackets": "Look at the brackets.",
    "indent": "Which block should it be in?",
    "factor": "A sign, a factor or a term is missing or too many.",
    "step": "Something more has to be done to that value.",
    "type": "Is that a fresh array of floats, or integers, or the caller's own?",
    "unstored": "That value is worked out, and then not kept.",
}

MAX_MARKS = 6
UNPROVEN_BY_AN_EDIT = ("raises", "unused", "returns", "nonfinite", "forbidden")


@storable
@dataclass(frozen=True)
class Mark:
    kind: Kind
    function: str
    line: str
    start: int = 0  # of what is underlined in the line
    end: int = 0
