"""The demo's second lab, and its students' answers."""

from itertools import cycle
from pathlib import Path
from typing import Any

from gradelab.authoring.course import Course, LabFolder
from gradelab.authoring.source import LabSource
from gradelab.files import read_text, write_tree
from gradelab.labcheck.quiet import quietly
from gradelab.publish.guide import drawn_figures
from gradelab.verify.sample import Sampler

LAB = "step-size"

_PROSE = [
    r"A step gives $\theta - 2\alpha\theta = (1 - 2\alpha)\theta$. It shrinks only while"
    "\n\n$$-1 < 1 - 2\\alpha < 1,$$\n\nso the limit is $\\alpha = 1$.",
    "At 1.",
    r"With $\alpha > 1$ we **overshoot**, and land further out than we started.",
    "",
    r"The limit is $\alpha = \frac{1}{2}$, where the sign of $\theta$ starts to flip.",
    "At 1.",
    "I tried some rates:\n\n| α | θ after 20 steps |\n|---|---|\n| 0.9 | 0.01 |\n| 1.1 | 38 |\n\n"
    "So it must be about 1.",
    "A large learning rate makes the cost unstable.",
    "",
    r"It is a geometric sequence with ratio $1 - 2\alpha$, and diverges past $\alpha = 1$.",
]
_LINES = "for rate in {}:\n    plt.plot([(1 - {} * rate) ** k for k in range(11)], label=rate)\n"
_LABELS = "plt.xlabel('step')\nplt.ylabel('theta')\nplt.legend()\n"
_PLOTS = [
    _LINES.format([0.1, 1.05], 2) + _LABELS,
    _LINES.format([0.1, 1.05], 2),
    _LINES.format([0.1, 1.05], 1) + _LABELS,
    _LINES.format([0.1], 2) + _LABELS,
    "",
    _LINES.format([0.1, 1.05], 2) + _LABELS,
]


def add_lab(course: Course) -> LabFolder:
    files = Path(__file__).parent.glob("*.py.txt")
    write_tree(course.solutions / LAB, {each.stem: read_text(each) for each in files})
    return course.lab(LAB)


def written_class(source: LabSource) -> list[dict[str, Any]]:
    sampler, figures = Sampler(source), {}
    for code in set(_PLOTS):
        with quietly():
            exec(code, dict(source.namespace))
            figures[code] = drawn_figures()
    steps = [*sampler.rights["step"], *(code for _, code in sampler.mistakes["step"])]
    notebooks = []
    for prose, plot, step in zip(_PROSE, cycle(_PLOTS), cycle(steps)):
        answers = {"step": step, "limit": prose, "paths": plot}
        notebook = sampler.notebook({name: each for name, each in answers.items() if each})
        for cell in (each for each in notebook["cells"] if each["source"] == plot):
            cell["outputs"] = figures[plot]
        notebooks.append(notebook)
    return notebooks
