"""Inside the sandbox: run the student's cells, and the probes that the grader sends.

Nothing that this side reports is trusted. It never learns an expected value.
"""

import builtins
import os
import pickle
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from inspect import unwrap
from itertools import starmap
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from gradelab.labcheck.cells import start_shell
from gradelab.labcheck.definitions import inspect_definition
from gradelab.labcheck.execution import Execution, Failure, Span
from gradelab.labcheck.outcomes import Raised
from gradelab.labcheck.probes import observe
from gradelab.labcheck.quiet import quietly
from gradelab.labcheck.seeding import seed_generators
from gradelab.labcheck.substitutes import substituted
from gradelab.labcheck.values import Opaque, to_python, to_value

from .messages import (
    OUT_OF_MEMORY,
    Asked,
    Failed,
    FindPlace,
    Handout,
    Idle,
    Job,
    Observe,
    Paused,
    Reply,
    pack_replies,
    read_request,
)
from .rendering import Rendering


@dataclass(frozen=True)
class _Remote:
    name: str
    ask: Callable[..., Any]

    def make(self, own: Any, given: dict[str, Any]) -> Any:
        return partial(self.ask, self.name)


def _holds_integers(argument: Any) -> bool:
    with suppress(ValueError):  # arrays of several shapes
        return np.asarray(argument).dtype.kind in "iu"
    return False


class GuestExecution(Execution):
    """Made in the warm process, where it runs the handout's set-up once for all guests."""

    def __init__(self, handout: Handout) -> None:
        shell = start_shell(ModuleType("__main__"), os.environ["IPYTHONDIR"])
        super().__init__(shell, [*handout.questions.values()], handout.lesson_names)
        self._handout, self._rendering = handout, Rendering(shell)
        self._channel: int | None = None
        self._dropped: frozenset[Span] = frozenset()
        self._snapshots: list[dict[str, object]] = []
        self.has_failed = False
        seed_generators(0)  # always some seed, so that a score never depends on chance
        with quietly():
            self.run(dict(enumerate(handout.setup, -len(handout.setup))), True, handout.seeding, {})
        self._given = dict(self.namespace)
        self._random_state = random.getstate()  # which a fork would replace

    def serve(self, channel: int) -> None:
        self._channel, self._requests = channel, open(channel, "rb", closefd=False)  # noqa: SIM115
        self._reply(Idle())
        job: Job = read_request(self._requests)
        self.passed, self._dropped = set(job.passed), job.dropped
        random.setstate(self._random_state)
        sys.path.insert(0, os.getcwd())
        for name, content in job.modules.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)
            if name.removesuffix(".py") not in sys.stdlib_module_names:
                sys.modules.pop(name.removesuffix(".py"), None)
        # Any other answer is made by the cells themselves, which might read a picture back.
        if self._functions.issuperset(self.questions) and not job.renders:
            self._rendering.skip()
        with quietly():
            self.lent = {each.name: each.make(None, self._given) for each in job.lent}
            self.namespace.update(self.lent)
            self.run(job.cells, job.pass_over, self._handout.seeding, job.checks)
            self.finish()
            self._reply(Idle())
            with self._rendering.for_real():
                self._answer_probes()

    def may_run(self, span: Span) -> bool:
        if span not in self._dropped:
            self._reply(span)  # so that a hang or a crash can be pinned on it
        return span not in self._dropped

    def failed(self, failure: Failure) -> None:
        self.has_failed = True
        if isinstance(failure.outcome, Raised):
            self._reply(Failed(failure.span, failure.outcome, failure.is_alone))

    def checkpoint(self, names: list[str]) -> None:
        namespace = self.namespace
        self._snapshots.append(dict(namespace))
        definitions = {
            name: inspect_definition(self.questions[name], self.questions.values(), namespace)
            for name in names
        }
        spans = {
            name: [*own, *filter(None, starmap(self.statement_at, definitions[name].helpers_at))]
            for name in names
            if (own := self._answer_spans(name))
        }
        self._reply(Paused(definitions, spans))
        with self._rendering.for_real():
            self._answer_probes()
        self._restore(self._snapshots[-1])

    def _answer_spans(self, name: str) -> list[Span]:
        """A function's or a class's own statement. For any other answer, its whole cells."""
        question, spans = self.questions[name], {}
        for each in question.defines:
            for span, value in self.bindings[each]:
                if value is self.namespace.get(each):
                    spans[each] = (
                        span if question.kind in ("function", "class") else Span(span.cell)
                    )
        return sorted({*spans.values()}, key=lambda span: span.cell)

    def _answer_probes(self) -> None:
        while isinstance(request := read_request(self._requests), Observe | FindPlace):
            self._restore(self._snapshots[request.checkpoint])
            substitutes = [
                _Remote(each.name, self._ask) if getattr(each, "by_value", False) else each
                for each in request.substitutes
            ]
            try:
                with substituted(substitutes, self.namespace, self._given):
                    if isinstance(request, FindPlace):
                        self._reply(*request.search.run(self.namespace))
                    else:
                        self._reply(*observe(pickle.loads(request.pickled_probes), self.namespace))
            except BaseException as error:  # which the statement that paused must not swallow
                os._exit(OUT_OF_MEMORY if isinstance(error, MemoryError) else 1)
        if request is None:
            os._exit(0)
        self.passed = set(request.passed)

    def _ask(self, function: str, *arguments: Any) -> Any:
        names = {id(self.namespace.get(name)): name for name in self.questions}
        values = [
            Opaque(names.get(id(unwrap(each)), each.__name__)) if callable(each) else to_value(each)
            for each in arguments
        ]
        are_integers = list(map(_holds_integers, arguments))
        self._reply(Asked(function, values, are_integers))
        if isinstance(answer := read_request(self._requests), Raised):
            raise getattr(builtins, answer.error)(answer.detail)
        return to_python(answer.value)

    def _restore(self, snapshot: dict[str, object]) -> None:
        for name in self.namespace.keys() - snapshot.keys():
            del self.namespace[name]
        self.namespace.update(snapshot)

    def _reply(self, *replies: Reply) -> None:
        unsent = memoryview(pack_replies(*replies))
        try:
            while unsent and self._channel is not None:
                unsent = unsent[os.write(self._channel, unsent) :]
        except OSError:
            os._exit(1)
