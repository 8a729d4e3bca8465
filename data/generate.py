"""Write the course's data files: `python data/generate.py [FOLDER]`.

The city and flat files are stand-ins, drawn from nothing but the summary statistics below. Gradient
descent on a squared error sees only means, spreads and correlations, so matching those makes the
same learning rates converge and diverge as on the originals.
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import RandomState  # its stream is frozen across NumPy releases
from numpy.typing import NDArray

Array = NDArray[np.float64]

SEED = 7
LINE_SEED = 114514
DISTRICTS = 44
SWAPS = 50_000
CORRELATION_TOLERANCE = 0.0005


@dataclass(frozen=True)
class Column:
    low: float
    high: float
    mean: float
    std: float
    tail: float  # the σ of the log-normal shape: larger leans further to the right
    decimals: int = 0
    correlations: Sequence[float] = ()  # with each earlier column


# Population, profit. The ranges are rounded, so that no extreme row repeats an original one.
CITY_TRAIN = (
    Column(5.03, 22.2, 8.4002, 4.0818, 1.0, 4),
    Column(-2.68, 24.15, 6.4007, 5.7285, 0.5, 4, [0.8434]),
)
CITY_TEST = (
    Column(5.06, 13.39, 7.0283, 2.1479, 0.8, 4),
    Column(0.145, 9.06, 3.1963, 2.9270, 0.4, 4, [0.7106]),
)
# Is new, rooms, floor, area, price.
FLATS_TRAIN = (
    Column(0, 1, 0.7961, 0.4029, 0.1),
    Column(2, 7, 2.6923, 0.7841, 0.2, 0, [0.0236]),
    Column(0, 16, 2.7506, 2.7375, 0.55, 0, [0.0839, -0.1071]),
    Column(12, 196, 58.859, 23.101, 0.2, 0, [0.0626, 0.4233, -0.0563]),
    Column(100_000, 2_700_000, 373_889, 175_309, 0.7, 0, [0.0169, 0.5105, -0.0788, 0.4507]),
)
FLATS_REST = (
    Column(0, 1, 0.4806, 0.4996, 0.1),
    Column(2, 5, 2.6537, 0.7367, 0.2, 0, [-0.0669]),
    Column(0, 16, 3.9433, 3.5171, 0.4, 0, [-0.2699, 0.0224]),
    Column(13, 125, 53.955, 22.598, 0.1, 0, [0.0630, 0.1777, 0.0021]),
    Column(156_000, 1_156_000, 340_868, 102_828, 0.6, 0, [-0.0092, 0.5482, 0.0447, 0.2396]),
)


def z_scores(values: Array) -> Array:
    scores: Array = (values - values.mean(axis=0)) / values.std(axis=0)
    return scores


def draw_values(column: Column, rows: int, rng: RandomState) -> Array:
    """Sorted values with the column's range, mean and spread."""
    shape = z_scores(np.sort(rng.lognormal(sigma=column.tail, size=rows)))
    centre, spread = column.mean, column.std
    # Clipping and rounding move the moments, so aim again by half of each miss.
    for _ in range(300):
        values = np.clip(centre + spread * shape, column.low, column.high).round(column.decimals)
        values[0], values[-1] = column.low, column.high
        centre += (column.mean - values.mean()) / 2
        spread += (column.std - values.std()) / 2
    return values


def arrange(values: Array, earlier: Array, target: Array, rng: RandomState) -> Array:
    """Reorder sorted values so that they correlate with the earlier columns as `target` says."""
    rows = len(values)
    others, scores = z_scores(earlier), z_scores(values)
    weights = np.linalg.solve(others.T @ others / rows, target)
    noise = np.sqrt(1 - weights @ target) * rng.standard_normal(rows)
    row_of = np.argsort(others @ weights + noise)

    # Swapping only values of similar rank closes the gap without making outliers.
    miss = scores @ others[row_of] / rows - target
    for _ in range(SWAPS):
        if np.abs(miss).max() < CORRELATION_TOLERANCE:
            break
        i = rng.randint(rows)
        j = min(i + rng.randint(1, rows // 4), rows - 1)
        change = (scores[i] - scores[j]) * (others[row_of[j]] - others[row_of[i]]) / rows
        if np.linalg.norm(miss + change) < np.linalg.norm(miss):
            row_of[[i, j]] = row_of[[j, i]]
            miss += change
    return values[np.argsort(row_of)]


def draw_table(columns: Sequence[Column], rows: int, rng: RandomState) -> Array:
    table: Array = rng.permutation(draw_values(columns[0], rows, rng))[:, None]
    for column in columns[1:]:
        values = draw_values(column, rows, rng)
        table = np.column_stack([table, arrange(values, table, np.array(column.correlations), rng)])
    return table


def city_lines(columns: Sequence[Column], rows: int, rng: RandomState) -> list[str]:
    return [f"{people:.4f},{profit:.4f}" for people, profit in draw_table(columns, rows, rng)]


def flat_lines(columns: Sequence[Column], rows: int, rng: RandomState) -> list[str]:
    return [
        f"{price:.1f}\t{bool(is_new)}\t{rooms:.0f}\t{floor:.0f}"
        f"\tDistrict-{rng.randint(DISTRICTS) + 1:02}\t{area:.0f}"
        for is_new, rooms, floor, area, price in draw_table(columns, rows, rng)
    ]


def iris_lines() -> list[str]:
    from sklearn.datasets import load_iris  # a development dependency, needed only here

    iris = load_iris()
    return ["id,sepal_length,sepal_width,petal_length,petal_width,species"] + [
        ",".join([str(number), *map(str, sizes), f"Iris-{iris.target_names[kind]}"])
        for number, (sizes, kind) in enumerate(zip(iris.data, iris.target, strict=True), start=1)
    ]


def noisy_line_lines() -> list[str]:
    rng = random.Random(LINE_SEED)
    return ["x,y"] + [f"{x},{0.5 * x - 5 + rng.randint(-10, 10)}" for x in range(-50, 50)]


def generate() -> dict[str, str]:
    """The text of every data file, by name."""
    rng = RandomState(SEED)
    header = "price\tisNew\trooms\tfloor\tlocation\tsqrMetres"
    cities = city_lines(CITY_TRAIN, 80, rng), city_lines(CITY_TEST, 17, rng)
    flats_train = [header, *flat_lines(FLATS_TRAIN, 1339, rng)]
    files = {
        "data01_train.csv": cities[0],
        "data01_test.csv": cities[1],
        "data02_train.tsv": flats_train,
        "data_flats.tsv": flats_train + flat_lines(FLATS_REST, 335, rng),
        "iris.csv": iris_lines(),
        "line.csv": noisy_line_lines(),
    }
    return {name: "\n".join(lines) + "\n" for name, lines in files.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the course's data files.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parent)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in generate().items():
        (folder / name).write_bytes(text.encode())
        print(f"wrote {folder / name}")


if __name__ == "__main__":
    main()
