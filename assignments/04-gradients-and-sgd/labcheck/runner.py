"""Where probes run. This is the runner in this process; the other one is in the sandbox."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from .definitions import Definition, inspect_definition
from .key import Group, Key, Question
from .marks import Mark
from .outcomes import Outcome, Stopped
from .probes import Probe, observe
from .search import Search
from .substitutes import Substitute, substituted
from .watchdog import TimeIsUp, run_limited

CPU_SECONDS = 3.0  # for one group of cases


class Runner(Protocol):
    """A notebook as it stands at one point of its run."""

    def definition(self, question: Question) -> Definition: ...

    def run(
        self, group: Group, seconds: float, substitutes: Sequence[Substitute]
    ) -> list[Outcome] | Stopped:
        """An outcome for each case, or what stopped them all."""

    def search(self, search: Search, substitutes: Sequence[Substitute]) -> list[Mark]: ...


@dataclass(frozen=True, eq=False)
class LocalRunner:
    key: Key
    namespace: dict[str, Any]
    _definitions: dict[str, Definition] = field(default_factory=dict)

    def definition(self, question: Question) -> Definition:
        if question.name not in self._definitions:
            found = inspect_definition(question, self.key.checked, self.namespace)
            self._definitions[question.name] = found
        return self._definitions[question.name]

    def run(
        self, group: Group, seconds: float, substitutes: Sequence[Substitute]
    ) -> list[Outcome] | Stopped:
        with substituted(substitutes, self.namespace, {}):
            return run_probes([case.probe for case in group.cases], self.namespace, seconds)

    def search(self, search: Search, substitutes: Sequence[Substitute]) -> list[Mark]:
        with substituted(substitutes, self.namespace, {}):
            return search.run(self.namespace)


def run_probes(
    probes: Sequence[Probe], namespace: dict[str, Any], seconds: float = CPU_SECONDS
) -> list[Outcome] | Stopped:
    try:
        return run_limited(lambda: observe(probes, namespace), seconds)
    except TimeIsUp:
        return Stopped("time")
    except MemoryError:
        return Stopped("memory")
