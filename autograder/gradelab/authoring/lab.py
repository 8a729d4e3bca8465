"""Declaring a lab's questions, of each kind."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from gradelab.errors import UserError

from .answers import Function
from .blame import caller
from .checks import QuestionChecks
from .imported import ImportedTests


@dataclass
class WrittenChecks:
    name: str
    points: float
    rubric: dict[str, float]
    place: str = field(default_factory=caller)


Declared = QuestionChecks | ImportedTests | WrittenChecks
D = TypeVar("D", bound=Declared)


class Lab:
    """A checks.py makes one, named `lab`. The file sees the lesson's functions and variables."""

    def __init__(self, files: Iterable[str] = ()) -> None:
        """`files` are paths in the lab's folder that students get, though no cell names them."""
        self.files, self.place = [files] if isinstance(files, str) else list(files), caller()
        self.questions: dict[str, Declared] = {}

    def question(
        self,
        answer: Function | str,
        *,
        points: float,
        returns: Sequence[str] = (),
        tolerance: float = 1e-5,
        use: Function | None = None,
        first: int | None = None,
        ordered: bool = False,
    ) -> QuestionChecks:
        """The lesson's function or class, or the name of its variable.

        `returns` names the parts of a result that is a tuple. `tolerance` is relative. `use` takes
        the answer and a case's arguments, and gives the result. Of a generator, the `first` few
        items are the result. With `ordered`, labels must come in the reference's order.
        """
        name = answer if isinstance(answer, str) else getattr(answer, "__name__", None)
        if name is None:
            raise UserError(
                f"{caller()}: pass the lesson's function, or a variable's name in quotes."
            )
        if first is not None and not (type(first) is int and first > 0):
            raise UserError(f"{caller()}: make `first` a whole number above 0.")
        return self._add(
            QuestionChecks(name, _points(points), returns, tolerance, use, first, ordered)
        )

    def choice(
        self, name: str, *, points: float, options: Iterable[Any], why: Mapping[Any, str] = {}
    ) -> None:
        """A variable that holds one option, or a list of them. `why` has hints for wrong ones."""
        checks = self.question(name, points=points)
        checks.options = [str(each) for each in options]
        checks.why = {str(option): hint for option, hint in why.items()}
        if len({each.casefold() for each in checks.options}) < max(len(checks.options), 2):
            raise UserError(
                f'{caller()}: give two or more different options, as in options="abcd".'
            )
        if strange := checks.why.keys() - checks.options:
            raise UserError(f"{caller()}: {min(strange)!r} is not an option. Correct it in `why`.")

    def written(self, name: str, *, points: float, rubric: Mapping[str, float] = {}) -> None:
        """Text or a plot, which a person marks. `rubric` gives points to things to look for."""
        is_table = isinstance(rubric, Mapping) and all(
            isinstance(each, int | float) for each in rubric.values()
        )
        if not is_table or (rubric and not math.isclose(sum(rubric.values()), _points(points))):
            raise UserError(
                f"{caller()}: make the rubric a dict whose points add up to {points}, as in "
                f'{{"Names the cause": {points}}}.'
            )
        self._add(WrittenChecks(name, _points(points), dict(rubric)))

    def tests(
        self, name: str, *, all_or_nothing: bool = False, grade_ids: Sequence[str] = ()
    ) -> ImportedTests:
        """Tests from Otter or nbgrader. `grade_ids` finds their cells in nbgrader's handout."""
        return self._add(ImportedTests(name, all_or_nothing, list(grade_ids)))

    def _add(self, declared: D) -> D:
        if not (isinstance(declared.name, str) and re.fullmatch(r"[\w<>-]+", declared.name)):
            raise UserError(
                f"{caller()}: give the question's name in quotes, as the lesson has it."
            )
        if self.questions.setdefault(declared.name, declared) is not declared:
            raise UserError(f"{caller()}: {declared.name} has checks already. Keep one of the two.")
        return declared


def _points(points: float) -> float:
    if not (isinstance(points, int | float) and points > 0):
        raise UserError(f"{caller()}: make points a number above 0.")
    return points
