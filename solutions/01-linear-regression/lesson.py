# %% [markdown]
# # Lab 1: Linear regression
#
# You run a chain of food trucks and are choosing the next city. For the cities you already serve,
# you know the population and the profit. What profit should you expect in a new one?
#
# In this lab you write a program that learns the answer from the data. It has three parts: a
# **model** that makes predictions, a **cost** that says how wrong they are, and a **method** that
# lowers the cost. Far larger systems, neural networks included, are built from the same three.
#
# **By the end you can**
#
# - describe a line by two parameters, and score it against data;
# - find the best line by gradient descent, and say why that works;
# - tell a learning rate that is too small from one that is too large;
# - make a forecast, and judge it on data that the model has never seen.
#
# **Time:** about 90 minutes. **You need:** Python functions, loops and lists. The NumPy and the
# calculus are explained on the way.

# %%
# %load_ext gradelab.authoring

# %%
import numpy as np
import pandas as pd
import pictures

import plots

plots.use_style()

cities = pd.read_csv("data/data01_train.csv", names=["population", "profit"])
x = cities["population"].to_numpy(copy=True)  # in 10,000s of people
y = cities["profit"].to_numpy(copy=True)  # in 10,000s of dollars
m = len(cities)

test_cities = pd.read_csv("data/data01_test.csv", names=["population", "profit"])
x_test = test_cities["population"].to_numpy(copy=True)
y_test = test_cities["profit"].to_numpy(copy=True)

print(f"{m} cities to learn from, {len(test_cities)} kept aside for testing")
cities.head()

# %% [markdown]
# ## 1. The data
#
# Each row is one **example**. The population is the **feature**, $x$: the thing we know. The profit
# is the **target**, $y$: the thing we want to predict. The number of examples is called $m$.
#
# Both columns count in 10,000s, so a population of 6.5 means 65,000 people, and a profit of −1.2
# means a loss of 12,000 dollars.

# %%
pictures.cities(x, y)

# %% [markdown]
# Larger cities tend to earn more, and the trend looks roughly straight. Predicting a number is
# called **regression**, and doing it with a straight line is **linear regression**.
#
# ### NumPy in one minute
#
# `x` and `y` are NumPy arrays. Arithmetic on an array applies to every entry, so you will seldom
# need a loop. With `a = np.array([1, 2, 3])` and `b = np.array([4, 0, 2])`:
#
# | You write | You get | What happened |
# |---|---|---|
# | `a + 10` | `[11, 12, 13]` | the number is added to every entry |
# | `a * b` | `[4, 0, 6]` | entries in the same place are multiplied |
# | `a ** 2` | `[1, 4, 9]` | a power is `**`; in Python, `^` means something else |
# | `a[0]` | `1` | counting starts at 0 |
# | `len(a)`, `a.sum()`, `a.mean()` | `3`, `6`, `2.0` | the count, the total, the average |
#
# ## 2. The model
#
# Our guess at the rule behind the data is called the **hypothesis**:
#
# $$h_\theta(x) = \theta_0 + \theta_1 x$$
#
# The two numbers $\theta = (\theta_0, \theta_1)$, read "theta", are its **parameters**. The
# **intercept** $\theta_0$ is the line's height at $x = 0$. The **slope** $\theta_1$ is how much it
# climbs when $x$ grows by 1. To learn is to choose these two numbers.
#
# **Example.** With $\theta = (1, 2)$, the prediction at $x = 3$ is $1 + 2 \cdot 3 = 7$. For the
# inputs $(1, 2, 3)$ the predictions are $(3, 5, 7)$.
#
# ### Your turn: `h`
#
# One expression can serve for a number and for an array. Here and in every question, work from the
# function's own arguments: it will be tried on other data than this notebook's.


# %%
def h(theta, x):
    """The hypothesis: the height of the line θ₀ + θ₁x at x.

    theta: flat array of two numbers, the intercept θ₀ and the slope θ₁
    x:     one number, or a flat array of any length

    Returns a number for a number, and an array with one prediction per entry for an array.
    Arrays may hold integers.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    return theta[0] + theta[1] * x
    ### END SOLUTION


# %% [markdown]
# Here are three guesses, drawn by your function. Change them and run the cell again.

# %%
guesses = [(8, 0), (0, 0.5), (-8, 1.8)]
pictures.lines(h, guesses, x, y)

# %% [markdown]
# ## 3. The cost
#
# To let a program choose among lines, we need one number that says how bad a line is. Start with
# its miss on example $i$, the **residual**:
#
# $$r_i = h_\theta(x_i) - y_i$$
#
# Adding up the residuals will not do, since misses above and below would cancel. So we square each
# one first, which also makes one large miss count for more than several small ones. The **cost** is
#
# $$J(\theta) = \frac{1}{2m} \sum_{i=1}^{m} r_i^2$$
#
# where $\sum$ means "add up over all examples". Dividing by $m$ keeps the cost from growing merely
# because there is more data. The extra 2 is a convenience: it cancels in section 5, and it does not
# change which line is best.
#
# **Example.** Take $\theta = (1, 2)$ and three examples.
#
# | $x$ | $y$ | prediction | $r$ | $r^2$ |
# |---|---|---|---|---|
# | 1 | 2 | 3 | 1 | 1 |
# | 2 | 6 | 5 | −1 | 1 |
# | 3 | 3 | 7 | 4 | 16 |
#
# The squares add up to 18, so $J = 18 / (2 \cdot 3) = 3$.
#
# ### Your turn: `J`
#
# In Python a function can be an argument like any other. `J` receives the hypothesis that way, so
# it can score any model, straight or not. Mind your brackets: Python works through `*` and `/` from
# left to right.


# %%
def J(h, theta, x, y):
    """The cost Σr² / (2m), where r is prediction minus y and m is the number of examples.

    h:     the hypothesis, called as h(theta, x); use the one passed in, which may be any function
    theta: flat array of the parameters for h
    x, y:  flat arrays of m inputs and m true values, for any m from 1 up

    Returns one number. Arrays may hold integers.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    residuals = h(theta, x) - y
    return np.sum(residuals**2) / (2 * len(y))
    ### END SOLUTION


# %% [markdown]
# Now be the learning algorithm yourself. Move the sliders and watch the cost in the title. How low
# can you get it? Note your best, to compare with the computer's later. (If you see a picture
# without sliders, widgets do not run in your viewer. Nothing else depends on them.)

# %%
pictures.line_sliders(h, J, x, y)

# %% [markdown]
# ## 4. The shape of the cost
#
# Change your point of view: the data is fixed, and the cost is a function of the *parameters*. Hold
# the slope still, move only the intercept, and $J$ traces a parabola.

# %%
pictures.cost_along_intercept(h, J, x, y)

# %% [markdown]
# Each slope has a different best intercept. That is why the sliders were awkward: the two
# parameters have to be tuned together.
#
# The good news is that $J$ is **convex**: a straight chord between any two points of its graph
# never passes below the graph. A convex cost has no false bottoms. Wherever you start, if you keep
# going downhill until the ground is flat, you are at the lowest point there is.

# %%
pictures.convexity()

# %% [markdown]
# ## 5. Which way is downhill?
#
# Imagine standing on the cost in thick fog. You cannot see the bottom, but you can feel the tilt of
# the ground. The **partial derivative** $\partial J / \partial \theta_0$ is that tilt along
# $\theta_0$: how fast $J$ changes when $\theta_0$ grows a little and $\theta_1$ stays put. The list
# of both tilts is the **gradient**, and it points straight uphill.
#
# To find it, follow a small change through the formula:
#
# 1. Raise $\theta_0$ by a tiny $d$, and each residual rises by $d$. Raise $\theta_1$ by $d$
#    instead, and residual $i$ rises by $d \, x_i$.
# 2. When a residual $r$ rises by a tiny amount, its square rises by $2r$ times that amount.
# 3. That 2 cancels the 2 in $J$'s denominator, which leaves
#
# $$\frac{\partial J}{\partial \theta_0} = \frac{1}{m} \sum_{i=1}^{m} r_i
# \qquad\qquad
# \frac{\partial J}{\partial \theta_1} = \frac{1}{m} \sum_{i=1}^{m} r_i \, x_i$$
#
# **Example.** In the table above, $r = (1, -1, 4)$ and $x = (1, 2, 3)$. The first tilt is
# $(1 - 1 + 4) / 3 \approx 1.33$, and the second is $(1 - 2 + 12) / 3 \approx 3.67$. Both are
# positive, so raising either parameter would raise the cost: this line should come down.
#
# ### Your turn: `gradient`


# %%
def gradient(h, theta, x, y):
    """The gradient of the cost, [Σr / m, Σrx / m], where r is prediction minus y.

    h:     the hypothesis, called as h(theta, x); use the one passed in, which may be any function
    theta: flat array of two numbers, θ₀ and θ₁
    x, y:  flat arrays of m inputs and m true values, for any m from 1 up

    Returns an array of two numbers: the slope of the cost along θ₀, then along θ₁.
    Arrays may hold integers, even when the result does not.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    residuals = h(theta, x) - y
    return np.array([np.mean(residuals), np.mean(residuals * x)])
    ### END SOLUTION


# %% [markdown]
# If your gradient is right, a line with that tilt just touches the cost curve. See how the sign
# tells which side of the bottom you are on, and how the size shrinks as you come near it.

# %%
pictures.tangents(h, J, gradient, x, y)

# %% [markdown]
# ## 6. Gradient descent
#
# The gradient points uphill, so take a small step the other way, and repeat:
#
# $$\theta_j \leftarrow \theta_j - \alpha \, \frac{\partial J}{\partial \theta_j}
# \qquad \text{for } j = 0 \text{ and } j = 1 \text{ at once}$$
#
# The arrow means "becomes". The **learning rate** $\alpha$, read "alpha", sets the size of the
# step. "At once" matters: measure both tilts at the same spot, then move. If you change $\theta_0$
# first and measure the second tilt afterwards, you are no longer following the gradient.
#
# **Example.** From $\theta = (1, 2)$ with $\alpha = 0.1$, the gradient above leads to
# $(1 - 0.133,\ 2 - 0.367) \approx (0.87, 1.63)$. The cost falls from 3 to about 1.90.
#
# **When to stop.** After each step, compare the new cost with the one just before.
#
# | The cost | Meaning | What to do |
# |---|---|---|
# | fell by more than `eps` | still making progress | go on |
# | fell by `eps` or less | the ground is nearly flat: the descent has **converged** | stop |
# | rose | the step jumped across the valley: $\alpha$ is too large | stop |
# | is NaN, "not a number" | the numbers overflowed | stop |
#
# ### Your turn: `gradient_descent`
#
# Two traps lie in wait.
#
# - Every `<` or `>` comparison with NaN is false. Check that your loop ends in that case too.
# - A list stores the array you give it, not a snapshot. If you then change that array in place,
#   with `-=` for instance, every entry of your log changes with it. Make a new array at each step.


# %%
def gradient_descent(h, cost_fun, theta, x, y, alpha, eps):
    """Step against your `gradient`, θ₀ and θ₁ at once, until the cost stops falling.

    h:        the hypothesis, called as h(theta, x)
    cost_fun: the cost, called as cost_fun(h, theta, x, y)
              Use the h and cost_fun passed in, which may be any functions.
    theta:    flat array of two numbers, where to start; it may hold integers
    x, y:     flat arrays of m inputs and m true values, for any m from 1 up
    alpha:    the learning rate
    eps:      the tolerance, 0 or more

    Stop after the first step that changes the cost by at most eps, or does not lower it
    (the cost rises, or becomes infinite or NaN). That can be the very first step.
    It can take thousands of steps. If you add a cap on them, make it 10,000 or more.

    Returns (theta, log): the final θ, and a list of [cost, theta] pairs, the start first and
    then one per step, each with the θ of that moment. You may log the stopping step or not.
    If it raised the cost, you may return the θ from before it or after it.
    theta, x and y may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    cost = cost_fun(h, theta, x, y)
    log = [[cost, theta]]
    while True:
        theta = theta - alpha * gradient(h, theta, x, y)
        previous, cost = cost, cost_fun(h, theta, x, y)
        log.append([cost, theta])
        if not previous - cost > eps:  # any comparison with NaN is false
            return theta, log
    ### END SOLUTION


# %% [markdown]
# Start from the flat line $\theta = (0, 0)$ and let it learn. Does it beat your best from the
# sliders? (`plots.vector` and `plots.number` only tidy a result into a flat array or a plain
# number.)

# %%
fitted, fit_log = gradient_descent(h, J, np.zeros(2), x, y, 0.01, 1e-7)
fitted = plots.vector(fitted)
fit_costs, _ = plots.read_log(fit_log)

print(f"θ₀ = {fitted[0]:.3f} and θ₁ = {fitted[1]:.3f}, after {len(fit_log) - 1:,} steps")
print(f"The cost fell from {fit_costs[0]:.3f} to {fit_costs[-1]:.3f}")
pictures.fit(h, fitted, x, y)

# %% [markdown]
# Your log holds the whole journey. Below is the cost over both parameters: on the left as a
# surface, and on the right from above, like a hiking map, where each **contour** joins points of
# equal cost. A second descent starts somewhere else entirely.

# %%
_, other_log = gradient_descent(h, J, np.array([5.0, 2.2]), x, y, 0.01, 1e-7)
pictures.landscape(h, J, x, y, {"from (0, 0)": fit_log, "from (5, 2.2)": other_log})

# %% [markdown]
# Both end in the same place, as convexity promised. Both also drop into the valley within a few
# steps, then spend all the others creeping along its nearly level floor. Lab 3 cures that.
#
# ## 7. The learning rate
#
# Nothing in the formulas tells you $\alpha$. You choose it by trying a few values and plotting the
# cost at each step.

# %%
rate_logs = {
    rate: gradient_descent(h, J, np.zeros(2), x, y, rate, 1e-4)[1]
    for rate in [0.0003, 0.001, 0.01, 0.022, 0.025]
}
plots.cost_curves(rate_logs, steps=60)

# %% [markdown]
# - **Too small** (0.0003): every step helps, but it takes a great many.
# - **About right** (0.01): the cost drops quickly, then levels off.
# - **Nearly too large** (0.022): each step jumps across the valley and lands only a little lower,
#   so the early progress is slow again.
# - **Too large** (0.025): the step lands higher than it began. Without your stopping rule, the
#   jumps would grow until the numbers overflowed. The descent **diverges**.
#
# **Try it.** Edit the list to find the largest rate that still converges.
#
# ## 8. A forecast
#
# The model thinks in 10,000s, but your business partner asks in people and wants dollars. Feeding a
# model the wrong units raises no error; it just gives a confident, absurd answer.
#
# **Example.** With $\theta = (1, 2)$, a city of 35,000 people has $x = 3.5$. The line gives 8,
# which means 80,000 dollars.
#
# ### Your turn: `predict`


# %%
def predict(theta, population):
    """The profit in dollars that the line forecasts for a city.

    theta:      flat array of θ₀ and θ₁, fitted on data that counts people and dollars in 10,000s
    population: one number, the city's population in people (such as 35000)

    Returns one number, in dollars, not rounded. A loss is negative.
    """
    ### BEGIN SOLUTION
    return h(theta, population / 10_000) * 10_000
    ### END SOLUTION


# %%
print(f"The training cities have {x.min() * 1e4:,.0f} to {x.max() * 1e4:,.0f} people.\n")
for people in [20_000, 70_000, 150_000, 536_000]:
    dollars = plots.number(predict(fitted.copy(), people))
    print(f"{people:>7,} people: {dollars:>8,.0f} dollars")

# %% [markdown]
# Trust the middle two forecasts most. The first and the last lie outside the range of the data,
# where we have no evidence that the trend is still a straight line. That is called
# **extrapolation**.
#
# ## 9. Is the model any good?
#
# A low cost shows that the line suits the cities it was fitted to, the **training set**. But we
# care about *new* cities. So some were kept aside from the start, as a **test set**, like exam
# questions that were not in the homework.
#
# The usual score is the **mean squared error**:
#
# $$\mathrm{MSE} = \frac{1}{m} \sum_{i=1}^{m} r_i^2$$
#
# There is no 2 here. The half in $J$ was for our own convenience, and the MSE is twice $J$. The two
# are often mixed up, so check which one is meant before you compare numbers.
#
# **Example.** For the true values $(2, 6, 3)$ and the predictions $(3, 5, 7)$, the MSE is
# $18 / 3 = 6$.
#
# ### Your turn: `mse`
#
# Arrays of different lengths mean that something went wrong earlier. NumPy does not always object:
# it quietly stretches an array of length 1 to fit. So check for yourself, and report it with
# Python's `raise` statement.


# %%
def mse(expected, predicted):
    """The mean squared error Σr² / m, where r is predicted minus expected.

    expected, predicted: flat arrays of m numbers each, for any m from 1 up; they may hold integers

    Returns one number.
    Raises ValueError when the lengths differ, even when one of them is 1.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    if len(expected) != len(predicted):
        raise ValueError("expected and predicted differ in length")
    return np.mean((predicted - expected) ** 2)
    ### END SOLUTION


# %% [markdown]
# To see why the test set matters, give your line a rival. The **memorizer** learns no trend at all.
# It looks up the training city nearest in size and repeats that city's profit.

# %%
models = {"your line": lambda sizes: h(fitted.copy(), sizes), "memorizer": pictures.memorize(x, y)}

print(f"{'':10}{'training MSE':>14}{'test MSE':>11}")
for name, model in models.items():
    seen = plots.number(mse(y.copy(), plots.vector(model(x.copy()))))
    unseen = plots.number(mse(y_test.copy(), plots.vector(model(x_test.copy()))))
    print(f"{name:10}{seen:14.2f}{unseen:11.2f}")

pictures.line_against_memory(h, fitted, x, y, x_test, y_test)

# %% [markdown]
# On the training set the memorizer looks all but perfect. On new cities it is worse than your line,
# because it has learned the noise along with the trend. This is **overfitting**, and only data that
# the model has not seen can reveal it.
#
# A test set this small gives a rough score. By luck it can even be better than the training score.
#
# ## What to remember
#
# - A model is a formula with parameters. Learning is choosing the parameters that make a cost
#   small.
# - The gradient points uphill, so gradient descent steps against it, all parameters at once.
# - On a convex cost it reaches the best answer, as long as the learning rate is small enough.
# - Judge a model on examples that it was not trained on.
#
# In lab 2, matrices let the same few lines handle any number of features.
