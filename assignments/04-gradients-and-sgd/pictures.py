"""Pictures for the lab on gradients and SGD. Most are drawn with your own functions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

import plots
from plots import Array, Function, Slider, call, number, vector

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Pair = tuple[float, float]


def tangent_slider(derivative: Function, f: Function) -> None:
    grid = np.linspace(-3.5, 3.5, 100)

    def draw(at: float) -> Figure:
        slope = number(derivative(f, at))
        figure, ax = plots.panel()
        ax.plot(grid, f(grid), color=plots.BLUE, label="f")
        ax.axline((at, f(at)), slope=slope, color=plots.RED, linestyle="--", label="tangent")
        ax.plot(at, f(at), "o", color=plots.RED)
        shown = round(slope, 2) + 0.0  # never −0.00
        ax.set(xlabel="x", ylabel="f(x)", title=f"At x = {at:.1f} the slope is {shown:.2f}")
        ax.set(xlim=(grid[0], grid[-1]), ylim=(f(grid).min() - 6, f(grid).max()))
        ax.legend(loc="upper center")
        return figure

    plots.explore(draw, [Slider("x", -3, 3, 0.1, 1.5)], "A parabola and its tangent")


def step_sizes(derivative: Function) -> None:
    steps = np.geomspace(1e-15, 1, 61)
    errors = [abs(number(derivative(np.exp, 1.0, step)) - np.e) for step in steps]
    figure, ax = plots.panel()
    ax.loglog(steps, errors, marker=".", color=plots.BLUE, label="your derivative")
    ax.axvline(1e-6, color=plots.RED, linestyle="--", label="the default step")
    ax.set(xlabel="step (log scale)", ylabel="error of the slope (log scale)")
    ax.set_title("The slope of eˣ at 1: a smaller step is not always better")
    ax.legend(loc="lower left")
    plots.show(figure, "The error of a finite difference is least at a middling step")


def gradient_arrows(numerical_gradient: Function, f: Function) -> None:
    labels = ("first coordinate u", "second coordinate v", "f")
    figure, ax = plots.panel()
    plots.Landscape(lambda *p: f(np.array(p)), (-4, 4), (-2.4, 2.4), labels).contours(ax, False)
    spots = np.array([(u, v) for u in np.linspace(-3, 3, 7) for v in np.linspace(-1.5, 1.5, 5)])
    arrows = np.array([vector(call(numerical_gradient, f, spot)) for spot in spots])
    ax.quiver(*spots.T, *arrows.T, color=plots.RED, angles="xy", scale_units="xy", scale=14)
    ax.set(aspect="equal", title="The gradient points uphill, straight across the contours")
    plots.show(figure, "Gradient arrows on the contours of a bowl")


def descents(f: Function, runs: Mapping[float, Any]) -> None:
    """One panel per learning rate, with the positions that its descent visited."""
    figure, axes = plots.panels(len(runs), width=6.8 if len(runs) == 1 else 10, height=3.6)
    for ax, (rate, run) in zip(axes, runs.items()):
        visited = vector(run)
        grid = np.linspace(-1.1, 1.1, 100) * np.abs(visited).max()
        ax.plot(grid, f(grid), color=plots.BLUE)
        ax.plot(visited, f(visited), "o-", color=plots.RED, linewidth=1, markersize=4)
        ax.plot(visited[0], f(visited[0]), "o", color=plots.INK, mfc="white", label="start")
        ax.plot(visited[-1], f(visited[-1]), "*", color=plots.INK, markersize=11, label="end")
        ax.set(xlabel="x", ylabel="f(x)", title=f"lr = {rate:.3g}")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    plots.show(figure, "The steps of gradient descent on a parabola")


def points(x: Array, y: Array) -> None:
    figure, ax = plots.panel()
    plots.dots(ax, x, y, "points")
    ax.plot(x, np.polyval([0.5, -5], x), label="the line behind them", **plots.style(0))
    ax.set(xlabel="x", ylabel="y", title="A line, plus noise")
    ax.legend()
    plots.show(figure, "Points scattered around a rising line")


def outlier(MSE: Function, MAE: Function, x: Array, y: Array) -> None:
    spoiled = y.copy()
    spoiled[-1] += 500
    slopes = np.linspace(0.2, 1.1, 91)
    figure, axes = plots.panels(2)
    for ax, (name, loss) in zip(axes, {"MSE": MSE, "MAE": MAE}.items()):
        for index, (label, values) in enumerate({"clean": y, "one outlier": spoiled}.items()):
            losses = np.array([number(call(loss, -5.0, slope, x, values)) for slope in slopes])
            legend = f"{label}: best slope {slopes[losses.argmin()]:.2f}"
            ax.plot(slopes, losses - losses.min(), label=legend, **plots.style(index))
        ax.set(xlabel="slope b₁ (with b₀ = −5)", ylabel=f"{name} above its lowest", title=name)
        ax.legend(loc="upper center", handlelength=3)
    plots.show(figure, "One outlier moves the best slope under the MSE, but hardly under the MAE")


def _landscape(MSE: Function, x: Array, y: Array) -> plots.Landscape:
    labels = ("intercept b₀", "slope b₁", "MSE")
    return plots.Landscape(lambda *b: call(MSE, *b, x, y), (-25, 20), (-1.2, 1.8), labels)


def batch_descent(
    descend: Function, gradient: Function, start: Pair, rates: Pair, steps: int, x: Array, y: Array
) -> Array:
    """The path of both parameters, each moved by one step of `descend` at a time."""

    def move(value: float, slope: float, rate: float) -> float:
        return float(vector(descend(lambda _: slope, value, rate, 1))[-1])

    path = [list(start)]
    while len(path) <= steps:
        slopes = vector(call(gradient, *path[-1], x, y))
        path.append(list(map(move, path[-1], slopes, rates)))
    return np.array(path)


def landscape(MSE: Function, paths: Mapping[str, Array], x: Array, y: Array) -> None:
    _landscape(MSE, x, y).show(paths)


def sgd_film(
    sgd: Function, MSE: Function, start: Pair, rates: Pair, order: Sequence[int], x: Array, y: Array
) -> None:
    from matplotlib.figure import Figure

    states = [vector(start)]
    for index in order:
        states.append(vector(call(sgd, *states[-1], x, y, *rates, np.array([index]))))
    path, ground = np.array(states), _landscape(MSE, x, y)
    ends = np.array([x.min(), x.max()])

    def draw(step: int) -> Figure:
        # A fixed layout keeps the frames steady, and is quicker to draw.
        figure = Figure(figsize=(9.6, 3.9))
        left, right = figure.subplots(1, 2)
        figure.subplots_adjust(left=0.07, right=0.98, bottom=0.13, top=0.91)
        plots.dots(left, x, y)
        for earlier in path[: min(step, 40) : 4]:
            left.plot(ends, np.polyval(earlier[::-1], ends), color=plots.GREY, linewidth=0.6)
        left.plot(ends, np.polyval(path[step, ::-1], ends), color=plots.RED, label="the line now")
        if step:
            used = order[step - 1]
            ring: dict[str, Any] = {"color": plots.INK, "mfc": "none", "ms": 12, "mew": 2}
            left.plot(x[used], y[used], "o", label="the example just used", **ring)
        loss = number(call(MSE, *path[step], x, y))
        left.set(xlabel="x", ylabel="y", ylim=(-50, 65), title=f"Step {step}: MSE = {loss:.1f}")
        left.legend(loc="upper center")
        ground.contours(right, numbered=False)
        right.plot(*path[: step + 1].T, color=plots.RED, linewidth=1.2)
        right.plot(*path[0], "o", color=plots.INK, mfc="white")
        right.plot(*path[step], "*", color=plots.INK, mfc="white", markersize=13)
        right.set_title("The path over the contours of the MSE")
        return figure

    slider = Slider("step", 0, len(order), 2, len(order))
    plots.explore(draw, [slider], "Stochastic gradient descent fitting a line", play=True)
