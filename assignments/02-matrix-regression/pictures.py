"""Pictures for the lab on regression with matrices. Most are drawn with your own functions."""

from collections.abc import Mapping
from typing import Any

import plots
from plots import Array, Function, call, vector

THOUSAND = 1000


def features(features: Array, y: Array) -> None:
    figure, axes = plots.panels(3, height=3.3)
    for ax, column, label in zip(axes, features.T, ["rooms", "floor", "area (m²)"]):
        ax.scatter(column, y / THOUSAND, s=10, color=plots.BLUE, alpha=0.35, linewidths=0)
        ax.set_xlabel(label)
        ax.locator_params(axis="x", integer=True)
    axes[0].set_ylabel("price (1,000s of złoty)")
    figure.suptitle("No single feature tells the price", fontsize=11)
    plots.show(figure, "The price of each flat against its rooms, its floor and its area")


def fits(hMx: Function, runs: Mapping[float, Any], X: Array, y: Array) -> None:
    """One line through the cities per tolerance, from its `(theta, log)`."""
    figure, ax = plots.panel()
    plots.city_axes(ax, X[:, 1], y)
    ends = X[[X[:, 1].argmin(), X[:, 1].argmax()]]
    for index, (eps, (theta, log)) in enumerate(runs.items()):
        label = f"eps = {eps:g}: {len(log) - 1:,} steps, J = {plots.number(log[-1][0]):.3f}"
        heights = vector(call(hMx, vector(theta), ends))
        ax.plot(ends[:, 1], heights, label=label, **plots.style(index))
    ax.set_title("The same descent, stopped at two tolerances")
    ax.legend(handlelength=3)
    plots.show(figure, "Two lines through the cities, one per tolerance")


def predicted_against_real(predictions: Mapping[str, Any], y: Array) -> None:
    figure, axes = plots.panels(len(predictions), height=4.4)
    top = 1.05 * max(y.max(), *(vector(p).max() for p in predictions.values())) / THOUSAND
    for ax, (title, predicted) in zip(axes, predictions.items()):
        plots.dots(ax, y / THOUSAND, vector(predicted) / THOUSAND, "test flats", size=14)
        ax.plot([0, top], [0, top], label="a perfect prediction", **plots.style(0))
        ax.set(xlabel="real price (1,000s of złoty)", ylabel="predicted price (1,000s of złoty)")
        ax.set(title=title, xlim=(0, top), ylim=(0, top), aspect="equal")
        ax.legend(loc="upper left")
    plots.show(figure, "Predicted against real prices of the test flats")
