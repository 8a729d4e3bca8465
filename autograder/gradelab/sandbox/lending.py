"""Lending solutions by value: they run in a second guest, which holds no student code."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace

from gradelab.labcheck.arguments import (
    Argument,
    Array,
    Collection,
    Constant,
    GivenFunction,
    OwnFunction,
)
from gradelab.labcheck.key import Group, Key
from gradelab.labcheck.outcomes import Raised
from gradelab.labcheck.probes import Call
from gradelab.labcheck.runner import CPU_SECONDS
from gradelab.labcheck.values import Labelled, Opaque, Value, bare

from .host import Sandbox
from .messages import Asked, Job, Reply, pack_request
from .runner import NotebookRun, RunLimits
from .watch import Guest, GuestLost

MAX_CALLS = 2000


def lend(
    sandbox: Sandbox, key: Key, guest: Guest, replies: list[Reply], group: Group, names: list[str]
) -> list[Reply]:
    """The guest chooses numbers and names, and never code."""
    solutions = key.solutions_of(names, for_question=group.question)
    inputs = (each for case in group.cases for each in case.probe.arguments)
    functions: dict[str, Argument] = {e.name: e for e in inputs if isinstance(e, GivenFunction)}
    functions |= {name: OwnFunction(name) for name in names}
    job, limits = Job({}), RunLimits(CPU_SECONDS, is_lender=True)
    limit = guest.own_seconds + CPU_SECONDS
    with closing(NotebookRun(sandbox, job, limits)) as lender:
        for _ in range(MAX_CALLS):
            if not (replies and isinstance(asked := replies[0], Asked)):
                return replies
            if asked.function not in names or guest.own_seconds + lender.own_seconds > limit:
                break
            pairs = zip(asked.arguments, asked.are_integers, strict=False)
            call = Call(asked.function, [_argument(*pair, functions) for pair in pairs])
            one = replace(
                group, question="", public=False, cases=[replace(group.cases[0], probe=call)]
            )
            if not isinstance(answers := lender.observe(0, one, CPU_SECONDS, solutions), list):
                break
            (answer,) = answers
            # Without the line that raised, which is the solution's.
            told = Raised(answer.error, answer.detail) if isinstance(answer, Raised) else answer
            guest.send(pack_request(told))
            replies = guest.receive(CPU_SECONDS)
    raise GuestLost("crash")


def _argument(value: Value, is_integer: bool, functions: Mapping[str, Argument]) -> Argument:
    if isinstance(value, Opaque):
        return functions.get(value.description, Constant(None))
    if isinstance(value, Labelled) and value.kind == "dict":
        entries = zip(value.labels, value.entries, strict=True)
        pairs = ([_argument(each, False, functions) for each in pair] for pair in entries)
        return Collection("dict", [Collection("tuple", pair) for pair in pairs])
    if isinstance(value, list | Labelled):
        return Array(bare(value), "int" if is_integer else "float")
    return Constant(
        int(value) if is_integer and isinstance(value, float) and value % 1 == 0 else value
    )
