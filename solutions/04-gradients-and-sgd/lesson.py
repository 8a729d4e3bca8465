# %% [markdown]
# # Lab 4: Gradients and stochastic gradient descent
#
# So far you were handed the gradient as a formula. Where does such a formula come from, and how can
# you tell that it is right? And what do you do when the data is so large that even one step over
# all of it takes too long?
#
# This lab builds the gradient from the ground up, and ends with the method that trains nearly every
# neural network.
#
# **By the end you can**
#
# - measure the slope of any function, without calculus;
# - derive a gradient by the chain rule, and check it against a measurement;
# - compare three losses, and say which one resists outliers;
# - fit a line one example at a time.
#
# **Time:** about 100 minutes. **You need:** lab 1. The calculus is explained here.

# %%
# %load_ext gradelab.authoring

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

# %% [markdown]
# ## 1. The derivative
#
# The **derivative** $f'(x)$ is the slope of $f$ at $x$: how much the output moves per unit that the
# input moves, for a very small move. You can measure it just as it is defined. Take a small step
# $s$, and divide the rise by the run. This is a **finite difference**, and it comes in two kinds:
#
# $$\text{forward:}\quad \frac{f(x + s) - f(x)}{s}
# \qquad\qquad
# \text{central:}\quad \frac{f(x + s) - f(x - s)}{2s}$$
#
# **Example.** For $f(x) = 3x^2$ at $x = 1$, with $s = 0.1$:
#
# - forward: $(3.63 - 3) / 0.1 = 6.3$
# - central: $(3.63 - 2.43) / 0.2 = 6$
#
# The true slope is 6. The central difference is usually closer, since its errors on the two sides
# mostly cancel.
#
# ### Your turn: `derivative`
#
# Either kind earns full marks.


# %%
def derivative(f, x, step=1e-6):
    """The slope of f at x by a finite difference, forward or central.

    f:    any function from one number to one number
    x:    one number; it may be an integer, negative or 0
    step: how far from x to look; use the value passed in, which may be large

    Returns one number.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    return (f(x + step) - f(x - step)) / (2 * step)
    ### END SOLUTION


# %% [markdown]
# The line through a point with the slope at that point is the **tangent**. Slide it along the
# curve. Where is the slope negative, and where is it zero?


# %%
def parabola(t):
    return 3 * t**2


pictures.tangent_slider(derivative, parabola)

# %% [markdown]
# Why not make the step as small as possible? A computer keeps only about 16 digits. When two nearly
# equal numbers are subtracted, most of those digits cancel, and what remains is largely rounding
# error. Too large a step is inexact, and so is too small a one.

# %%
pictures.step_sizes(derivative)

# %% [markdown]
# ### Exact derivatives
#
# Calculus gives the slope as a formula. A few rules are enough for this course:
#
# | Function | Derivative | In words |
# |---|---|---|
# | $c$ | $0$ | a constant has no slope |
# | $bx$ | $b$ | a line has the same slope everywhere |
# | $ax^2$ | $2ax$ | a square gets steeper as you go |
# | $f(x) + g(x)$ | $f'(x) + g'(x)$ | slopes add up |
# | $f(g(x))$ | $f'(g(x)) \cdot g'(x)$ | the **chain rule** |
#
# By the first four, the derivative of $ax^2 + bx + c$ is $2ax + b$. It is easy to slip and write
# $2ax + bx$.
#
# The chain rule is for one function inside another. Think of gears: if $g$ moves 3 times as fast as
# $x$, and $f$ moves 14 times as fast as $g$, then $f$ moves 42 times as fast as $x$. That is the
# case for $(3x + 1)^2$ at $x = 2$. The inside is 7, with a slope of 3, and the square of 7 has a
# slope of $2 \cdot 7 = 14$.
#
# You need not take any of this on trust, since you can now measure it.

# %%
measured = plots.number(derivative(lambda t: 3 * t**2 + 5 * t + 7, 2.0))
print(f"3x² + 5x + 7 at x = 2: measured {measured:.3f}")
print(f"    2ax + b  gives {2 * 3 * 2 + 5}")
print(f"    2ax + bx gives {2 * 3 * 2 + 5 * 2}")

measured = plots.number(derivative(lambda t: (3 * t + 1) ** 2, 2.0))
print(f"(3x + 1)² at x = 2: measured {measured:.3f}")
print(f"    the chain rule gives {2 * 7 * 3}")

# %% [markdown]
# ## 2. The gradient
#
# A function of several numbers has one slope for each. To find the **partial derivative**
# $\partial f / \partial u$, move $u$ alone and hold the others still. The **gradient** $\nabla f$
# lists them all.
#
# **Example.** Take $f(u, v) = u^2 + 3v^2$ at $(1, 2)$, with central differences and $s = 0.1$:
#
# - along $u$: $\big(f(1.1,\ 2) - f(0.9,\ 2)\big) / 0.2 = (13.21 - 12.81) / 0.2 = 2$
# - along $v$: $\big(f(1,\ 2.1) - f(1,\ 1.9)\big) / 0.2 = (14.23 - 11.83) / 0.2 = 12$
#
# So $\nabla f = (2, 12)$.
#
# ### Your turn: `numerical_gradient`
#
# Measure every slope from the original point, so do not let one nudge carry over into the next.
# Beware of integer arrays too: store 1.000001 in one, and it becomes 1 again. `a.astype(float)`
# makes a fresh copy of `a` that can hold fractions.


# %%
def numerical_gradient(f, point, step=1e-6):
    """All partial derivatives of f at `point` by finite differences, forward or central.

    f:     any function from one flat array to one number, called as f(point)
    point: flat array of any length from 1 up; it may hold integers
    step:  how far to move one coordinate at a time; use the value passed in, which may be large

    Returns a flat array with one slope per coordinate.
    Coordinates may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    nudges = step * np.eye(len(point))
    return np.array([(f(point + nudge) - f(point - nudge)) / (2 * step) for nudge in nudges])
    ### END SOLUTION


# %%
def bowl(position):
    return position[0] ** 2 + 3 * position[1] ** 2


pictures.gradient_arrows(numerical_gradient, bowl)

# %% [markdown]
# Each arrow points the steepest way up, and is longer where the bowl is steeper. Most do not point
# exactly away from the bottom: the gradient knows only the ground right under it.
#
# ## 3. Descent in one dimension
#
# To go down, move against the slope. With a single number, each step is easy to follow:
#
# $$x \leftarrow x - \mathrm{lr} \cdot f'(x)$$
#
# Here lr is the learning rate, which earlier labs called $\alpha$. Both names are common.
#
# **Example.** For $f(x) = 3x^2$ the derivative is $6x$. Start at 3, with a rate of 0.3:
#
# | Step | $x$ | $f'(x)$ | next $x$ |
# |---|---|---|---|
# | 1 | 3 | 18 | $3 - 5.4 = -2.4$ |
# | 2 | −2.4 | −14.4 | $-2.4 + 4.32 = 1.92$ |
#
# Two steps give three positions: $(3, -2.4, 1.92)$.
#
# ### Your turn: `descend`


# %%
def descend(df, x, lr, steps):
    """The positions visited by repeating x ← x − lr·f′(x).

    df:    the derivative f′, called as df(x); it may be any function
    x:     one number, where to start; it may be an integer
    lr:    the learning rate
    steps: how many steps to take, 0 or more; never stop early, even if x runs away

    Returns a list of steps + 1 positions, the start first.
    x may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    positions = [x]
    for _ in range(steps):
        x = x - lr * df(x)
        positions.append(x)
    return positions
    ### END SOLUTION


# %%
def parabola_slope(t):
    return 6 * t


pictures.descents(parabola, {0.3: descend(parabola_slope, 3.0, 0.3, 15)})

# %% [markdown]
# Every step overshoots, but lands lower than it began. You can see why: on this curve, a step
# multiplies $x$ by $1 - 6 \cdot \mathrm{lr}$, which is $-0.8$ here. Work out that factor for the
# three rates below, and compare it with their pictures.

# %%
runs = {rate: descend(parabola_slope, 3.0, rate, 6) for rate in [0.03, 1 / 6, 0.35]}
pictures.descents(parabola, runs)

# %% [markdown]
# The factors are 0.82 (a slow slide), 0 (there in one step) and −1.1 (ever further away). The
# steeper the curve, the smaller the rate must be.
#
# ## 4. Three losses for a line
#
# Now to data. These points were made by adding random noise to the line $y = 0.5x - 5$, so for once
# we know the answer that learning should come close to.

# %%
pictures.points(x, y)

# %% [markdown]
# Our model is a line with intercept $b_0$ and slope $b_1$, which lab 1 called $\theta_0$ and
# $\theta_1$. Its residual on example $i$ is
#
# $$r_i = b_0 + b_1 x_i - y_i$$
#
# A **loss**, another word for a cost, turns the residuals into one number. The first is the **sum
# of squared errors**:
#
# $$\mathrm{SSE} = \sum_{i=1}^{m} r_i^2$$
#
# **Example.** With $b_0 = 1$, $b_1 = 2$, $x = (1, 2, 3)$ and $y = (2, 6, 3)$, the residuals are
# $(1, -1, 4)$. The SSE is $1 + 1 + 16 = 18$.
#
# ### Your turn: `SSE`


# %%
def SSE(b_0, b_1, x, y):
    """The sum of squared errors Σr², where r = b₀ + b₁x − y.

    b_0, b_1: two numbers, the line's intercept and slope
    x, y:     flat arrays of m numbers each, for any m from 1 up; they may hold integers

    Returns one number.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    return np.sum((b_0 + b_1 * x - y) ** 2)
    ### END SOLUTION


# %% [markdown]
# The SSE grows with every example you add, even when the line is just as good. The **mean squared
# error** does not:
#
# $$\mathrm{MSE} = \frac{1}{m} \sum_{i=1}^{m} r_i^2$$
#
# In the example it is $18 / 3 = 6$. Unlike lab 1's $J$, it is not halved.
#
# ### Your turn: `MSE`


# %%
def MSE(b_0, b_1, x, y):
    """The mean squared error Σr² / m, where r = b₀ + b₁x − y.

    b_0, b_1: two numbers, the line's intercept and slope
    x, y:     flat arrays of m numbers each, for any m from 1 up; they may hold integers

    Returns one number.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    return SSE(b_0, b_1, x, y) / len(y)
    ### END SOLUTION


# %% [markdown]
# Squaring lets one large miss outweigh many small ones. The **mean absolute error** just drops the
# signs, so that a miss twice as large counts twice as much. It is in the same unit as $y$.
#
# $$\mathrm{MAE} = \frac{1}{m} \sum_{i=1}^{m} |r_i|$$
#
# In the example it is $(1 + 1 + 4) / 3 = 2$.
#
# ### Your turn: `MAE`


# %%
def MAE(b_0, b_1, x, y):
    """The mean absolute error Σ|r| / m, where r = b₀ + b₁x − y.

    b_0, b_1: two numbers, the line's intercept and slope
    x, y:     flat arrays of m numbers each, for any m from 1 up; they may hold integers

    Returns one number.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    return np.mean(np.abs(b_0 + b_1 * x - y))
    ### END SOLUTION


# %% [markdown]
# Score the true line three times: on the data, on two copies of the data, and with a typing error
# that adds 500 to a single point. Such a stray point is an **outlier**.

# %%
y_typo = y.copy()
y_typo[-1] += 500
versions = {
    "the data": (x, y),
    "two copies": (np.tile(x, 2), np.tile(y, 2)),
    "one outlier": (x, y_typo),
}

print(f"{'':12}{'SSE':>10}{'MSE':>10}{'MAE':>10}")
for name, version in versions.items():
    scores = [plots.number(plots.call(loss, -5.0, 0.5, *version)) for loss in (SSE, MSE, MAE)]
    print(f"{name:12}" + "".join(f"{score:10.1f}" for score in scores))

pictures.outlier(MSE, MAE, x, y)

# %% [markdown]
# One bad point drags the MSE's best slope well away from 0.5, while the MAE's barely moves. Still,
# the MSE is the usual choice. It is smooth, and its slope fades near the bottom, so a descent slows
# down and settles by itself.
#
# ## 5. The gradient of the MSE
#
# The squared error of one example is one function inside another: the parameters make $r$, and $r$
# is squared. That calls for the chain rule.
#
# - The outside, $r^2$, has the slope $2r$.
# - The inside, $r = b_0 + b_1 x - y$, has the slope 1 along $b_0$, and the slope $x$ along $b_1$.
#
# Multiply them:
#
# $$\frac{\partial r^2}{\partial b_0} = 2r \qquad\qquad \frac{\partial r^2}{\partial b_1} = 2rx$$
#
# Slopes add up, so the slope of a mean is the mean of the slopes:
#
# $$\frac{\partial\, \mathrm{MSE}}{\partial b_0} = \frac{2}{m} \sum_{i=1}^{m} r_i
# \qquad\qquad
# \frac{\partial\, \mathrm{MSE}}{\partial b_1} = \frac{2}{m} \sum_{i=1}^{m} r_i \, x_i$$
#
# **Example.** With $r = (1, -1, 4)$ and $x = (1, 2, 3)$, the sums are 4 and 11. The gradient is
# $(8/3,\ 22/3) \approx (2.67, 7.33)$. That is twice lab 1's, since no half cancels the 2.
#
# ### Your turn: `MSE_gradient`


# %%
def MSE_gradient(b_0, b_1, x, y):
    """The exact gradient of the MSE, (2Σr / m, 2Σrx / m), where r = b₀ + b₁x − y.

    b_0, b_1: two numbers, the line's intercept and slope
    x, y:     flat arrays of m numbers each, for any m from 1 up; they may hold integers

    Returns two numbers: the slope of the MSE along b₀, then along b₁.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    residuals = b_0 + b_1 * x - y
    return 2 * np.mean(residuals), 2 * np.mean(residuals * x)
    ### END SOLUTION


# %% [markdown]
# A wrong gradient is a nasty bug, because the descent often still goes roughly downhill. So compare
# every gradient that you derive with a measured one. This is a **gradient check**.

# %%
by_formula = plots.vector(plots.call(MSE_gradient, 2.0, -0.3, x, y))
by_measuring = plots.vector(
    numerical_gradient(lambda b: plots.number(plots.call(MSE, *b, x, y)), np.array([2.0, -0.3]))
)
pd.DataFrame({"by formula": by_formula, "measured": by_measuring}, index=["b₀", "b₁"]).round(3)

# %% [markdown]
# Why keep the formula, if measuring works? Measuring computes the whole loss once or twice *per
# parameter*. With a million parameters that is fine for a spot check, and hopeless for training.
#
# Now your `descend` and your gradient fit the line together. The values of $x$ reach 50, so the
# loss is far steeper along $b_1$ than along $b_0$. Lab 3 cured that by scaling. Here we try another
# cure: a separate learning rate for each parameter.

# %%
start = (15.0, -0.9)
paths = {
    "one rate": pictures.batch_descent(descend, MSE_gradient, start, (3e-4, 3e-4), 40, x, y),
    "two rates": pictures.batch_descent(descend, MSE_gradient, start, (0.1, 3e-4), 40, x, y),
}
for name, path in paths.items():
    print(f"{name:9} after 40 steps: b₀ = {path[-1, 0]:5.2f}, b₁ = {path[-1, 1]:.2f}")
pictures.landscape(MSE, paths, x, y)

# %% [markdown]
# With one rate, small enough for $b_1$, the intercept hardly moves. With two, the descent ends near
# the true $(-5, 0.5)$. It does not hit it exactly, because the noise shifts the best line a little.
#
# ## 6. Stochastic gradient descent
#
# Each of those steps read all $m$ examples, which is called **batch** gradient descent. With a
# billion examples you would wait a long time for the first step.
#
# But the gradient is an average, and an average can be estimated from a sample, even a sample of
# one. **Stochastic gradient descent** (SGD; "stochastic" means random) picks one example $i$ and
# steps down the slope of that example's $r_i^2$ alone:
#
# $$b_0 \leftarrow b_0 - \alpha_0 \cdot 2 r_i
# \qquad\qquad
# b_1 \leftarrow b_1 - \alpha_1 \cdot 2 r_i \, x_i$$
#
# Nothing is divided by $m$, since only one example takes part. Any one step may go the wrong way,
# but on average they go downhill.
#
# Both updates use the *same* $r_i$. If you update $b_0$ and then work out the residual afresh for
# $b_1$, the second slope comes from a different point, and the step no longer follows the gradient.
#
# **Example.** Start at $b_0 = 1$ and $b_1 = 2$, with $\alpha_0 = 0.1$ and $\alpha_1 = 0.01$. The
# example $x = 3$, $y = 3$ has $r = 4$. So $b_0$ becomes $1 - 0.1 \cdot 8 = 0.2$, and $b_1$ becomes
# $2 - 0.01 \cdot 24 = 1.76$. The next example starts from there.
#
# ### Your turn: `sgd`
#
# The caller does the random picking, and hands you the result as `order`. That keeps your function
# repeatable. For the order `[2, 0, 2]` it takes three steps: on example 2, on 0, and on 2 again.


# %%
def sgd(b_0, b_1, x, y, alpha_0, alpha_1, order):
    """Stochastic gradient descent: for each index in `order`, one step on that example's r².

    b_0, b_1:         two numbers, the intercept and slope to start from; they may be integers
    x, y:             flat arrays of m numbers each, for any m from 1 up; they may hold integers
    alpha_0, alpha_1: the learning rate for b₀ and the one for b₁
    order:            flat array of indices into x and y, to visit in this order; it may repeat
                      indices, leave some out, or be empty

    Within a step, both parameters move by the same residual, taken before either has changed.

    Returns (b_0, b_1) after the last step.
    b_0, b_1, x and y may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    for i in order:
        residual = b_0 + b_1 * x[i] - y[i]
        b_0 = b_0 - alpha_0 * 2 * residual
        b_1 = b_1 - alpha_1 * 2 * residual * x[i]
    return b_0, b_1
    ### END SOLUTION


# %% [markdown]
# One pass through all the examples is an **epoch**. We run two, each in a fresh random order. Press
# play, or drag the slider. The grey lines are early steps. (Where widgets do not run, you see the
# last frame.)

# %%
shuffler = np.random.default_rng(0)
two_epochs = np.concatenate([shuffler.permutation(m), shuffler.permutation(m)])
sgd_rates = (0.015, 5e-5)

pictures.sgd_film(sgd, MSE, start, sgd_rates, two_epochs, x, y)

# %% [markdown]
# The path staggers, and never quite comes to rest, because each example pulls the line its own way.
# But look at what it achieves for the same amount of reading:

# %%
after_sgd = plots.vector(plots.call(sgd, *start, x, y, *sgd_rates, two_epochs))
results = {
    "batch, 2 steps": (2 * m, paths["two rates"][2]),
    f"SGD, {2 * m} steps": (2 * m, after_sgd),
    "batch, 40 steps": (40 * m, paths["two rates"][40]),
}
for name, (read, line) in results.items():
    print(f"{name:16}{read:>6,} examples read, MSE = {plots.number(MSE(*line, x, y)):6.1f}")

# %% [markdown]
# **Try it.** Make both of `sgd_rates` five times larger, then five times smaller. What happens to
# the speed, and to the jitter at the end?
#
# In practice people take the middle way. Each step averages a **mini-batch** of a few dozen
# examples, and the learning rate shrinks as training goes on.
#
# ## What to remember
#
# - A finite difference measures any slope. Use it to check the gradients that you derive.
# - The chain rule multiplies the slopes of nested functions.
# - The MSE is smooth but sensitive to outliers. The MAE resists them.
# - SGD trades a few exact steps for many cheap, noisy ones.
#
# In lab 5, the same ideas train an artificial neuron to tell two flowers apart.
