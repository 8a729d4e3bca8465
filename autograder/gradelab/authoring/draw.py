"""Seeded random inputs for a case."""

import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

FEWEST_ROWS, MOST_ROWS = 11, 24


class Draw(random.Random):
    """A `random.Random` with a few more methods. Numbers are short, so feedback is readable."""

    def number(self, low: float = -2, high: float = 2) -> float:
        """Never close to 0, where many mistakes give the right answer."""
        while True:
            value = float(f"{self.uniform(low, high):.4g}")
            if abs(value) >= 0.05 * max(abs(low), abs(high)):
                return value

    def vector(self, length: int, low: float = -2, high: float = 2) -> NDArray[np.float64]:
        return np.array([self.number(low, high) for _ in range(length)])

    def matrix(
        self, rows: int, columns: int, low: float = -2, high: float = 2
    ) -> NDArray[np.float64]:
        return self.vector(rows * columns, low, high).reshape(rows, columns)

    def integers(self, length: int, low: int, high: int) -> NDArray[np.int64]:
        """From `low` to `high`, both included."""
        return np.array([self.randint(low, high) for _ in range(length)], dtype=np.int64)

    def rows(self, *tables: Any, count: int | None = None) -> Any:
        """The same random rows of each array or DataFrame; a tuple if there are several."""
        size = len(tables[0])
        chosen = self.sample(range(size), min(size, count or self.randint(FEWEST_ROWS, MOST_ROWS)))
        picked = tuple(getattr(table, "iloc", table)[chosen] for table in tables)
        return picked if len(picked) > 1 else picked[0]
