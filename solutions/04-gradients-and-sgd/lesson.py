# %% [markdown]
# # Gradients and stochastic gradient descent

# %%
import numpy as np
import pandas as pd
import pictures

import plots

plots.use_style()

points = pd.read_csv("data/line.csv")
x = points["x"].to_numpy(dtype=float, copy=True)
y = points["y"].to_numpy(dtype=float, copy=True)
m = len(points)

print(f"{m} points")
points.head()


# %%
def derivative(f, x, step=1e-6):
    """The slope of f at x by a finite difference, forward or central.

    f:    any function from one number to one number
    x:    one number; it may be an integer, negative or 0
    step: how far from x to look; use the value passed in, which may be large

    Returns one number.
    """
    ### BEGIN SOLUTION
    return (f(x + step) - f(x - step)) / (2 * step)
    ### END SOLUTION


# %%
def numerical_gradient(f, point, step=1e-6):
    """All partial derivatives of f at `point` by finite differences, forward or central.

    f:     any function from one flat array to one number, called as f(point)
    point: flat array of any length from 1 up; it may hold integers
    step:  how far to move one coordinate at a time; use the value passed in, which may be large

    Returns a flat array with one slope per coordinate.
    """
    ### BEGIN SOLUTION
    nudges = step * np.eye(len(point))
    return np.array([(f(point + nudge) - f(point - nudge)) / (2 * step) for nudge in nudges])
    ### END SOLUTION


# %%
def descend(df, x, lr, steps):
    """The positions visited by repeating x ← x − lr·f′(x).

    df:    the derivative f′, called as df(x); it may be any function
    x:     one number, where to start; it may be an integer
    lr:    the learning rate
    steps: how many steps to take, 0 or more; never stop early, even if x runs away

    Returns a list of steps + 1 positions, the start first.
    """
    ### BEGIN SOLUTION
    positions = [x]
    for _ in range(steps):
        x = x - lr * df(x)
        positions.append(x)
    return positions
    ### END SOLUTION


# %%
def SSE(b_0, b_1, x, y):
    """The sum of squared errors Σr², where r = b₀ + b₁x − y.

    b_0, b_1: two numbers, the line's intercept and slope
    x, y:     flat arrays of m numbers each, for any m from 1 up; they may hold integers

    Returns one number.
    """
    ### BEGIN SOLUTION
    return np.sum((b_0 + b_1 * x - y) ** 2)
    ### END SOLUTION


# %%
def MSE(b_0, b_1, x, y):
    """The mean squared error Σr² / m, where r = b₀ + b₁x − y.

    b_0, b_1: two numbers, the line's intercept and slope
    x, y:     flat arrays of m numbers each, for any m from 1 up; they may hold integers

    Returns one number.
    """
    ### BEGIN SOLUTION
    return SSE(b_0, b_1, x, y) / len(y)
    ### END SOLUTION


# %%
def MAE(b_0, b_1, x, y):
    """The mean absolute error Σ|r| / m, where r = b₀ + b₁x − y.

    b_0, b_1: two numbers, the line's intercept and slope
    x, y:     flat arrays of m numbers each, for any m from 1 up; they may hold integers

    Returns one number.
    """
    ### BEGIN SOLUTION
    return np.mean(np.abs(b_0 + b_1 * x - y))
    ### END SOLUTION


# %%
def MSE_gradient(b_0, b_1, x, y):
    """The exact gradient of the MSE, (2Σr / m, 2Σrx / m), where r = b₀ + b₁x − y.

    b_0, b_1: two numbers, the line's intercept and slope
    x, y:     flat arrays of m numbers each, for any m from 1 up; they may hold integers

    Returns two numbers: the slope of the MSE along b₀, then along b₁.
    """
    ### BEGIN SOLUTION
    residuals = b_0 + b_1 * x - y
    return 2 * np.mean(residuals), 2 * np.mean(residuals * x)
    ### END SOLUTION


# %%
def sgd(b_0, b_1, x, y, alpha_0, alpha_1, order):
    """Stochastic gradient descent: for each index in `order`, one step on that example's r².

    b_0, b_1:         two numbers, the intercept and slope to start from
    x, y:             flat arrays of m numbers each, for any m from 1 up; they may hold integers
    alpha_0, alpha_1: the learning rate for b₀ and the one for b₁
    order:            indices into x and y, to visit in this order; it may repeat indices,
                      leave some out, or be empty

    Within a step, both parameters move by the same residual, taken before either has changed.

    Returns (b_0, b_1) after the last step.
    """
    ### BEGIN SOLUTION
    for i in order:
        residual = b_0 + b_1 * x[i] - y[i]
        b_0 = b_0 - alpha_0 * 2 * residual
        b_1 = b_1 - alpha_1 * 2 * residual * x[i]
    return b_0, b_1
    ### END SOLUTION
