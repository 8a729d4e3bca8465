from runpy import run_module

import mistakes
from edges import add_negatives, add_tiny, fractional
from gradelab.authoring import Lab, edit

lab = Lab()
LINE = "\n        "
TINY = 1.0, 2.0, [1, 2, 3], [4, 3, 12]  # b_0, b_1, x, y; the residuals are -1, 2, -5
RESIDUALS = "b_0 + b_1 * x - y"


def some_points(rng, count=None):
    """The line is far steeper than the data, so that residuals of both signs occur."""
    return rng.number(-8, 8), rng.number(1, 2) * rng.choice([-1, 1]), *rng.rows(x, y, count=count)


whole_numbers = fractional(
    lambda rng: (*rng.sample(range(1, 5), 2), rng.integers(7, 1, 9), rng.integers(7, 5, 40)),
    MSE,
    MAE,
    MSE_gradient,
)


# ---------------------------------------------------------------------------------------------
def valley(rng, start=None, lr=(0.04, 0.09), steps=None):
    a = rng.number(2, 3)
    return (
        lambda t: a * t + np.cos(t),
        rng.number(2, 5) if start is None else start,
        rng.number(*lr),
        rng.randint(4, 7) if steps is None else steps,
    )


def straight_to_the_bottom(rng):
    bottom = rng.number(-3, -1)
    return (lambda t: 2 * (t - bottom)), rng.number(4, 6), 0.5, 5


q = lab.question(descend, points=4)
q.case("a few steps", example=(lambda t: 2 * t - 2, 9.0, 0.25, 3), draw=valley)
q.edge("no steps", draw=lambda rng: valley(rng, steps=0))
q.edge("a whole number as the start", draw=lambda rng: valley(rng, start=rng.randint(3, 9)))
q.edge("x runs away", draw=lambda rng: valley(rng, lr=(8, 9), steps=7))
q.edge("x reaches the bottom early", draw=straight_to_the_bottom)
add_negatives(q, descend, "x")
add_tiny(q, descend, "x", "lr")
q.edge(
    "over 100 steps",
    draw=lambda rng: (lambda t: t, rng.number(), 0.01, rng.randint(105, 115)),
    long=True,
)

MOVE, RECORD = "x = x - lr * df(x)", "positions.append(x)"


def stop_if(condition):
    return f"if {condition}:{LINE}    break{LINE}"


mistakes.add_step_mistakes(q, "lr")
mistakes.add_hard_coded_rate(q, "lr", 0.3, 0.1, 0.01)
mistakes.add_early_return(q, descend)
q.mistake(
    "Step replaces x",
    "x becomes the step itself, and where it was is lost. `=-` is not `-=`: it assigns a "
    "negative number.",
    edit("x - lr", "-lr"),
)
q.mistake(
    "Hard-coded start",
    "You start where the lesson's example does. Start from the `x` that is passed in.",
    edit("    positions = [x]", "    x = 3\n    positions = [x]"),
)
q.mistake(
    "Ignores the derivative passed in",
    "You wrote in the slope of the lesson's parabola. Call `df`, so that any curve works.",
    edit("df(x)", "6 * x"),
)
q.mistake(
    "Differentiates twice",
    "`df` is the derivative already. Its value is the slope, so there is nothing to measure.",
    edit("df(x)", "derivative(df, x)"),
)
q.mistake(
    "Slope always taken at the start",
    "The slope changes as x moves, so it must be taken again in every step, at the current x.",
    edit("df(x)", "df(positions[0])"),
)
q.mistake(
    "Slope never reset",
    "Your step still holds the slopes of earlier steps. Only the current one counts.",
    edit("df(x)", "sum(map(df, positions))"),
)
q.mistake(
    "Every step leaves from the start",
    "You work out the next position, but x stays as it was. Each step begins where the last ended.",
    edit(MOVE, "moved = x - lr * df(x)", RECORD, "positions.append(moved)"),
)
q.mistake(
    "Start left out",
    "The list begins with the position from before the first step.",
    edit("[x]", "[]"),
)
q.mistake(
    "Start listed twice",
    "You record x before moving it, so the start appears twice and the last position is lost.",
    edit(f"{MOVE}{LINE}{RECORD}", f"{RECORD}{LINE}{MOVE}"),
)
q.mistake(
    "One step too few",
    "The last position is missing. Check how often your loop runs, and that its last move is "
    "recorded.",
    edit("range(steps)", "range(1, steps)"),
)
q.mistake(
    "One step too many",
    "The list is one longer than the number of steps because it holds the start, which is no step.",
    edit("range(steps)", "range(steps + 1)"),
)
q.mistake(
    "Only the last position kept",
    "The result is the whole path. Record the position in every pass of the loop, and return them "
    "all.",
    edit("return positions", "return x"),
    edit(f"        {RECORD}", f"    {RECORD}"),
)
q.mistake(
    "Stops early",
    "This descent has no stopping rule. It takes every step, whether x has settled or runs away.",
    edit(MOVE, stop_if("abs(df(x)) < 1e-6") + MOVE),
    edit(MOVE, stop_if("abs(x) > 1e6") + MOVE),
    edit(RECORD, stop_if("abs(x) > 1e6") + RECORD),
    edit(RECORD, stop_if("abs(df(x)) > abs(df(positions[-1]))") + RECORD),
    edit(MOVE, stop_if("len(positions) > 1 and abs(x - positions[-2]) < 1e-6") + MOVE),
)


def into_an_array(df, x, lr, steps):
    path = np.full(steps + 1, float(x))
    for i in range(steps):
        path[i + 1] = path[i] - lr * df(path[i])
    return path


q.mistake(
    "Positions cut to whole numbers",
    "An array filled with an integer holds integers, and drops the fractions stored in it.",
    edit("float(x)", "x", of=into_an_array),
    edit("return positions", "return np.array(positions, dtype=type(positions[0]))"),
)
q.general("returns-nothing", edit("    return positions", ""))
q.general("prints-instead-of-returning", edit("return positions", "print(positions)"))
q.right(into_an_array)


@q.right
def _(slope, start, rate, n):
    yield start
    while n > 0:
        start -= slope(start) * rate
        n -= 1
        yield start


# ---------------------------------------------------------------------------------------------
# The other questions. Unlike an import, this lets them see the names above and the lesson's.
run_module("checks_differences", globals())
run_module("checks_losses", globals())
run_module("checks_sgd", globals())
