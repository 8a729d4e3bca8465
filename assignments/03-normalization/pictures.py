"""Pictures for the lab on feature scaling. Most are drawn with your own functions.

The cost of linear regression is a bowl whose shape depends only on the means and covariances of the
data. That gives a formula for the cost after any number of steps, so no picture has to wait for
tens of thousands of them.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

import plots
from plots import Array, Function, call, matrix, vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ARRIVED = 1e-6  # the share of the removable cost that is left when a descent counts as done


def _moments(*columns: Array) -> Array:
    """The mean product of every pair of columns."""
    means = [column.mean() for column in columns]
    products: Array = np.cov(columns, bias=True) + np.outer(means, means)
    return products


class _Bowl:
    """The cost of a model with an intercept, described along the bowl's own axes."""

    def __init__(self, features: Any, y: Array) -> None:
        products = _moments(y**0, *matrix(features).T, y)
        self.curvatures, self.directions = np.linalg.eigh(products[:-1, :-1])
        self.bottom = products[-1, :-1] @ self.directions / self.curvatures
        self.rate = 1 / self.curvatures.max()  # half the rate at which descent diverges

    def share_left(self, steps: int) -> float:
        at_start = self.curvatures * self.bottom**2
        return float(at_start @ (1 - self.rate * self.curvatures) ** (2 * steps) / at_start.sum())

    def steps_needed(self) -> int:
        too_few, enough = -1, 10**9
        while enough - too_few > 1:
            middle = (too_few + enough) // 2
            if self.share_left(middle) <= ARRIVED:
                enough = middle
            else:
                too_few = middle
        return enough


def fit(features: Any, y: Array) -> Array:
    """The θ, intercept first, at which gradient descent on these features ends."""
    bowl = _Bowl(features, y)
    return vector(bowl.directions @ bowl.bottom)


def prices(theta: Any, features: Any) -> Array:
    """What a model, intercept first, predicts for rows of features."""
    intercept, *weights = vector(theta)
    return vector(np.inner(matrix(features), weights) + intercept)


def _scatter(ax: Axes, features: Array, title: str, labels: tuple[str, str]) -> None:
    ax.axhline(0, color=plots.GREY, linewidth=0.8)
    ax.axvline(0, color=plots.GREY, linewidth=0.8)
    ax.scatter(features[:, 0], features[:, 1], s=10, color=plots.BLUE, alpha=0.35, linewidths=0)
    ax.set(xlabel=labels[0], ylabel=labels[1], title=title)
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_box_aspect(1)


def _contours(ax: Axes, features: Array, title: str, colour: str) -> None:
    products = _moments(*features.T)
    gentle, steep = np.linalg.eigvalsh(products)
    offsets = np.array(np.meshgrid(np.linspace(-1, 1, 301), np.linspace(-1, 1, 301)))
    rise = np.einsum("iab,ij,jab->ab", offsets, products, offsets)
    levels = steep * np.linspace(0.12, 1.2, 7) ** 2
    ax.contour(*offsets, rise, levels, colors=[colour], linewidths=1.2)
    ax.plot(0, 0, "*", color=plots.INK, markersize=10)
    ax.set(xlabel="θ₁ (rooms), from its best", ylabel="θ₂ (area), from its best", aspect="equal")
    ax.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    ax.set_title(f"{title}\n{np.sqrt(steep / gentle):.1f} times as long as wide")
    ax.grid(False)


def raw(X: Array) -> None:
    figure, (left, right) = plots.panels(2, width=7.4)
    _scatter(left, X, "The features,\nboth axes to the same scale", ("rooms", "area (m²)"))
    _contours(right, X, "Cost contours:", plots.RED)
    plots.show(figure, "The raw features, and the long narrow valley of their cost")


def before_and_after(scale: Function, X: Array) -> None:
    scaled = matrix(call(scale, X))
    figure, (left, middle, right) = plots.panels(3, width=10, height=3.7)
    _scatter(left, scaled, "The features,\nafter scaling", ("rooms, scaled", "area, scaled"))
    _contours(middle, X, "Cost contours before:", plots.RED)
    _contours(right, scaled, "Cost contours after:", plots.BLUE)
    for name, column in zip(["rooms", "area"], scaled.T):
        print(f"{name:>5}: from {column.min():5.2f} to {column.max():5.2f}")
    plots.show(figure, "The scaled features, and the cost's contours before and after scaling")


def race(scalings: Mapping[str, Function], X: Array, y: Array) -> None:
    bowls = {"no scaling": _Bowl(X, y)}
    bowls |= {name: _Bowl(call(scale, X), y) for name, scale in scalings.items()}
    figure, (left, right) = plots.panels(2, width=10.4, height=4.2)
    for index, (name, bowl) in enumerate(bowls.items()):
        needed = bowl.steps_needed()
        steps = np.unique(np.geomspace(1, needed, 200).round().astype(int))
        left.loglog(steps, [bowl.share_left(k) for k in steps], label=name, **plots.style(index))
        bar = right.barh(f"{name}\nα = {bowl.rate:.2g}", needed, color=plots.style(index)["color"])
        right.bar_label(bar, [f"{needed:,}"], padding=4)
    left.set(xlabel="step (log scale)", ylabel="share of the removable cost left (log scale)")
    left.set(title="The cost, step by step", ylim=(ARRIVED, 1))
    right.set(xscale="log", xlabel="steps (log scale)", title="Steps to converge")
    right.set_xlim(1, 10 * max(bowl.steps_needed() for bowl in bowls.values()))
    right.invert_yaxis()
    right.grid(False, axis="y")
    figure.legend(loc="outside lower center", ncols=len(bowls), handlelength=3.5, frameon=False)
    plots.show(figure, "The steps that gradient descent needs, without scaling and with each kind")
