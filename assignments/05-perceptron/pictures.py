"""Pictures for the lab on the perceptron. Most are drawn with your own functions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

import plots
from plots import Array, Function, Slider, call, number, vector

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LENGTHS, WIDTHS = (4.0, 7.3), (1.8, 4.7)


def activations(functions: Mapping[str, Function]) -> None:
    z = np.linspace(-4, 4, 401)
    figure, axes = plots.panels(len(functions), width=10.5, height=2.7)
    for ax, (name, function) in zip(axes, functions.items()):
        ax.axhline(0, color=plots.GREY, linewidth=0.8)
        ax.axvline(0, color=plots.GREY, linewidth=0.8)
        heights = vector(call(function, z))
        jumps = np.abs(np.diff(heights, append=heights[-1])) > 0.5
        ax.plot(z, np.where(jumps, np.nan, heights), color=plots.BLUE, linewidth=2.5)
        ax.plot(0, number(function(0.0)), "o", color=plots.RED)
        ax.set(xlabel="z", title=name, ylim=(-2.1, 2.1), xticks=[-4, -2, 0, 2, 4])
    axes[0].set_ylabel("output")
    plots.show(figure, "Five activation functions, each with a dot at z = 0")


def tiny_networks(functions: Mapping[str, Function]) -> None:
    """The same three neurons, added up by a fourth, under each activation."""
    inputs = np.linspace(-3, 3, 301)
    neurons = [(2.0, 3.0, 1.0), (2.0, 0.0, -2.0), (2.0, -3.0, 1.5)]  # weight, bias, output weight
    figure, axes = plots.panels(len(functions), height=3.0)
    for ax, (name, function) in zip(axes, functions.items()):
        parts = [out * vector(function(np.polyval(line, inputs))) for *line, out in neurons]
        ax.plot(inputs, np.sum(parts, axis=0), color=plots.BLUE)
        ax.set(xlabel="input", title=f"Two layers with {name}")
    axes[0].set_ylabel("output of the network")
    plots.show(figure, "A small network is a straight line unless its activation bends")


def _flowers(ax: Axes, X: Array, y: Array) -> None:
    for label, name, colour, marker in [
        (1, "setosa (1)", plots.BLUE, "o"),
        (0, "versicolor (0)", plots.ORANGE, "^"),
    ]:
        lengths, widths = X[y == label].T
        ax.scatter(lengths, widths, c=colour, marker=marker, ec=plots.INK, lw=0.5, label=name)
    ax.set(xlabel="sepal length x₀ (cm)", ylabel="sepal width x₁ (cm)", xlim=LENGTHS, ylim=WIDTHS)


def flowers(X: Array, y: Array) -> None:
    figure, ax = plots.panel()
    _flowers(ax, X, y)
    ax.set_title("Two species, two measurements")
    ax.legend()
    plots.show(figure, "Setosa has short, wide sepals; versicolor has long, narrow ones")


def _beliefs(
    perceptron: Function, W: Any, b: Any, X: Array, y: Array, border: bool = False
) -> tuple[Figure, Axes]:
    """The flowers, on a background shaded by the neuron's output."""
    lengths, widths = np.meshgrid(np.linspace(*LENGTHS, 60), np.linspace(*WIDTHS, 60))
    grid = np.array([lengths.ravel(), widths.ravel()]).T
    outputs = vector(perceptron(grid, vector(W), number(b))).reshape(lengths.shape)
    figure = plots.canvas(7.2, 4.7)
    ax = figure.add_subplot()
    shade = ax.contourf(lengths, widths, outputs, np.linspace(0, 1, 11), cmap="RdBu", alpha=0.45)
    if border and outputs.min() < 0.5 < outputs.max():
        ax.contour(lengths, widths, outputs, [0.5], colors=[plots.INK], linestyles="--")
    figure.colorbar(shade, label="ŷ, the probability of setosa")
    _flowers(ax, X, y)
    ax.grid(False)
    return figure, ax


def neuron_sliders(perceptron: Function, X: Array, y: Array) -> None:
    def draw(w_0: float, w_1: float, b: float) -> Figure:
        figure, ax = _beliefs(perceptron, [w_0, w_1], b, X, y, border=True)
        ax.set_title(f"W = ({w_0:.1f}, {w_1:.1f}), b = {b:.1f}")
        figure.legend(loc="outside lower center", ncols=2, frameon=False)
        return figure

    sliders = [
        Slider("W₀", -6, 6, 0.1, -2),
        Slider("W₁", -6, 6, 0.1, 1),
        Slider("b", -9, 9, 0.1, 7),
    ]
    plots.explore(draw, sliders, "The flowers, shaded by the output of a neuron")


def penalties(cross_entropy: Function) -> None:
    guesses = np.linspace(0.005, 0.995, 199)
    figure, ax = plots.panel()
    for index, label in enumerate([1, 0]):
        costs = [number(cross_entropy(np.array([label]), np.array([g]))) for g in guesses]
        ax.plot(guesses, costs, label=f"the true label is {label}", **plots.style(index))
    ax.set(xlabel="prediction ŷ", ylabel="cross-entropy of one example")
    ax.set_title("Being sure and wrong is what costs most")
    ax.legend(loc="upper center", handlelength=3)
    plots.show(
        figure, "The loss of one example grows steeply as the prediction nears the wrong end"
    )


def measured_slopes(
    perceptron: Function, cross_entropy: Function, X: Array, y: Array, W: Array, b: float
) -> Array:
    """The slope of the loss along each weight and then the bias, by finite differences."""
    shifts = np.array([-1e-5, 0, 1e-5])

    def loss(which: int, shift: float) -> float:
        moved = vector([W, b])
        moved[which] += shift
        outputs = vector(call(perceptron, X, moved[:-1], moved[-1]))
        return number(call(cross_entropy, y, outputs))

    samples = [[loss(which, shift) for shift in shifts] for which in range(len(W) + 1)]
    return vector([np.gradient(row, shifts)[1] for row in samples])


def loss_curve(losses: Any) -> None:
    figure, ax = plots.panel()
    ax.plot(vector(losses), color=plots.BLUE)
    ax.set(xlabel="epoch", ylabel="cross-entropy, summed over the flowers", ylim=(0, None))
    ax.set_title("The loss during training")
    plots.show(figure, "The loss falls quickly at first, then ever more slowly")


def boundary(perceptron: Function, W: Any, b: Any, line: Any, X: Array, y: Array) -> None:
    slope, intercept = vector(line)
    figure, ax = _beliefs(perceptron, W, b, X, y)
    ax.axline((0, intercept), slope=slope, color=plots.INK, label="your boundary")
    ax.set_title("What your perceptron has learned")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    plots.show(figure, "The decision boundary runs between setosa and versicolor")
