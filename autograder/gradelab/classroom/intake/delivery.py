"""What a platform's layout makes of a folder: who sent which entries."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from gradelab.classroom.intake.entries import Entry
from gradelab.classroom.intake.submission import Submission


@dataclass
class Delivery:
    submission: Submission  # without its files as yet
    entries: list[Entry]


# What a layout recognised, and the entries that it leaves to the next.
Claim = tuple[list[Delivery], list[Entry]]


def shared_prefixes(names: Collection[str], separator: str) -> list[str]:
    """The beginnings that all names share and that end in the separator, longest first."""
    first, last = min(names, default=""), max(names, default="")
    prefixes = [first[: at + 1] for at, char in enumerate(first[:-1]) if char == separator]
    return [prefix for prefix in reversed(prefixes) if last.startswith(prefix)]


def count_known(names: Iterable[str], prefix: str, known: Collection[str]) -> int:
    return sum(name.removeprefix(prefix).casefold() in known for name in names)
