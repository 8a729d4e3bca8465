"""The look-alike pairs of an output folder, each with its evidence in words."""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import msgspec

from gradelab.classroom.folder import OutputFolder
from gradelab.classroom.record import Attempt, Outline
from gradelab.classroom.records.counting import has_work
from gradelab.grade.guide import Guide
from gradelab.grade.results import Result
from gradelab.notebook.reading import Ungradable, read_notebook

from .comparison import Comparison, Shared, are_the_solution
from .profiles import Profile, Profiler
from .traits import RUN_LENGTH, Kind

SOLUTION = "(the solution)"
_CACHE = ".gradelab/profiles.msgpack"
_SOLUTION_RUNS = 12  # fewer may be the usual way to say it
_PASSAGES = {
    Kind.CODE: "about {} tokens of unusual code, whatever their names",
    Kind.COMMENT: "about {} words of comments",
    Kind.PROSE: "about {} words of prose",
}


@dataclass
class Author:
    student: str
    attempt: Attempt  # the one that counts


@dataclass
class Pair:
    student: str
    other: str
    evidence: str
    bits: float


class Likenesses:
    """The cache can be deleted at any time."""

    def __init__(self, folder: OutputFolder, guide: Guide, outline: Outline, salt: str) -> None:
        self._folder, self._questions = folder, list(outline.questions)
        self._profiler, self._salt = Profiler(guide, self._questions), f"{salt} {sys.version}"
        self._profiles: dict[str, Profile | None] = {}  # by work; None if it holds no answer
        self._is_changed = False
        with suppress(FileNotFoundError, msgspec.DecodeError):
            stored = (folder.path / _CACHE).read_bytes()
            salt, found = msgspec.msgpack.decode(stored, type=tuple[str, dict[str, Profile | None]])
            self._profiles = found if salt == self._salt else {}

    def add(self, attempt: Attempt, result: Result | None = None) -> None:
        if attempt.work in self._profiles:
            return
        if not result and (stored := self._folder.result(attempt.work)):
            result = stored.result
        if result and result.status != "grader_fault":
            notebook = None
            with suppress(Ungradable):
                notebook = read_notebook(result.file, self._folder.content(attempt, result.file))
            profile = self._profiler.profile(result, notebook) if has_work(result) else None
            self._profiles[attempt.work], self._is_changed = profile, True

    def pairs(self, authors: Sequence[Author]) -> list[Pair]:
        """The strongest evidence first. A group's work stands under its first member."""
        submissions: dict[str, Author] = {}
        for each in authors:
            self.add(attempt := each.attempt)
            if self._profiles.get(attempt.work):
                # Gradescope lists a group's one submission once for each member.
                shared = attempt.entry if attempt.platform == "gradescope" else attempt.id
                submissions.setdefault(shared, each)
        if self._is_changed:
            self._folder.write(_CACHE, msgspec.msgpack.encode((self._salt, self._profiles)))
        self._authors = authors = list(submissions.values())
        profiles = [own for each in authors if (own := self._profiles[each.attempt.work])]
        if not profiles:
            return []
        foreseen = self._profiler.right_shapes, self._profiler.mistaken_shapes
        self._comparison = Comparison(profiles, *foreseen)
        found = {(e.one, e.other): (self._in_words(e), e.bits) for e in self._comparison.pairs()}
        found |= dict.fromkeys(self._identical(profiles), ("The files are identical.", math.inf))
        pairs = [
            Pair(authors[one].student, authors[other].student, *evidence)
            for (one, other), evidence in found.items()
        ]
        pairs += self._with_the_solution(profiles)
        return sorted(pairs, key=lambda each: (-each.bits, each.student, each.other))

    def shared_traits(self, pair: Pair) -> set[int]:
        if pair.other == SOLUTION:
            return self._profiler.solution_traits
        students = [each.student for each in self._authors]
        return self._comparison.rare_traits(*map(students.index, (pair.student, pair.other)))

    def _identical(self, profiles: list[Profile]) -> Iterator[tuple[int, int]]:
        holders = defaultdict(list)
        for at, each in enumerate(self._authors):
            if not profiles[at].is_plain:
                holders[each.attempt.content].append(at)
        for first, *others in holders.values():
            # Every pair of a large set would be too many to look at.
            is_few = len(others) < 10
            yield from combinations([first, *others], 2) if is_few else ((first, e) for e in others)

    def _in_words(self, shared: Shared) -> str:
        names = self._questions
        same = [names[at] for at in shared.same_code if at not in shared.same_fault]
        parts = [
            *(_PASSAGES[k].format(n + RUN_LENGTH[k] - 1) for k, n in shared.runs.items() if n > 2),
            *[f"the same unusual answer to {', '.join(same)}"] * bool(same),
        ]
        if shared.same_fault:
            parts.append(
                f"the same rare mistake in {', '.join(names[e] for e in shared.same_fault)}"
            )
        return f"They share {'; '.join(parts)}."

    def _with_the_solution(self, profiles: list[Profile]) -> Iterator[Pair]:
        verbatim = are_the_solution(profiles)
        for author, profile, is_verbatim in zip(self._authors, profiles, verbatim, strict=True):
            signs = {
                "the solution's markers": profile.has_markers,
                "the solution's own words": profile.solution_words >= _SOLUTION_RUNS,
                "the solution's code in every answer, names and all": is_verbatim,
            }
            if found := [sign for sign, is_so in signs.items() if is_so]:
                yield Pair(author.student, SOLUTION, f"It holds {'; '.join(found)}.", math.inf)
