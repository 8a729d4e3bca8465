"""Wrong variants of a reference that pass when the cases are too short, positive or round."""

import ast
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gradelab.authoring.source import LabSource
from gradelab.labcheck.arguments import Argument, Array, Constant
from gradelab.labcheck.key import Case, Question
from gradelab.labcheck.outcomes import Returned
from gradelab.labcheck.probes import Call
from gradelab.labcheck.runner import run_probes
from gradelab.labcheck.values import Value, mapped, numbers, to_python, to_value

OPEN_LOOP_CAPS = (20, 1000)
COUNTED_LOOP_CAPS = (10,)
COARSE_DECIMALS = 2
FINE_DECIMALS = (3, 6)  # may be within the tolerance, so either verdict is fair
TRIAL_CPU_SECONDS = 0.5
# Parameters that are positive by custom, as in `alpha_0`, `learning_rate` or `step_size`.
_SETTING = re.compile(
    r"(^|_)(alpha|lr|rate|eta|eps|epsilon|tol|tolerance|step|lam|lambda|sigma|std)s?(_|\d|$)"
)

Function = Callable[..., Any]
_Loop = ast.While | ast.For | ast.comprehension


@dataclass(frozen=True)
class Variant:
    kind: str  # what `excuse` calls it
    what: str  # completes "an answer that …"
    case: str  # completes "add a case …"
    function: Function
    must_lose: bool = True


def variants(source: LabSource, question: Question) -> list[Variant]:
    """Within a kind, the grossest comes first."""
    probes = [case.probe for case in question.cases if case.has_one_outcome]
    if not probes or any(not isinstance(each, Call) or each.use or each.first for each in probes):
        return []  # these variants wrap a function, and go by its parameters
    question = replace(question, cases=[each for each in question.cases if each.has_one_outcome])
    return [*_capped(source, question), *_unsigned(source, question), *_rounded(source, question)]


def _capped(source: LabSource, question: Question) -> Iterator[Variant]:
    code = source.lesson.references[question.name].source
    counts = {
        name
        for index, name in enumerate(question.parameters)
        if _are_integers(_given(question, index))
    }
    for index, loop in enumerate(_loops(ast.parse(code))):
        if isinstance(loop, ast.While):
            header = f"while {ast.unparse(loop.test)}"
            caps: tuple[int, ...] = (
                COUNTED_LOOP_CAPS if _names(loop.test) & counts else OPEN_LOOP_CAPS
            )
        else:
            header = f"for {ast.unparse(loop.target)} in {ast.unparse(loop.iter)}"
            caps = COUNTED_LOOP_CAPS if _names(loop.iter) & counts else ()
        for cap in caps:
            tree = ast.parse(code)
            _cap(_loops(tree)[index], cap)
            yield Variant(
                "long loops",
                f"leaves `{header}` after {cap} passes",
                f"that takes more than {cap}"
                + (", as an `edge` with `long=True`" if cap == max(OPEN_LOOP_CAPS) else ""),
                source.with_answer(ast.unparse(tree))[question.name],
            )


def _loops(tree: ast.AST) -> list[_Loop]:
    return [node for node in ast.walk(tree) if isinstance(node, _Loop)]


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _cap(loop: _Loop, cap: int) -> None:
    if isinstance(loop, ast.While):
        # A `for` inside, so that the count starts afresh whenever the loop is entered.
        leave = ast.If(ast.UnaryOp(ast.Not(), loop.test), [*loop.orelse, ast.Break()], [])
        passes = ast.parse(f"range({cap})", mode="eval").body
        capped = ast.For(ast.Name("_pass"), passes, [leave, *loop.body], [], lineno=0)
        loop.test, loop.body, loop.orelse = ast.Constant(True), [capped, ast.Break()], []
    else:
        first = f"(each for _, each in zip(range({cap}), {ast.unparse(loop.iter)}))"
        loop.iter = ast.parse(first, mode="eval").body


def _unsigned(source: LabSource, question: Question) -> Iterator[Variant]:
    reference = source.namespace[question.name]
    for index, name in enumerate(question.parameters):
        given = _given(question, index)
        # Counts, labels, indices and probabilities are not negative either.
        is_share = all(np.all((each >= 0) & (each <= 1)) for each in given)
        if is_share or _are_integers(given) or _SETTING.search(name):
            continue
        if any(_sign_matters(source, case, index) for case in question.cases if not case.long):
            yield Variant(
                f"negative {name}",
                f"takes `abs({name})`",
                f"in which `{name}` has negative numbers",
                _with_abs(reference, index),
            )


def _sign_matters(source: LabSource, case: Case, index: int) -> bool:
    """Whether the reference has another, finite result once some of the numbers change sign."""
    arguments = list(case.probe.arguments)
    if index >= len(arguments) or (values := _numeric(arguments[index])) is None:
        return False
    values.flat[::2] = -values.flat[::2]
    dtype = "int" if values.dtype.kind == "i" else "float"
    arguments[index] = Array(values.tolist(), dtype) if values.ndim else Constant(values.item())
    assert isinstance(case.probe, Call)
    probe = replace(case.probe, arguments=arguments)
    match run_probes([probe], source.namespace, TRIAL_CPU_SECONDS):
        case [Returned(value=value) as outcome]:
            return all(map(math.isfinite, numbers(value))) and not case.accepts(outcome)
    return False


def _with_abs(reference: Function, index: int) -> Function:
    def unsigned(*args: Any) -> Any:
        return reference(*(_abs(each) if at == index else each for at, each in enumerate(args)))

    return unsigned


def _abs(value: Any) -> Any:
    return abs(value) if np.asarray(value).dtype.kind in "if" else value


def _rounded(source: LabSource, question: Question) -> Iterator[Variant]:
    results = [number for case in question.cases for number in numbers(case.expected)]
    if any(round(each, COARSE_DECIMALS) != each for each in results if math.isfinite(each)):
        for decimals in (COARSE_DECIMALS, *FINE_DECIMALS):
            yield Variant(
                "rounding",
                f"rounds its result to {decimals} decimals",
                "whose result is small and has many decimals",
                _with_rounding(source.namespace[question.name], decimals),
                must_lose=decimals == COARSE_DECIMALS,
            )


def _with_rounding(reference: Function, decimals: int) -> Function:
    def rounded(value: Value) -> Value:
        return round(value, decimals) if isinstance(value, float) else value

    return lambda *args: to_python(mapped(to_value(reference(*args)), rounded))


def _given(question: Question, index: int) -> list[NDArray[Any]]:
    """The numbers that the cases pass for one parameter."""
    arguments = (each for case in question.cases for each in case.probe.arguments[index:][:1])
    return [values for values in map(_numeric, arguments) if values is not None]


def _numeric(argument: Argument) -> NDArray[Any] | None:
    if not isinstance(argument, Array | Constant):
        return None
    values = np.array(argument.make({}))
    return values if values.dtype.kind in "if" else None


def _are_integers(given: list[NDArray[Any]]) -> bool:
    return bool(given) and all(each.dtype.kind == "i" for each in given)
