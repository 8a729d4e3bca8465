"""This lab's picture. Students get this file, so it takes their functions as arguments."""

import numpy as np

import plots

COLOURS, MARKERS = (plots.BLUE, plots.ORANGE, plots.PURPLE), "os^"


def regions(train, softmax, features, targets, names, alpha, steps):
    """The most probable species across the plane, in one panel per number of steps."""
    across, up = np.meshgrid(np.linspace(-2, 2.2, 300), np.linspace(-2, 2.2, 300))
    grid = np.column_stack([across.ravel(), up.ravel()])
    truth = targets.argmax(axis=1)
    figure, axes = plots.panels(len(steps))
    for ax, count in zip(axes, steps):
        W, b = plots.call(train, features, targets, alpha, count)
        points = np.vstack([features, grid])
        chosen = plots.matrix(softmax(points @ plots.matrix(W) + plots.vector(b))).argmax(axis=1)
        flowers, plane = np.split(chosen, [len(features)])
        for index, (colour, marker) in enumerate(zip(COLOURS, MARKERS)):
            inside = (plane == index).reshape(up.shape)
            ax.contourf(across, up, inside, [0.5, 1.5], colors=[colour], alpha=0.2)
            own = features[truth == index]
            ax.scatter(*own.T, s=22, color=colour, marker=marker, label=names[index], zorder=2)
        ax.set(
            xlabel="petal length (standard deviations from the mean)",
            ylabel="petal width (standard deviations)",
            title=f"After {count} steps: {np.sum(flowers == truth)} of {len(truth)} right",
        )
        ax.grid(False)
    axes[0].legend(loc="upper left")
    plots.show(figure, "The flowers by petal size, over the region that each species is given")
