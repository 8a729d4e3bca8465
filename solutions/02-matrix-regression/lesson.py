# %% [markdown]
# # Lab 2: Regression with matrices
#
# What is a flat worth? Its area matters, but so does the number of rooms, and perhaps the floor.
# Lab 1 used one feature and spelled out a formula for each parameter. With three features that is
# tedious, and with a thousand it is hopeless.
#
# Matrices solve this. You will rewrite the model, the cost and the gradient so that the same short
# code serves any number of features, and use it to put a price on a flat.
#
# **By the end you can**
#
# - lay out data as a design matrix, and check a formula by its shapes;
# - write a gradient descent that works for any cost;
# - choose a tolerance and a learning rate by experiment;
# - solve linear regression in one step, and say when descent is still the better way.
#
# **Time:** about 90 minutes. **You need:** lab 1. Matrix products are explained here.

# %%
# %load_ext gradelab.authoring

# %%
import numpy as np
import pandas as pd
import pictures

import plots

plots.use_style()

columns = ["rooms", "floor", "sqrMetres"]
flats = pd.read_csv("data/data02_train.tsv", sep="\t")
features = flats[columns].to_numpy(dtype=float, copy=True)
X = flats.assign(ones=1)[["ones", *columns]].to_numpy(dtype=float, copy=True)
y = flats["price"].to_numpy(copy=True)  # in złoty
m = len(flats)

# The full list starts with the training flats. The rest are our test set.
test_flats = pd.read_csv("data/data_flats.tsv", sep="\t").iloc[m:]
features_test = test_flats[columns].to_numpy(dtype=float, copy=True)
y_test = test_flats["price"].to_numpy(copy=True)

# The cities of lab 01 have a single feature, so a fit to them can be drawn as a line.
cities = pd.read_csv("data/data01_train.csv", names=["population", "profit"])
X_city = cities.assign(ones=1)[["ones", "population"]].to_numpy(dtype=float, copy=True)
y_city = cities["profit"].to_numpy(copy=True)

print(f"{m} flats to learn from, {len(test_flats)} kept aside for testing")
flats.head()

# %% [markdown]
# ## 1. Several features
#
# Each flat has $n = 3$ features: the rooms $x_1$, the floor $x_2$ and the area $x_3$ in square
# metres. The target $y$ is its price in Polish złoty. We leave the other columns aside.

# %%
pictures.features(features, y)

# %% [markdown]
# The model gives each feature its own parameter, and adds them up:
#
# $$h_\theta(x) = \theta_0 + \theta_1 x_1 + \theta_2 x_2 + \dots + \theta_n x_n$$
#
# The intercept $\theta_0$ is the odd one out, since it multiplies nothing. So we invent a feature
# $x_0$ that is always 1. Now every term has the same form, $\theta_j x_j$, and the intercept needs
# no special code.
#
# Stack the examples as rows, each with that 1 in front, and you have the **design matrix** $X$.
#
# **Example.** Two flats with three features each:
#
# $$\begin{pmatrix} 2 & 1 & 40 \\ 3 & 0 & 65 \end{pmatrix}
# \quad\longrightarrow\quad
# X = \begin{pmatrix} 1 & 2 & 1 & 40 \\ 1 & 3 & 0 & 65 \end{pmatrix}$$
#
# An array's **shape** is its size along each direction, rows first. Here `(2, 3)` became `(2, 4)`.
# A flat array of four numbers has the shape `(4,)`. When matrix code misbehaves, print the `.shape`
# of everything: that finds most bugs.
#
# ### Your turn: `design_matrix`
#
# The set-up cell built `X` for the training flats from their pandas table. New flats will come as
# plain arrays, so we need a function. Look up `np.ones`, and `np.column_stack` or `np.hstack`; run
# `help(np.ones)` in a new cell to read about one.


# %%
def design_matrix(features):
    """The features with a column of ones in front.

    features: 2-D array of shape (m, n), one row per example, for any m and n from 1 up;
              it may hold integers

    Returns a 2-D array of shape (m, n + 1).
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    return np.column_stack([np.ones(len(features)), features])
    ### END SOLUTION


# %%
# Three flats that have just come on the market: rooms, floor, area.
offers = np.array([[2, 1, 40], [3, 4, 65], [5, 0, 120]])
X_offers = plots.matrix(design_matrix(offers.copy()))

print(X_offers)
print("shape", offers.shape, "became", X_offers.shape)

# %% [markdown]
# ## 2. All predictions at once
#
# The **dot product** of two vectors multiplies them entry by entry and adds up the results. One
# prediction is exactly that: a row of $X$, dotted with $\theta$. The **matrix product** $X\theta$
# does it for every row, and so gives all $m$ predictions.
#
# **Example.**
#
# $$X\theta = \begin{pmatrix} 1 & 1 \\ 1 & 2 \\ 1 & 3 \end{pmatrix}
# \begin{pmatrix} 1 \\ 2 \end{pmatrix}
# = \begin{pmatrix} 1 \cdot 1 + 1 \cdot 2 \\ 1 \cdot 1 + 2 \cdot 2 \\ 1 \cdot 1 + 3 \cdot 2
# \end{pmatrix} = \begin{pmatrix} 3 \\ 5 \\ 7 \end{pmatrix}$$
#
# NumPy has two kinds of multiplication. For `A` of shape `(3, 2)` and `v` of shape `(2,)`:
#
# | You write | It means | Shape of the result |
# |---|---|---|
# | `A @ v` | the matrix product: multiply, then add along each row | `(3,)` |
# | `A * v` | multiply entry by entry, and add nothing | `(3, 2)` |
#
# Both run without complaint, so the wrong one is easy to miss. In older code you may see `*` used
# for the matrix product. That works only on the type `np.matrix`, which NumPy no longer recommends.
# These labs use ordinary arrays.
#
# ### Your turn: `hMx`
#
# "Mx" stands for matrix.


# %%
def hMx(theta, X):
    """The predictions Xθ for all examples at once.

    theta: flat array with one parameter per column of X
    X:     design matrix with m rows and any number of columns; the ones are already in it

    Returns a flat array of m predictions, for any m from 1 up. Arrays may hold integers.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    return X @ theta
    ### END SOLUTION


# %% [markdown]
# Try an estate agent's rule of thumb: 50,000 złoty to begin with, 20,000 per room, nothing for the
# floor, and 4,500 per square metre.

# %%
rule_of_thumb = np.array([50_000.0, 20_000.0, 0.0, 4_500.0])
flats[[*columns, "price"]].assign(predicted=plots.vector(hMx(rule_of_thumb, X))).head()

# %% [markdown]
# ## 3. The cost
#
# The residuals form a vector too, $r = X\theta - y$. Dotting a vector with itself, written
# $r^\top r$, adds up the squares of its entries. So lab 1's cost becomes
#
# $$J(\theta) = \frac{r^\top r}{2m}$$
#
# **Example.** With the predictions $(3, 5, 7)$ and $y = (2, 6, 3)$, we get $r = (1, -1, 4)$. Then
# $r^\top r = 1 + 1 + 16 = 18$ and $J = 18 / 6 = 3$, just as in lab 1.
#
# ### Your turn: `JMx`
#
# Keep your vectors flat. Subtract an array of shape `(m,)` from a column of shape `(m, 1)`, and
# NumPy pairs every entry with every other. That is called **broadcasting**, and it gives an
# $m \times m$ table where you wanted $m$ residuals.


# %%
def JMx(theta, X, y):
    """The cost rᵀr / (2m), where r = Xθ − y.

    theta: flat array with one parameter per column of X
    X:     design matrix with m rows, for any m from 1 up, and any number of columns
    y:     flat array of the m true values

    Returns one number. Arrays may hold integers.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    residuals = hMx(theta, X) - y
    return residuals @ residuals / (2 * len(y))
    ### END SOLUTION


# %% [markdown]
# The cost is in złoty *squared*, which is why it is so huge. The square root of $2J$ is back in
# złoty, and tells you the size of a typical miss. A useful model should at least beat the
# **baseline** that ignores the features and always says the average price.

# %%
candidates = {
    "every flat is free": np.zeros(4),
    "always the average": np.array([y.mean(), 0, 0, 0]),
    "the rule of thumb": rule_of_thumb,
}
for name, candidate in candidates.items():
    its_cost = plots.number(JMx(candidate, X, y))
    print(f"{name:20} J = {its_cost:.3e}   typical miss {np.sqrt(2 * its_cost):7,.0f} złoty")

# %% [markdown]
# ## 4. The gradient
#
# In lab 1, the tilt along $\theta_1$ was the average of residual times feature. The tilt along
# $\theta_0$ was the plain average of the residuals, which is the same thing for a feature that is
# always 1. So a single rule covers every parameter:
#
# $$\frac{\partial J}{\partial \theta_j} = \frac{1}{m} \sum_{i=1}^{m} r_i \, X_{ij}$$
#
# That sum is *column* $j$ of $X$ dotted with $r$. A matrix product works on rows, so we first turn
# the columns into rows. This is the **transpose**, $X^\top$. The whole gradient is then
#
# $$\nabla J(\theta) = \frac{X^\top r}{m}$$
#
# Check the shapes: $X^\top$ has $n + 1$ rows of length $m$, and $r$ has length $m$. Out come
# $n + 1$ numbers, one per parameter.
#
# **Example.**
#
# $$\frac{1}{3} \begin{pmatrix} 1 & 1 & 1 \\ 1 & 2 & 3 \end{pmatrix}
# \begin{pmatrix} 1 \\ -1 \\ 4 \end{pmatrix}
# = \frac{1}{3} \begin{pmatrix} 4 \\ 11 \end{pmatrix}
# \approx \begin{pmatrix} 1.33 \\ 3.67 \end{pmatrix}$$
#
# ### Your turn: `dJMx`
#
# The transpose of an array `A` is `A.T`.


# %%
def dJMx(theta, X, y):
    """The gradient of the cost, Xᵀr / m, where r = Xθ − y.

    theta: flat array with one parameter per column of X
    X:     design matrix with m rows, for any m from 1 up, and any number of columns
    y:     flat array of the m true values

    Returns a flat array with one slope per parameter.
    Arrays may hold integers, even when the result does not.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    residuals = hMx(theta, X) - y
    return X.T @ residuals / len(y)
    ### END SOLUTION


# %%
parameter_names = ["intercept", *columns]
for name, tilt in zip(parameter_names, plots.vector(dJMx(np.zeros(4), X, y))):
    print(f"{name:10}{tilt:>14,.0f}")

# %% [markdown]
# At $\theta = 0$ every tilt is negative: all the predictions are too low, so raising any parameter
# helps. But the tilt for the area dwarfs the others, simply because areas are larger numbers than
# room counts. That is about to cause trouble.
#
# ## 5. Gradient descent for any cost
#
# With vectors, one update moves all the parameters at once:
#
# $$\theta \leftarrow \theta - \alpha \, \nabla J(\theta)$$
#
# Nothing here mentions lines or flats. Given *some* cost and its gradient, the loop will minimize
# it. So this time both come in as arguments, and you have a tool for any model. The stopping rule
# is lab 1's: go on only while a step lowers the cost by more than `eps`.
#
# **Example.** Suppose that `eps` is 0.1 and the costs run 3, 1.9, 1.6, 1.55. The drops are 1.1, 0.3
# and 0.05, so the third step is the last.
#
# ### Your turn: `GDMx`
#
# As before, make a new array for θ at each step, so that the log keeps the old ones. Remember that
# every `<` or `>` comparison with NaN is false.


# %%
def GDMx(fJ, fdJ, theta, X, y, alpha, eps):
    """Step against the gradient, every θⱼ at once, until the cost stops falling.

    fJ:    the cost, called as fJ(theta, X, y)
    fdJ:   its gradient, called as fdJ(theta, X, y)
           Use the fJ and fdJ passed in, which may be any functions.
    theta: flat array of any length, where to start; it may hold integers
    X, y:  the data, of any size, to hand on to fJ and fdJ
    alpha: the learning rate
    eps:   the tolerance, 0 or more

    Stop after the first step that changes the cost by at most eps, or does not lower it
    (the cost rises, or becomes infinite or NaN). That can be the very first step.
    It can take thousands of steps. If you add a cap on them, make it 10,000 or more.

    Returns (theta, log): the final θ, and a list of [cost, theta] pairs, the start first and
    then one per step, each with the θ of that moment. You may log the stopping step or not.
    If it raised the cost, you may return the θ from before it or after it.
    theta, X and y may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    cost = fJ(theta, X, y)
    log = [[cost, theta]]
    while True:
        theta = theta - alpha * fdJ(theta, X, y)
        previous, cost = cost, fJ(theta, X, y)
        log.append([cost, theta])
        if not previous - cost > eps:  # any comparison with NaN is false
            return theta, log
    ### END SOLUTION


# %% [markdown]
# First try it on lab 1's cities, where the result can be drawn. The two runs differ only in `eps`.

# %%
city_runs = {
    tolerance: GDMx(JMx, dJMx, np.zeros(2), X_city, y_city, 0.01, tolerance)
    for tolerance in [1e-6, 1e-2]
}
pictures.fits(hMx, city_runs, X_city, y_city)

# %% [markdown]
# The loose tolerance stops much sooner, with a visibly different line. **A small change in the cost
# does not prove that you are near the bottom.** You may be on the floor of a long, nearly level
# valley. When in doubt, lower `eps` and see whether the answer moves.
#
# ## 6. Choosing the learning rate
#
# Now the flats, with exactly the same code. Their costs are in the billions, so `eps` has to be
# large too, and the rate that suited the cities is far too large here. A good habit is to try rates
# that differ by a factor of about 3.

# %%
rates = [1e-5, 3e-5, 1e-4, 3e-4, 1e-3]
rate_logs = {rate: GDMx(JMx, dJMx, np.zeros(4), X, y, rate, 1e7)[1] for rate in rates}
plots.cost_curves(rate_logs, steps=20, unit=" (złoty²)")

# %% [markdown]
# These are the first 20 steps, and a curve that ends sooner has met the stopping rule. The largest
# rate raises the cost at once, right out of the picture.
#
# A setting that you choose, and the descent does not learn, is called a **hyperparameter**. You can
# automate the choice with a fair race: every rate starts from the same $\theta$ and takes the same
# number of steps, and the lowest final cost wins.
#
# **Example.**
#
# | $\alpha$ | 1 | 0.1 | 0.01 | 0.001 |
# |---|---|---|---|---|
# | final cost | NaN | 870 | 2.1 | 4.6 |
#
# The winner is 0.01.
#
# ### Your turn: `best_alpha`
#
# `GDMx` stops when it sees fit, so the race needs a loop of its own. A rate that diverges can end
# at infinity or NaN, and NumPy may print an overflow warning, which is harmless here. But neither
# `min` nor `np.argmin` skips NaN for you; `np.isfinite` can help.


# %%
def best_alpha(fJ, fdJ, theta, X, y, alphas, steps):
    """The learning rate with the lowest finite cost after exactly `steps` steps of descent.

    fJ, fdJ: a cost that is never negative, and its gradient, each called as f(theta, X, y)
             Use the ones passed in, which may be any functions.
    theta:   flat array of any length, where every trial starts; it may hold integers
    X, y:    the data, of any size, to hand on to fJ and fdJ
    alphas:  flat array of the learning rates to try, one or more, in any order
    steps:   how many steps each trial takes, 0 or more; no trial stops early

    Returns the winning rate itself, not its position. Of rates that tie, the first listed wins.
    A rate whose final cost is infinite or NaN never wins, wherever it is in the list.
    At least one rate ends with a finite cost, which may be as large as 1e300.
    Numbers in theta, X and y may be negative. Do not round the rate.
    """
    ### BEGIN SOLUTION
    winner, lowest = None, np.inf
    for alpha in alphas:
        trial = theta
        for _ in range(steps):
            trial = trial - alpha * fdJ(trial, X, y)
        final_cost = fJ(trial, X, y)
        if final_cost < lowest:  # false for infinity and for NaN
            winner, lowest = alpha, final_cost
    return winner
    ### END SOLUTION


# %%
chosen_rate = plots.number(best_alpha(JMx, dJMx, np.zeros(4), X, y, np.array(list(rates)), 20))
by_descent, descent_log = GDMx(JMx, dJMx, np.zeros(4), X, y, chosen_rate, 2e6)
by_descent = plots.vector(by_descent)

print(f"The best rate is {chosen_rate:g}. With it, descent took {len(descent_log) - 1:,} steps.")
pd.DataFrame({"θ by descent": by_descent}, index=parameter_names).round()

# %% [markdown]
# Has it really arrived, or only slowed down? For linear regression there is a way to know.
#
# ## 7. Straight to the bottom
#
# At the bottom of the bowl the ground is flat: the gradient is zero. Put $r = X\theta - y$ into
# $X^\top r = 0$, rearrange, and you have the **normal equation**:
#
# $$X^\top X \, \theta = X^\top y$$
#
# This is an ordinary system of linear equations, with one equation and one unknown per parameter.
#
# **Example.** For our three examples, with $y = (2, 6, 3)$:
#
# $$\begin{pmatrix} 3 & 6 \\ 6 & 14 \end{pmatrix} \theta = \begin{pmatrix} 11 \\ 23 \end{pmatrix}
# \qquad\text{that is,}\qquad
# \begin{aligned} 3\theta_0 + 6\theta_1 &= 11 \\ 6\theta_0 + 14\theta_1 &= 23 \end{aligned}$$
#
# Take twice the first equation from the second to get $\theta_1 = 1/2$, and then $\theta_0 = 8/3$.
#
# ### Your turn: `normal_equation`
#
# Books write the solution as $\theta = (X^\top X)^{-1} X^\top y$. That works, but solving the
# system directly is faster and suffers less from rounding than inverting a matrix. Look up
# `np.linalg.solve`.


# %%
def normal_equation(X, y):
    """The θ at which the gradient is zero: the solution of XᵀXθ = Xᵀy.

    X: design matrix with any number of columns and at least as many rows; the ones are already
       in it, and no column is a combination of the others
    y: flat array with one true value per row of X

    Returns a flat array with one parameter per column of X.
    Arrays may hold integers, even when the result does not.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    return np.linalg.solve(X.T @ X, X.T @ y)
    ### END SOLUTION


# %%
exact = plots.vector(normal_equation(X.copy(), y.copy()))

print(f"cost by descent:      {plots.number(JMx(by_descent, X, y)):.4e}")
print(f"cost at the minimum:  {plots.number(JMx(exact, X, y)):.4e}")
print(f"steepest tilt there:  {np.abs(plots.vector(dJMx(exact, X, y))).max():.0e}")
pd.DataFrame({"θ by descent": by_descent, "exact θ": exact}, index=parameter_names).round()

# %% [markdown]
# At the exact θ the gradient is zero, apart from rounding, and the descent had not arrived at all.
# The steep direction of the area forces a tiny learning rate, at which the other parameters barely
# move. It would get there, but only after many thousands of steps more.
#
# Read each exact parameter as złoty per unit, *with the other features held fixed*: the one for
# rooms compares flats of the same area on the same floor. It describes this data. It does not
# promise that putting up a wall will raise a flat's price.
#
# So why learn gradient descent at all?
#
# | | Normal equation | Gradient descent |
# |---|---|---|
# | Settings to choose | none | $\alpha$ and `eps` |
# | Work | grows with $n^3$: slow for very many features | grows with $m \cdot n$ per step |
# | Redundant features, such as area in both m² and ft² | no single solution | still converges |
# | Other models, such as neural networks | does not apply | works |
#
# ## 8. Pricing flats
#
# Time for the exam: flats that neither model has seen. A perfect model would put every dot on the
# diagonal.

# %%
X_test = plots.matrix(design_matrix(features_test.copy()))
test_predictions = {}
for name, solution in {"Descent, stopped early": by_descent, "Normal equation": exact}.items():
    miss = np.sqrt(2 * plots.number(JMx(solution, X_test, y_test)))
    test_predictions[f"{name}\ntypical miss {miss:,.0f} złoty"] = hMx(solution, X_test)
pictures.predicted_against_real(test_predictions, y_test)

# %% [markdown]
# The model catches the trend, but its misses are large, and it prices the dearest flats too low. No
# better optimizer can fix that, because this θ is already the best there is. What the model lacks
# is information, such as the district or the state of the building.
#
# Finally, the three flats from section 1. Add your own home to `offers` up there, and run both
# cells again.

# %%
for (rooms, floor, area), price in zip(offers, plots.vector(hMx(exact, X_offers))):
    print(f"{rooms} rooms, floor {floor}, {area:>3} m²: about {round(price, -3):,.0f} złoty")

# %% [markdown]
# ## What to remember
#
# - A column of ones turns the intercept into an ordinary parameter.
# - Predictions, cost and gradient are each one matrix product. Check them by their shapes.
# - Gradient descent needs only a cost and its gradient. That it stopped does not mean that it
#   arrived.
# - The normal equation is exact, but only for linear regression.
#
# In lab 3, a small change to the data makes the descent arrive in a handful of steps.
