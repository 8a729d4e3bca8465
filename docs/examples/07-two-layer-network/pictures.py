"""This lab's picture. Students get this file, so it takes their class as an argument."""

import numpy as np

import plots

COLOURS, MARKERS = (plots.BLUE, plots.ORANGE, plots.PURPLE), "os^"


def regions(network, X, labels, hidden):
    """The predicted species across the plane, in one panel per size of the hidden layer."""
    across, up = np.meshgrid(np.linspace(-2.4, 2.9, 250), np.linspace(-2.8, 3.4, 250))
    grid = np.column_stack([across.ravel(), up.ravel()])
    figure, axes = plots.panels(len(hidden), height=3.5)
    for ax, size in zip(axes, hidden):
        model = network(hidden=size, steps=4000).fit(X.copy(), labels.copy())
        plane = np.reshape(model.predict(grid), up.shape)
        for name, colour, marker in zip(np.unique(labels), COLOURS, MARKERS):
            ax.contourf(across, up, plane == name, [0.5, 1.5], colors=[colour], alpha=0.2)
            ax.scatter(*X[labels == name].T, s=16, color=colour, marker=marker, label=name)
        right = np.sum(np.ravel(model.predict(X.copy())) == labels)
        ax.set(xlabel="sepal length (scaled)", title=f"{size} hidden: {right} of {len(X)} right")
        ax.grid(False)
    axes[0].set_ylabel("sepal width (scaled)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    plots.show(figure, "The flowers by sepal size, over the region that each species is given")
