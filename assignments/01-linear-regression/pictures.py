"""Pictures for the lab on linear regression. Most are drawn with your own functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

import plots
from plots import Array, Function, Slider, call, number, vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _line(ax: Axes, h: Function, theta: Any, x: Array, index: int = 0) -> None:
    ends, theta = np.array([x.min(), x.max()]), vector(theta)
    label = f"θ = ({theta[0]:.3g}, {theta[1]:.3g})"
    ax.plot(ends, vector(call(h, theta, ends)), label=label, **plots.style(index))


def _cost(h: Function, J: Function, x: Array, y: Array) -> Function:
    return lambda *theta: number(call(J, h, np.array(theta), x, y))


def cities(x: Array, y: Array) -> None:
    figure, ax = plots.panel()
    plots.city_axes(ax, x, y)
    ax.set_title("One dot per city")
    plots.show(figure, "Profit against population: larger cities tend to earn more")


def lines(h: Function, thetas: Sequence[Any], x: Array, y: Array) -> None:
    figure, ax = plots.panel()
    plots.city_axes(ax, x, y)
    for index, theta in enumerate(thetas):
        _line(ax, h, theta, x, index)
    ax.set_title("Each θ is a different line")
    ax.legend(handlelength=3)
    plots.show(figure, "The cities, with one line per θ")


def line_sliders(h: Function, J: Function, x: Array, y: Array) -> None:
    cost = _cost(h, J, x, y)

    def draw(*theta: float) -> Figure:
        figure, ax = plots.panel()
        heights = vector(call(h, np.array(theta), x))
        ax.vlines(x, y, heights, color=plots.GREY, linewidth=0.7, label="residuals", zorder=1)
        plots.city_axes(ax, x, y)
        _line(ax, h, theta, x)
        ax.set(ylim=(y.min() - 3, y.max() + 3), title=f"cost J = {cost(*theta):.3f}")
        ax.legend(loc="upper left")
        return figure

    sliders = [Slider("θ₀", -10, 10, 0.1, 4), Slider("θ₁", -1, 3, 0.02, 0.4)]
    plots.explore(draw, sliders, "A line through the cities, with its residuals and its cost")


def cost_along_intercept(h: Function, J: Function, x: Array, y: Array) -> None:
    cost, intercepts = _cost(h, J, x, y), np.linspace(-14, 10, 121)
    figure, ax = plots.panel()
    for index, slope in enumerate([1.2, 0.6, 1.8]):
        costs = np.array([cost(intercept, slope) for intercept in intercepts])
        ax.plot(intercepts, costs, label=f"θ₁ = {slope}", **plots.style(index))
        ax.plot(intercepts[costs.argmin()], costs.min(), "o", color=plots.style(index)["color"])
    ax.set(xlabel="intercept θ₀", ylabel="cost J", ylim=(0, 50))
    ax.set_title("The cost along θ₀, with the lowest point of each curve")
    figure.legend(loc="outside right center", handlelength=3, frameon=False)
    plots.show(figure, "The cost along the intercept for three slopes: each is a parabola")


def convexity() -> None:
    t = np.linspace(-2, 2, 201)
    figure, axes = plots.panels(2, height=3.2)
    curves = {
        "Convex: every chord stays above the curve": t**2,
        "Not convex: a walk downhill can end in the wrong dip": t**4 - 3.5 * t**2 + t + 6,
    }
    for ax, (title, heights) in zip(axes, curves.items()):
        ax.plot(t, heights, label="cost", **plots.style(0))
        ax.plot(t[[40, 175]], heights[[40, 175]], marker="o", label="a chord", **plots.style(1))
        ax.set(xlabel="parameter", ylabel="cost", title=title, xticks=[], yticks=[])
        ax.legend(loc="upper center")
    plots.show(figure, "A convex curve with one dip, beside a curve with two dips")


def tangents(h: Function, J: Function, gradient: Function, x: Array, y: Array) -> None:
    cost, slopes = _cost(h, J, x, y), np.linspace(-0.5, 2.2, 80)
    figure, ax = plots.panel()
    ax.plot(slopes, [cost(0.0, slope) for slope in slopes], color=plots.GREY, label="cost")
    for index, slope in enumerate([0.0, 1.0, 1.8]):
        height, tilt = cost(0.0, slope), vector(call(gradient, h, np.array([0, slope]), x, y))[1]
        reach = np.array([-0.3, 0, 0.3])
        look = {"marker": "o", "markevery": [1], **plots.style(index)}
        ax.plot(slope + reach, height + tilt * reach, label=f"∂J/∂θ₁ = {tilt:.1f}", **look)
    ax.set(xlabel="slope θ₁ (with θ₀ = 0)", ylabel="cost J")
    ax.set_title("Your gradient gives the tilt of the cost")
    ax.legend(loc="upper center", handlelength=3.5)
    plots.show(figure, "The cost along the slope, with three tangents from the gradient")


def landscape(h: Function, J: Function, x: Array, y: Array, logs: Mapping[str, Any]) -> None:
    labels = ("intercept θ₀", "slope θ₁", "cost J")
    paths = {label: plots.read_log(log)[1] for label, log in logs.items()}
    plots.Landscape(_cost(h, J, x, y), (-10, 8), (-0.5, 2.6), labels).show(paths)


def fit(h: Function, theta: Any, x: Array, y: Array) -> None:
    figure, ax = plots.panel()
    plots.city_axes(ax, x, y)
    _line(ax, h, theta, x)
    ax.set_title("The line that your descent found")
    ax.legend()
    plots.show(figure, "The fitted line through the cities")


def memorize(x: Array, y: Array) -> Function:
    """A model that answers with the profit of the most similar city it has seen."""
    return lambda new: y[np.abs(np.subtract.outer(new, x)).argmin(axis=-1)]


def line_against_memory(
    h: Function, theta: Any, x: Array, y: Array, x_test: Array, y_test: Array
) -> None:
    figure, ax = plots.panel()
    plots.city_axes(ax, x, y, "training cities")
    grid = np.linspace(x.min(), x.max(), 3000)
    ax.plot(grid, memorize(x, y)(grid), color=plots.GREY, lw=0.8, label="memorizer", zorder=0.9)
    ax.scatter(x_test, y_test, marker="^", color=plots.ORANGE, ec=plots.INK, label="test cities")
    _line(ax, h, theta, x)
    ax.set_title("The memorizer follows every accident in the training set")
    ax.legend(loc="lower right")
    plots.show(figure, "The fitted line and a jagged memorizing model, with the test cities")
