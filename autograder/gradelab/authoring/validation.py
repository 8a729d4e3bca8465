"""An author's slips in checks.py, each told with its place and its cure."""

import inspect
import math
from typing import Any

from gradelab.errors import UserError
from gradelab.labcheck.outcomes import Outcome, Raised, Stopped
from gradelab.labcheck.values import Labelled, Opaque, leaves, numbers, show

from .checks import CaseChecks, QuestionChecks
from .imported import ImportedTests
from .inputs import HeldOut
from .lab import Declared, Lab, WrittenChecks
from .lesson import Lesson

_DECLARATIONS = {
    "function": (QuestionChecks, "`lab.question({0}, points=4)` and its cases"),
    "class": (QuestionChecks, "`lab.question({0}, points=4, use=…)` and its cases"),
    "variable": (QuestionChecks, '`lab.question("{0}", points=1)` or `lab.choice("{0}", …)`'),
    "tests": (ImportedTests, '`lab.tests("{0}")` and its tests'),
    "written": (WrittenChecks, '`lab.written("{0}", points=2)`'),
}


def check_declarations(lab: Lab, lesson: Lesson) -> None:
    for name, declared in lab.questions.items():
        if name not in lesson.questions:
            cure = "Put its body between solution markers there"
            if not isinstance(declared, QuestionChecks):
                word = "TESTS" if isinstance(declared, ImportedTests) else "QUESTION"
                cure = f"Begin a cell there with `### {word} {name}`"
            raise UserError(
                f"{declared.place}: {name} is not a question of {lesson.path.name}. {cure}, or "
                "remove these checks."
            )
        if problem := _misdeclared(declared, lesson):
            raise UserError(f"{declared.place}: {problem}.")
    for name, cells in lesson.questions.items():
        if name not in lab.questions:
            raise UserError(
                f"{lesson.place(cells[0].line)}: {name} has no checks. "
                f"Add {_DECLARATIONS[lesson.kind(name)][1].format(name)} to checks.py."
            )


def _misdeclared(declared: Declared, lesson: Lesson) -> str | None:
    name, kind = declared.name, lesson.kind(declared.name)
    declaration, how = _DECLARATIONS[kind]
    if not isinstance(declared, declaration):
        what = "assigns nothing to that name" if kind == "written" else f"makes it a {kind}"
        return f"the lesson's cell of {name} {what}. Write {how.format(name)}, or rename it there"
    if isinstance(declared, ImportedTests) and not declared.cases:
        return f"{name} has no test. Add one with `test`"
    if not isinstance(declared, QuestionChecks):
        return None
    if kind == "variable":
        if declared.forbidden or declared.first:
            return f"{name} is a variable. Rules and `first` are for a function: ask for one"
        return None
    if declared.options:
        return f"{name} is a {kind}. Make a multiple choice a variable"
    if kind == "class" and not all(case.use or declared.use for case in declared.cases):
        return f"say how {name} is driven, as in `use=lambda {name}, X, y: {name}().fit(X, y).w`"
    main = [case for case in declared.cases if not case.is_edge]
    takes_input = lesson.references[name].parameters or kind == "class"
    if not any(case.example is not None or case.measure or not takes_input for case in main):
        return f"give {name} a `case` with an `example`"
    return None


def check_arguments(case: CaseChecks, arguments: Any, reference: Any, use: Any) -> None:
    """`reference` is None where a variable is only read."""
    called = use or reference or (lambda: None)
    signature = inspect.signature(called)
    if not isinstance(arguments, tuple):
        names = list(signature.parameters)[bool(use) :]
        raise UserError(
            f"{case.place}: give the arguments as a tuple, ({', '.join(names)},). "
            "A single one needs a comma after it."
        )
    passed = [each for each in arguments if not isinstance(each, HeldOut)]
    if len(passed) < len(arguments) and not case.measure:
        raise UserError(f"{case.place}: held_out() is for a `property`. Remove it here.")
    cure = f"Give the arguments of {called.__name__}{signature}"
    if use or not reference:
        cure = "`use` takes the answer, and then each argument that is not held out"
    _bind(case, called, [reference] * bool(use) + passed, cure)
    if case.measure:
        cure = "The measure takes the result, and then every argument; `*_` passes over the rest"
        _bind(case, case.measure, [None, *arguments], cure)


def _bind(case: CaseChecks, function: Any, arguments: list[Any], cure: str) -> None:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError as error:
        raise UserError(f"{case.place}: {error}. {cure}.") from None


def check_reference(place: str, checks: QuestionChecks, case: CaseChecks, outcome: Outcome) -> None:
    if problem := _problem(checks, case, outcome):
        raise UserError(
            f"{place}: on the case “{case.label}” ({case.place}), {checks.name} {problem}."
        )


def _problem(checks: QuestionChecks, case: CaseChecks, outcome: Outcome) -> str | None:
    if isinstance(outcome, Stopped):
        return (
            "does not finish. Make its loop end, or else the case smaller or its call limit higher"
        )
    if case.raises:
        if isinstance(outcome, Raised) and outcome.error == case.raises.__name__:
            return None
        return f"does not raise {case.raises.__name__}. Fix it, or remove `raises`"
    if isinstance(outcome, Raised):
        cure = "Fix it or the case; if that is meant, say `raises=` on an edge case"
        if "integer" in outcome.detail:
            cure = "A list in a case becomes floats: write labels and indices as np.array([0, 2])"
        where = f" at `{outcome.line}`" if outcome.line else ""
        return f"raises {outcome.error}: {outcome.detail}{where}. {cure}"
    value, parts = outcome.value, len(checks.returns)
    if odd := [each for each in leaves(value) if isinstance(each, Opaque) or value is None]:
        return (
            f"returns {show(odd[0])}. Make it numbers, text, or containers or tables of those; "
            "`use=` can pick such a part, and `first=` the start of a generator"
        )
    may_have_gaps = case.nonfinite or (isinstance(value, Labelled) and value.kind != "dict")
    if not (may_have_gaps or all(map(math.isfinite, numbers(value)))):
        return (
            "returns NaN or infinity. Fix it or the case; if that is meant, say "
            "`nonfinite=True` on an edge case"
        )
    if parts and not (isinstance(value, list) and len(value) == parts):
        return f"does not return the {parts} things that `returns` names. Correct one of the two"
    return None


def check_mistake(place: str, outcome: Outcome) -> None:
    """A typing error in a mistake's code would otherwise be stored as its behaviour."""
    error, detail = (outcome.error, outcome.detail) if isinstance(outcome, Raised) else ("", "")
    if error == "NameError" or (error == "AttributeError" and detail.startswith("module ")):
        raise UserError(
            f"{place}: {detail}. Check the spelling. An answer runs as a student's would: it can "
            "use the lesson's names, and none from checks.py."
        )
