"""Gradient descent. Run by checks.py, with its names."""

from descent import MAX_COST_CALLS, add_descent_rule, add_hard_coded_arguments, long_way
from gradelab.authoring import edit, limited


def descent(rng, alpha=(5e-5, 7e-5)):
    """From prices that are far too high, with an eps that is reached in about ten steps."""
    arguments = rng.vector(4, 20_000, 40_000), *rng.rows(X, y, count=rng.randint(11, 15))
    return own_J, dJMx, *arguments, rng.number(*alpha), float(f"{JMx(*arguments) / 100:.2g}")


def exactly_eps(rng):
    """Each step quarters the cost, so the second lowers it by 3/16 of the first."""
    arguments = far_from_the_bottom(rng)
    return a_bowl, bowl_slope, *arguments, 0.25, bowl(*arguments) * 3 / 16


def from_whole_numbers(rng):
    arguments = [each.astype(int) for each in far_from_the_bottom(rng)]
    return a_bowl, bowl_slope, *arguments, rng.number(0.2, 0.3), 100


def long_descent(rng):
    slope = rng.number(1, 2)
    theta, alpha, eps = long_way(rng, slope)
    return distance, steady_slope, theta[:1], [[1]], [slope], alpha, eps


a_bowl = limited(bowl, MAX_COST_CALLS)
a_hole = limited(bowl_with_a_hole, MAX_COST_CALLS)
q = lab.question(GDMx, points=8, returns=("theta", "log"))
q.case("some flats", example=(own_J, dJMx, [0, 3], TINY_X, TINY_Y, 0.05, 0.5), draw=descent)
q.edge(
    "alpha too large",
    example=(own_J, dJMx, *TINY, 1, 0.1),
    draw=lambda rng: descent(rng, alpha=(0.003, 0.009)),
)
q.edge(
    "another cost and gradient",
    example=(a_bowl, bowl_slope, *TINY_BOWL, 0.25, 5),
    draw=lambda rng: (a_bowl, bowl_slope, *far_from_the_bottom(rng), rng.number(0.2, 0.3), 10),
)
q.edge(
    "the cost becomes NaN",
    example=(a_hole, bowl_slope, *TINY_BOWL, 0.25, 0.01),
    draw=lambda rng: (a_hole, bowl_slope, *far_from_the_bottom(rng), rng.number(0.2, 0.3), 0.01),
    nonfinite=True,
)
q.edge(
    "a change of exactly eps",
    example=(a_bowl, bowl_slope, *TINY_BOWL, 0.25, 15),
    draw=exactly_eps,
)
q.edge("whole numbers", draw=from_whole_numbers)
q.edge("negative numbers", draw=lambda rng: (own_J, dJMx, *below_zero(rng), 0.1, 50))
q.edge(
    "tiny numbers",
    example=(own_J, dJMx, [1e-6, 3e-6], TINY_X, [0, 0, 1e-6], 0.1, 0.1),
    draw=lambda rng: (own_J, dJMx, *close_to_zero(rng), 0.1, 0.1),
)
q.edge("over 1,000 steps", draw=long_descent, long=True)

add_descent_rule(q, cost="fJ(theta, X, y)", gradient="fdJ(theta, X, y)")
add_hard_coded_arguments(q, cost="fJ(theta, X, y)")
STEP = "theta = theta - alpha * fdJ(theta, X, y)"
q.mistake(*IGNORES_THE_FUNCTIONS)
q.mistake(
    "Gradient averaged again",
    "`fdJ` returns the finished gradient. It has already divided by m, if its cost calls for that.",
    edit("alpha *", "alpha / len(y) *"),
)
q.mistake(
    *INTEGER_THETA,
    edit(STEP, "theta = theta.copy()\n        theta -= alpha * fdJ(theta, X, y)"),
    edit(STEP, "theta = (theta - alpha * fdJ(theta, X, y)).astype(theta.dtype)"),
)


@q.right
def _(cost_of, slope_of, start, X, y, alpha, eps, max_steps=100_000):
    theta = start.astype(float)
    log = [(cost_of(theta, X, y), list(theta))]
    for _ in range(max_steps):
        for j, slope in enumerate(slope_of(theta, X, y)):
            theta[j] -= alpha * slope
        cost = cost_of(theta, X, y)
        print(cost)
        if not np.isfinite(cost) or log[-1][0] - cost <= eps:
            break
        log.append((cost, list(theta)))
    return theta, log


@q.right
def _(fJ, fdJ, theta, X, y, alpha, eps):
    costs, path = [fJ(theta, X, y)], [theta]
    while len(costs) < 2 or abs(costs[-2] - costs[-1]) > eps:
        moved = path[-1] - alpha * fdJ(path[-1], X, y)
        if not fJ(moved, X, y) < costs[-1]:
            break
        costs.append(fJ(moved, X, y))
        path.append(moved)
    return np.matrix(path[-1]).T, list(zip(costs, path, strict=True))
