"""Finding the pairs in a class that share more of what is rare than chance would explain.

Evidence is counted in bits. Only those who hold a rare trait are ever paired, so the time grows
with the class, and not with its square.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .profiles import Profile
from .traits import KIND_BITS, Kind

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

_BITS_OF_A_RUN = np.array([0.55, 2, 1.5])  # by its kind, when it is very rare
_VERY_RARE_BITS = 5  # one student in 32
# A copier takes most answers as they are, and rewrites or mends the rest.
_TAKEN, _REWRITTEN, _DIFFERENT = 0.6, 0.15, 0.25
_CLASSES_PER_FALSE_PAIR = 100
_WHOLE_SHARE = 0.85  # of the answers; so many the same make a copy of the whole
_COPIERS, _COPIERS_SHARE = 5, 1 / 12  # more who share parts than both of these is a habit
_HABIT_SHARE = 0.22  # of enough bits, which is all that a habit then earns


@dataclass
class Shared:
    one: int
    other: int
    bits: float
    runs: dict[Kind, int]
    same_code: list[int]  # these two are questions, by their place
    same_fault: list[int]


def rare_limit(size: int) -> int:
    """The most students who can hold something that still counts as rare."""
    return min(size // 2, max(10, min(size // 20, 30)))


def _enough_bits(size: int) -> float:
    return math.log2(_CLASSES_PER_FALSE_PAIR * max(1, math.comb(size, 2)))


def are_the_solution(profiles: Sequence[Profile]) -> list[bool]:
    """In every answer, names included, in a class where that is not simply how one writes it."""
    size, verbatim = len(profiles), np.array([each.verbatim for each in profiles])
    bits = verbatim @ np.log2(size / verbatim.sum(axis=0).clip(1))
    is_whole = (verbatim == np.array([each.shapes for each in profiles]).astype(bool)).all(axis=1)
    return list(map(bool, is_whole & (bits >= _enough_bits(size))))


class Comparison:
    def __init__(
        self, profiles: Sequence[Profile], right: Collection[int], mistaken: Collection[int]
    ) -> None:
        """`right` and `mistaken` are the shapes of the answers that the author foresaw."""
        self._size = size = len(profiles)
        traits = np.frombuffer(b"".join(each.traits for each in profiles), np.int64)
        owners = np.repeat(np.arange(size), [len(each.traits) // 8 for each in profiles])
        bits = self._surprise(traits, rare_limit(size))
        rare = bits > 0
        self._traits, self._owners, self._bits = traits[rare], owners[rare], bits[rare]
        self._shapes = np.array([each.shapes for each in profiles], np.int64)
        self._faults = np.array([each.faults for each in profiles], np.int64)
        self._any_shape_bits = self._surprise_by_question(self._shapes, size)
        self._shape_bits = self._surprise_by_question(self._shapes, rare_limit(size))
        self._shape_bits[np.isin(self._shapes, list(right))] = 0
        self._is_original = (self._shape_bits > 0) & ~np.isin(self._shapes, list(mistaken))
        self._fault_bits = self._surprise_by_question(self._faults, rare_limit(size))

    def rare_traits(self, one: int, other: int) -> set[int]:
        own, theirs = (self._traits[self._owners == each] for each in (one, other))
        return set(np.intersect1d(own, theirs).tolist())

    def pairs(self) -> Iterator[Shared]:
        size = self._size
        by_runs, at = self._holding_the_same(self._traits, self._owners)
        by_answers = [
            *self._answering_alike(self._shapes, self._shape_bits),
            *self._answering_alike(self._faults, self._fault_bits),
        ]
        pairs, which = np.unique(np.concatenate([by_runs, *by_answers]), return_inverse=True)
        which, kinds = which[: len(at)], self._traits[at] % (1 << KIND_BITS)
        weights = _BITS_OF_A_RUN[kinds] * np.minimum(self._bits[at] / _VERY_RARE_BITS, 1)
        runs = [np.bincount(which[kinds == each], minlength=len(pairs)) for each in Kind]

        passages = np.bincount(which, weights, len(pairs)).astype(float)

        one, other = np.divmod(pairs, size)
        is_same = self._shapes[one] == self._shapes[other]
        is_alike = self._faults[one] == self._faults[other]
        # Ordinary answers may be the same by taste. They count only beside something original.
        is_linked = (passages > 0) | (is_same & self._is_original[one]).any(axis=1)
        surprise = np.where(is_linked[:, None], self._any_shape_bits[one], self._shape_bits[one])
        code = np.where(is_same, surprise + math.log2(_TAKEN), 0).clip(0)
        fault = np.where(is_alike, self._fault_bits[one] + math.log2(_REWRITTEN), 0).clip(0)
        differs = ~is_same & (fault == 0) & (self._shapes[one] != 0) & (self._shapes[other] != 0)
        answers = (np.maximum(code, fault) + differs * math.log2(_DIFFERENT)).sum(axis=1)
        enough = _enough_bits(size)
        same = (is_same & (self._shapes[one] != 0)).sum(axis=1)
        is_part = same < _WHOLE_SHARE * (same + differs.sum(axis=1))
        passages[is_part] *= self._worth_of_parts(one[is_part], other[is_part], passages[is_part])
        bits = passages + answers.clip(0)  # answers that differ do not explain a shared passage
        for each in np.flatnonzero(bits >= enough):
            yield Shared(
                int(one[each]),
                int(other[each]),
                float(bits[each]),
                {kind: int(runs[kind][each]) for kind in Kind},
                np.flatnonzero(is_same[each] * self._shape_bits[one[each]]).tolist(),
                np.flatnonzero(fault[each]).tolist(),
            )

    def _worth_of_parts(self, one: Integers, other: Integers, bits: Floats) -> float:
        """Below 1 in a class where many share some long passage, though their other work differs.

        They then draw on the same sources, and only far more than that says anything.
        """
        most = np.zeros(self._size)
        for students in (one, other):
            np.maximum.at(most, students, bits)
        rank = min(max(_COPIERS, int(self._size * _COPIERS_SHARE)), self._size // 2)
        usual = float(np.sort(most)[::-1][rank])
        return min(1, _enough_bits(self._size) * _HABIT_SHARE / usual) if usual else 1

    def _surprise(self, values: Integers, most: int) -> Floats:
        """Of meeting each in another student. 0 if that never happens, or over `most` hold it."""
        _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
        is_rare = (counts > 1) & (counts <= most)
        bits = np.log2(max(self._size - 1, 1) / np.maximum(counts - 1, 1)) * is_rare
        return np.asarray(bits[which] * (values != 0), np.float64)

    def _surprise_by_question(self, table: Integers, most: int) -> Floats:
        return np.stack([self._surprise(column, most) for column in table.T], axis=1)

    def _answering_alike(self, table: Integers, bits: Floats) -> Iterator[Integers]:
        for question in range(table.shape[1]):
            owners = np.flatnonzero(bits[:, question])
            yield self._holding_the_same(table[owners, question], owners)[0]

    def _holding_the_same(self, values: Integers, owners: Integers) -> tuple[Integers, Integers]:
        """A number for the pair, and the value's place, for each value that two owners hold."""
        order = np.argsort(values, kind="stable")
        pairs, places, left = [owners[:0]], [order[:0]], np.arange(len(order))
        for gap in range(1, rare_limit(self._size)):
            left = left[left + gap < len(order)]
            left = left[values[order[left]] == values[order[left + gap]]]
            pairs.append(owners[order[left]] * self._size + owners[order[left + gap]])
            places.append(order[left])
        return np.concatenate(pairs), np.concatenate(places)
