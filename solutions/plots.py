"""The look of the labs' pictures, and the pictures that several labs share.

Nothing here needs changing, and nothing here is graded. What draws and shows a picture is imported
only when one is made, so that importing this file costs next to nothing.
"""

from __future__ import annotations

import base64
import html
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import matplotlib as mpl
import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Array = NDArray[np.float64]
Function = Callable[..., Any]
Span = tuple[float, float]

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, RED, GREEN, ORANGE, PURPLE = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7"
INK, GREY = "#222222", "#8A8A8A"
_STYLES = [(RED, "-"), (BLUE, "--"), (GREEN, "-."), (PURPLE, ":"), (INK, (0, (6, 2, 1, 2, 1, 2)))]

POPULATION, PROFIT = "population (10,000s of people)", "profit (10,000s of dollars)"
_WIDGET = "application/vnd.jupyter.widget-view+json"


def use_style() -> None:
    """Set the look of every picture. Backgrounds are opaque, so they read in a dark theme too."""
    mpl.rcParams.update(
        {
            "figure.facecolor": "white",
            "axes.facecolor": "white",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.grid": True,
            "axes.axisbelow": True,
            "axes.titlesize": 11,
            "grid.color": "#E8E8E8",
            "legend.fontsize": 9,
            "legend.framealpha": 0.95,
            "lines.linewidth": 2,
        }
    )


def style(index: int) -> dict[str, Any]:
    """A colour and a dash pattern for one line of several."""
    colour, dashes = _STYLES[index % len(_STYLES)]
    return {"color": colour, "linestyle": dashes}


# A right answer can come as a list, a generator, a column or a Series. These give it one form.


def number(value: Any) -> float:
    return float(vector(value).item())


def vector(values: Any) -> Array:
    if isinstance(values, Iterator):
        values = list(values)
    if isinstance(values, (list, tuple)) and values:
        return np.concatenate([vector(value) for value in values])
    return np.array(values, dtype=float).ravel()


def matrix(values: Any) -> Array:
    return np.array(values, dtype=float, ndmin=2)


def read_log(log: Iterable[Any]) -> tuple[Array, Array]:
    """Split a descent's log into its costs and its thetas, one theta per row."""
    costs, thetas = zip(*log)
    return vector(costs), vector(thetas).reshape(len(costs), -1)


def call(function: Function, *arguments: Any) -> Any:
    """Call a function on copies of its arrays, in case it changes them in place."""
    return function(*(a.copy() if isinstance(a, np.ndarray) else a for a in arguments))


def canvas(width: float = 6.8, height: float = 4.0) -> Figure:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def panels(count: int, width: float = 9.6, height: float = 3.9) -> tuple[Figure, list[Axes]]:
    figure = canvas(width, height)
    return figure, [figure.add_subplot(1, count, i + 1) for i in range(count)]


def panel() -> tuple[Figure, Axes]:
    figure = canvas()
    return figure, figure.add_subplot()


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=100, facecolor="white")
    return buffer.getvalue()


def _publish(png: bytes, description: str, extra: Mapping[str, Any]) -> None:
    from IPython import display

    bundle = {**extra, "image/png": base64.b64encode(png).decode(), "text/plain": description}
    display.publish_display_data(bundle, {"image/png": {"alt": description}})


def show(figure: Figure, description: str) -> None:
    """Display a figure. The description stands in for it where images cannot be seen."""
    _publish(_png(figure), description, {})


class Slider(NamedTuple):
    label: str
    low: float
    high: float
    step: float
    value: float


def explore(
    draw: Callable[..., Figure], sliders: Sequence[Slider], description: str, play: bool = False
) -> None:
    """Display `draw(*values)` under sliders, or as a still picture where widgets do not run.

    With `play`, a button runs through the first slider, whose values must be whole numbers. The
    slider then starts at its low end, and its `value` serves for the still picture only.
    """
    still = _png(draw(*(slider.value for slider in sliders)))
    try:
        import ipywidgets as widgets
    except ImportError:
        _publish(still, description, {})
        return

    image = widgets.Image(value=still, format="png", layout={"max_width": "100%"})
    kind = widgets.IntSlider if play else widgets.FloatSlider
    wide = {"width": "600px", "max_width": "95%"}  # so that the mouse can reach every step
    controls = [
        kind(description=s.label, min=s.low, max=s.high, step=s.step, value=s.value, layout=wide)
        for s in sliders
    ]

    def redraw(_change: object) -> None:
        image.value = _png(draw(*(control.value for control in controls)))

    for control in controls:
        control.observe(redraw, names="value")
    rows = list(controls)
    if play:
        s = sliders[0]
        button = widgets.Play(min=s.low, max=s.high, step=s.step, value=s.low, interval=300)
        widgets.link((button, "value"), (controls[0], "value"))
        rows[0] = widgets.HBox([button, controls[0]])
    _publish_widgets([*rows, widgets.Box([image])], still, description)


def _publish_widgets(rows: Sequence[Any], still: bytes, description: str) -> None:
    """Display widgets, and a still picture that they hide for as long as they are on screen.

    The picture is an output of its own: given one output with both, Jupyter picks the widgets even
    in a reopened notebook, where they no longer exist.
    """
    import ipywidgets as widgets
    from IPython import display

    box = widgets.VBox()
    name = f"still-{box.model_id}"
    hider = widgets.HTML(f"<style>.{name} {{display: none}}</style>", layout={"display": "none"})
    box.children = [*rows, hider]
    # Written out, because ipywidgets 7 (on Colab) and 8 share no method that gives it.
    view = {"model_id": box.model_id, "version_major": 2, "version_minor": 0}
    display.publish_display_data({_WIDGET: view, "text/plain": ""})

    # JupyterLab's "Error displaying widget", in the output just above the picture.
    error = f".jp-OutputArea-child:has(+ * .{name}):not(:has(.widget-vbox))"
    source = f"data:image/png;base64,{base64.b64encode(still).decode()}"
    page = (
        f'<div class="{name}"><style>{error} {{display: none}}</style>'
        f'<img src="{source}" alt="{html.escape(description)}" style="max-width: 100%">'
        "<p>This is a still picture. Where widgets work, running the cell adds sliders.</p></div>"
    )
    _publish(still, description, {"text/html": page})


def dots(ax: Axes, x: Array, y: Array, label: str | None = None, size: float = 22) -> None:
    ax.scatter(x, y, s=size, color=BLUE, alpha=0.7, linewidths=0, label=label)


def city_axes(ax: Axes, x: Array, y: Array, label: str | None = "cities") -> None:
    dots(ax, x, y, label)
    ax.set(xlabel=POPULATION, ylabel=PROFIT)


def cost_curves(logs: Mapping[float, Any], steps: int, unit: str = "") -> None:
    """The cost over the first steps of one descent per learning rate."""
    figure, ax = panel()
    for index, (alpha, log) in enumerate(logs.items()):
        costs, _ = read_log(log[: steps + 1])
        # A descent that rises at once may have logged its start and nothing else.
        rose = len(costs) == 1 or not costs[-1] <= costs[-2]
        label = f"α = {alpha:g}" + (": the cost rose, so it stopped" if rose else "")
        marker = "X" if rose and costs[-1] < 1.5 * costs[0] else ""
        ax.plot(costs, label=label, marker=marker, markersize=9, markevery=[-1], **style(index))
    ax.set(xlabel="step", ylabel=f"cost J{unit}", title="The cost, step by step")
    ax.set_ylim(0, 1.5 * costs[0])
    ax.locator_params(axis="x", integer=True)
    ax.legend(loc="upper right", handlelength=3.5)
    show(figure, "The cost at each step of gradient descent, one curve per learning rate")


class Landscape:
    """A cost of two parameters, measured on a grid once so that it can be drawn many times."""

    def __init__(
        self, cost: Function, across: Span, up: Span, labels: tuple[str, str, str]
    ) -> None:
        self.labels = labels
        self.across, self.up = np.meshgrid(np.linspace(*across, 61), np.linspace(*up, 61))
        pairs = zip(self.across.flat, self.up.flat)
        self.heights = np.array([number(cost(a, b)) for a, b in pairs]).reshape(self.up.shape)
        self._cost = cost

    def contours(self, ax: Axes, numbered: bool = True) -> None:
        low, high = self.heights.min(), self.heights.max()
        # Closer together near the bottom, where a bowl is flat.
        levels = low + (high - low) * np.linspace(0.04, 0.95, 10) ** 2
        lines = ax.contour(
            self.across, self.up, self.heights, levels, colors=[GREY], linewidths=0.8
        )
        if numbered:
            ax.clabel(lines, levels[1::2].tolist(), fmt="%.0f", fontsize=8, colors=[INK])
        ax.set(xlabel=self.labels[0], ylabel=self.labels[1])
        ax.grid(False)

    def show(self, paths: Mapping[str, Array]) -> None:
        """The surface beside its contour map, with a path of parameters per label on both."""
        figure = canvas(10, 4.5)
        grid = figure.add_gridspec(1, 2, wspace=0.14)
        solid: Any = figure.add_subplot(grid[0], projection="3d", computed_zorder=False)
        flat = figure.add_subplot(grid[1])
        solid.plot_surface(
            self.across, self.up, self.heights, cmap="Greys_r", alpha=0.35, rcount=30, ccount=30
        )
        solid.set(xlabel=self.labels[0], ylabel=self.labels[1], zlabel=self.labels[2])
        solid.view_init(elev=38, azim=-28)
        solid.zaxis.labelpad = 8
        solid.locator_params(nbins=4)
        self.contours(flat)
        for index, (label, path) in enumerate(paths.items()):
            # Every early step, then ever fewer: the late ones are too short to see.
            shown = path[np.unique(np.geomspace(1, len(path), 60).round().astype(int)) - 1]
            solid.plot(*shown.T, [number(self._cost(*p)) for p in shown], **style(index))
            flat.plot(*shown.T, marker=".", markersize=5, label=label, **style(index))
        for index, path in enumerate(paths.values()):
            ends: dict[str, Any] = {"color": INK, "linestyle": "", "markerfacecolor": "white"}
            flat.plot(*path[0], marker="o", label=None if index else "start", **ends)
            flat.plot(*path[-1], marker="*", markersize=13, label=None if index else "end", **ends)
        if paths:
            figure.legend(loc="outside lower right", ncols=4, handlelength=3, frameon=False)
        solid.set_title("As a surface")
        flat.set_title(f"From above: contours of equal {self.labels[2]}")
        show(figure, f"The {self.labels[2]} over two parameters, as a surface and as contours")
