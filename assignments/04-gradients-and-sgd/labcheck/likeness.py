"""How near a wrong result is to the right one. It only steers the search for a second edit."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from .backports import strict_zip
from .comparison import WrongShape, conform
from .key import Case
from .outcomes import Outcome, Returned
from .values import Value, is_vector, items, numbers


def likeness(outcome: Outcome, case: Case) -> float:
    """Below 1. A result counts, then its shape, then its numbers; each part for itself."""
    if not isinstance(outcome, Returned) or outcome.value is None:
        return 0.01
    if not case.has_one_outcome:
        return 0.1
    got, expected = items(outcome.value), items(case.expected)
    has_parts = len(got) == len(expected) > 0 and (len(got) <= 3 or not is_vector(expected))
    parts = list(strict_zip(got, expected)) if has_parts else [(outcome.value, case.expected)]
    whole = _of_part(outcome.value, case.expected, case)
    return 0.1 + max(whole, sum(_of_part(*pair, case) for pair in parts) / len(parts))


def _of_part(got: Value, expected: Value, case: Case) -> float:
    length = min(len(items(got)), len(items(expected)))
    if length > 1 and len(items(got)) != len(items(expected)) and not is_vector(expected):
        return _of_part(items(got)[:length], items(expected)[:length], case) - 0.1  # a path
    with suppress(WrongShape):
        pairs = list(strict_zip(numbers(conform(got, expected)), numbers(expected)))
        right = sum(case.tolerance.allows(*pair) for pair in pairs) / max(len(pairs), 1)
        ratios = [round(a / b, 4) for a, b in pairs if b and a and abs(a) < 1e100]
        in_proportion = len(set(ratios)) == 1 and (len(ratios) > 1 or _is_simple(ratios[0]))
        errors = [abs(a - b) / (abs(a) + abs(b)) for a, b in pairs if a != b and np.isfinite(a - b)]
        nearness = 1 - sum(errors) / len(errors) if errors else 0
        return 0.2 + 0.5 * max(right, 0.7 * in_proportion) + 0.1 * nearness
    return 0


def _is_simple(ratio: float) -> bool:
    """A small multiple of a half, or one over that."""
    size = max(abs(ratio), 1 / max(abs(ratio), 1e-9))
    return size < 30 and abs(2 * size - round(2 * size)) < 0.01
