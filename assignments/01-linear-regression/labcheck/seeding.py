"""Otter's `seed` and `seed_variable`, which take effect before each cell that is graded."""

from __future__ import annotations

import random
import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from .storage import storable


@storable
@dataclass(frozen=True)
class Seeding:
    seed: int | None = None
    variable: str | None = None  # gets the seed, in place of the generators

    def apply(self, namespace: dict[str, Any]) -> None:
        if self.seed is not None and self.variable:
            namespace[self.variable] = self.seed
        elif self.seed is not None:
            seed_generators(self.seed)

    def before_each_cell(self) -> None:
        """In a running kernel."""
        shell = sys.modules["IPython"].get_ipython()
        shell.events.register("pre_run_cell", lambda *cell: self.apply(shell.user_ns))


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
