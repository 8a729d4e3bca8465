"""What proving a lab, or a part of it, has found."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Proof:
    problems: list[str] = field(default_factory=list)
    equivalents: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # worth knowing, and no reason to stop
    right_answers: int = 0
    mistakes: int = 0
    mutants: int = 0
    imported_tests: int = 0

    def add(self, other: "Proof") -> None:
        for name, found in vars(other).items():
            setattr(self, name, getattr(self, name) + found)

    def add_findings(self, findings: Iterable[tuple[bool, str]]) -> None:
        """Each with whether it is a problem."""
        for is_sure, found in findings:
            (self.problems if is_sure else self.notes).append(found)
