"""Gradient descent. Run by checks.py, with its names."""

from descent import MAX_COST_CALLS, add_descent_rule, add_hard_coded_arguments, long_way
from edges import add_negatives, add_tiny
from gradelab.authoring import edit, limited


def descent(rng, hypothesis=h, cost=J, alpha=(0.002, 0.003), start=None):
    """From far above the data, with an eps that is reached in about ten steps."""
    theta = rng.vector(2, 2, 4) if start is None else start
    arguments = theta, *rng.rows(x, y, count=rng.randint(11, 15)), rng.number(*alpha)
    eps = float(f"{cost(hypothesis, *arguments[:3]) / 40:.2g}")
    return hypothesis, limited(cost, MAX_COST_CALLS), *arguments, eps


def worst_error(h, theta, x, y):
    return np.max(np.abs(h(theta, x) - y))


def cliff(h, theta, x, y):
    return theta[1] if theta[1] > 1.5 else np.nan


def stairs(h, theta, x, y):
    return np.floor(4 * theta[1])


def long_descent(rng):
    """The gradient is the same everywhere, which makes each step cheap."""
    slope = rng.number(1, 2)
    theta, alpha, eps = long_way(rng, slope)
    flat, distance = (lambda theta, x: 0.0 * x), (lambda h, theta, x, y: abs(theta[0]))
    return flat, distance, theta, rng.vector(1), [-slope], alpha, eps


own_J = limited(J, MAX_COST_CALLS)
q = lab.question(gradient_descent, points=8, returns=("theta", "log"))
q.case("some cities", example=(h, own_J, [0, 0], [1, 2, 4], [2, 7, 5], 0.1, 0.1), draw=descent)
q.edge(
    "alpha too large",
    example=(h, own_J, *TINY, 1, 0.1),
    draw=lambda rng: descent(rng, alpha=(0.1, 0.3)),
)
q.edge("another hypothesis and cost", draw=lambda rng: descent(rng, curve, worst_error))
q.edge(
    "the cost becomes NaN",
    example=(h, limited(cliff, MAX_COST_CALLS), [1, 3], [1, 2, 4], [2, 3, 4], 0.05, 0.01),
    draw=lambda rng: (*descent(rng, cost=cliff, alpha=(0.004, 0.005), start=[0, 3])[:-1], 0.01),
    nonfinite=True,
)
q.edge(
    "a change of exactly eps, from whole numbers",
    example=(h, limited(stairs, MAX_COST_CALLS), np.array([1, 3]), [1, 2, 4], [2, 3, 4], 0.01, 1),
    draw=lambda rng: (
        *(h, limited(stairs, MAX_COST_CALLS), np.array([1, 3])),
        *(rng.vector(3, 2, 3), rng.vector(3, 2, 3), 0.01, 1),
    ),
)
add_negatives(q, gradient_descent, "theta", "x", "y")
add_tiny(q, gradient_descent, "theta", "y")
q.edge("over 1,000 steps", draw=long_descent, long=True)

add_descent_rule(q, cost="cost_fun(h, theta, x, y)", gradient="gradient(h, theta, x, y)")
add_hard_coded_arguments(q, cost="cost_fun(h, theta, x, y)")
q.mistake(
    "Ignores the cost passed in",
    "You call `J` by name. Call `cost_fun`, so that the descent can watch any cost.",
    edit("cost_fun(", "J("),
)


@q.right
def _(h, cost_fun, theta, x, y, alpha, eps, max_steps=100_000):
    theta = [float(each) for each in theta]
    log = [(cost_fun(h, theta, x, y), list(theta))]
    for _ in range(max_steps):
        residuals = [h(theta, xi) - yi for xi, yi in zip(x, y, strict=True)]
        theta[0] -= alpha * sum(residuals) / len(x)
        theta[1] -= alpha * sum(r * xi for r, xi in zip(residuals, x, strict=True)) / len(x)
        cost = cost_fun(h, theta, x, y)
        print(cost)
        if np.isnan(cost) or log[-1][0] - cost <= eps:
            break
        log.append((cost, list(theta)))
    return theta, log


@q.right
def _(h, cost_fun, theta, x, y, alpha, eps):
    log = [[cost_fun(h, theta, x, y), theta]]
    while True:
        moved = theta - alpha * np.ravel(gradient(h, theta, x, y))
        cost = cost_fun(h, moved, x, y)
        if not cost <= log[-1][0]:
            return theta, log
        theta = moved
        log.append([cost, theta])
        if log[-2][0] - cost <= eps:
            return theta, log
