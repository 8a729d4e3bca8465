# %% [markdown]
# # Lab 3: Feature scaling
#
# In lab 2, gradient descent crawled on the flats. The code was right. The trouble was in the data:
# a flat has a few rooms but dozens of square metres, and no single learning rate suits both.
#
# The cure is to bring the features to a similar size first. This is called **scaling** or
# **normalization**. It takes a line or two, loses no information, and here saves many thousands of
# steps.
#
# **By the end you can**
#
# - explain from a contour map why features of unequal size slow the descent;
# - scale data in four common ways, and choose among them;
# - scale new examples without spoiling the predictions;
# - turn a model of scaled features back into złoty per room and per square metre.
#
# **Time:** about 60 minutes. **You need:** labs 1 and 2.

# %%
# %load_ext gradelab.authoring

# %%
import numpy as np
import pandas as pd
import pictures

import plots

plots.use_style()

columns = ["rooms", "sqrMetres"]
flats = pd.read_csv("data/data_flats.tsv", sep="\t")
X = flats[columns].to_numpy(dtype=float, copy=True)  # no column of ones in this lab
y = flats["price"].to_numpy(copy=True)  # in złoty
m = len(flats)

# For the last two sections: four fifths of the flats to train on, the rest to test on.
split = m * 4 // 5
X_train, X_test = X[:split].copy(), X[split:].copy()
y_train, y_test = y[:split].copy(), y[split:].copy()

print(f"{m} flats")
flats[[*columns, "price"]].head()

# %% [markdown]
# ## 1. Why size matters
#
# We predict the price from two features, so that the cost can be drawn:
#
# $$h_\theta(x) = \theta_0 + \theta_1 \cdot \text{rooms} + \theta_2 \cdot \text{area}$$
#
# Take a flat with 3 rooms and 60 m². Adding 1 to $\theta_1$ moves its prediction by 3, but adding 1
# to $\theta_2$ moves it by 60. So the cost is steep along $\theta_2$ and nearly level along
# $\theta_1$.
#
# The map on the right shows the cost around its lowest point, the star, with $\theta_0$ held at its
# best value.

# %%
pictures.raw(X)

# %% [markdown]
# The contours are ellipses, so stretched that they look like parallel lines. The learning rate must
# be small enough for the steep walls, or the descent diverges. With so small a rate, it hardly
# moves along the floor. In a *round* bowl there is no such conflict, and downhill points straight
# at the bottom. Making the bowl rounder is the aim of this lab.
#
# ### NumPy: one statistic per column
#
# Each feature is scaled by its own statistics, so we work column by column. For
#
# $$A = \begin{pmatrix} 1 & 20 \\ 2 & 80 \\ 6 & 50 \end{pmatrix}$$
#
# | You write | You get | It is |
# |---|---|---|
# | `A.sum()` | `159` | one total for the whole table |
# | `A.sum(axis=0)` | `[9, 150]` | one per **column**: axis 0, the rows, is added away |
# | `A.sum(axis=1)` | `[21, 82, 56]` | one per row, which mixes rooms with square metres |
#
# `min`, `max`, `mean` and `std` take `axis` in the same way. When you combine a table with a flat
# array that has one number per column, NumPy applies it to every row. This is **broadcasting**:
# `A - np.array([1, 20])` takes 1 from the first column and 20 from the second.
#
# We will use $A$, three flats with their rooms and areas, in all the examples.
#
# ## 2. Dividing by the maximum
#
# The simplest idea is to divide each feature by its largest value:
#
# $$x' = \frac{x}{\max}$$
#
# A positive feature then lies between 0 and 1, whatever its unit was.
#
# **Example.** The rooms $(1, 2, 6)$ become $(0.17, 0.33, 1)$, and the areas $(20, 80, 50)$ become
# $(0.25, 1, 0.625)$.
#
# ### Your turn: `scale_by_max`
#
# Build a new array, and do not write into `X`. An array of integers can hold only integers, so
# 0.625 stored in one silently becomes 0.


# %%
def scale_by_max(X):
    """Each column divided by its own maximum: x / max.

    X: 2-D array of positive features, one row per example, with any number of rows and columns;
       it may hold integers

    Returns an array of floats with the shape of X.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    return X / X.max(axis=0)
    ### END SOLUTION


# %%
pictures.before_and_after(scale_by_max, X)

# %% [markdown]
# Much better, but the valley is still long, and now it runs diagonally. All the values are
# positive, so raising $\theta_1$ and lowering $\theta_2$ nearly cancel out, and the cost can hardly
# tell such models apart.
#
# ## 3. Mean normalization
#
# So let us also **centre** each feature, by subtracting its mean $\mu$, read "mu":
#
# $$x' = \frac{x - \mu}{\max}$$
#
# Now 0 stands for an average flat, and smaller ones are negative. Both $\mu$ and the maximum are
# those of the *original* column. (Some books divide by the range instead. In this course it is the
# maximum.)
#
# **Example.** The rooms $(1, 2, 6)$ have $\mu = 3$ and a maximum of 6. They become
# $(-2, -1, 3) / 6 \approx (-0.33, -0.17, 0.5)$.
#
# ### Your turn: `mean_normalize`


# %%
def mean_normalize(X):
    """Each column as (x − μ) / max, with the mean and the maximum of that original column.

    X: 2-D array of positive features, one row per example, with any number of rows and columns;
       it may hold integers, and has no column of ones

    Returns an array of floats with the shape of X.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    return (X - X.mean(axis=0)) / X.max(axis=0)
    ### END SOLUTION


# %%
pictures.before_and_after(mean_normalize, X)

# %% [markdown]
# Centring has made the bowl nearly round.
#
# ### Leave the column of ones alone
#
# See what your function does to a design matrix, with its ones in front:

# %%
with_ones = flats.assign(ones=1)[["ones", *columns]].to_numpy(dtype=float, copy=True)
print(plots.matrix(mean_normalize(with_ones))[:4].round(2))

# %% [markdown]
# The ones have become zeros. Now $\theta_0$ multiplies nothing, so the model has lost its intercept
# and must price the average flat at 0 złoty. No error warns you. **Scale the features first, and
# add the ones afterwards.**
#
# ## 4. Min-max scaling
#
# Dividing by the maximum does little for a feature such as the year of building, where 1960 and
# 2020 both end up close to 1. Min-max scaling stretches any feature to fill the range from 0 to 1
# exactly:
#
# $$x' = \frac{x - \min}{\max - \min}$$
#
# **Example.** The rooms $(1, 2, 6)$ have a minimum of 1 and a range of 5, so they become
# $(0, 0.2, 1)$.
#
# There is one catch. In a **constant** column, such as $(4, 4, 4)$, the formula gives $0/0$, which
# is NaN, and a single NaN spreads to every prediction. Such a column says nothing about how the
# examples differ, so by convention it becomes zeros.
#
# ### Your turn: `min_max`
#
# One way is to mend the divisor before you divide. `np.where(condition, a, b)` takes its entries
# from `a` where the condition holds, and from `b` elsewhere. The other columns must come out
# unaffected.


# %%
def min_max(X):
    """Each column as (x − min) / (max − min), with that column's own minimum and maximum.

    X: 2-D array, one row per example, with any number of rows and columns;
       it may hold integers, negative numbers and fractions

    Returns an array of floats with the shape of X.
    A constant column becomes zeros. With a single row, every column is constant.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    span = np.ptp(X, axis=0)
    return np.divide(X - X.min(axis=0), span, out=np.zeros(X.shape), where=span > 0)
    ### END SOLUTION


# %%
pictures.before_and_after(min_max, X)

# %% [markdown]
# The range is neat, but the data is not centred, so the diagonal is back. Notice also how a few
# very large flats set the scale, and squeeze all the others into one corner.
#
# ## 5. Standardization
#
# The most common scaling centres the feature and divides by its **standard deviation** $\sigma$,
# read "sigma", which measures the typical distance from the mean:
#
# $$x' = \frac{x - \mu}{\sigma}
# \qquad\qquad
# \sigma = \sqrt{\frac{1}{m} \sum_{i=1}^{m} (x_i - \mu)^2}$$
#
# Every column then has a mean of 0 and a standard deviation of 1. A value of 2 says "two standard
# deviations above average", for rooms and for square metres alike. All the examples have a say in
# $\sigma$, so one extreme flat sways it less than it sways the maximum.
#
# **Example.** The rooms $(1, 2, 6)$ differ from their mean by $(-2, -1, 3)$. The squares average
# $14/3$, so $\sigma \approx 2.16$, and the result is about $(-0.93, -0.46, 1.39)$.
#
# ### Your turn: `standardize`
#
# NumPy's `std` divides by $m$, as we want. The one in pandas divides by $m - 1$. A constant column
# has $\sigma = 0$, and again becomes zeros.


# %%
def standardize(X):
    """Each column as (x − μ) / σ, with that column's own mean and standard deviation.

    X: 2-D array, one row per example, with any number m of rows and any number of columns;
       it may hold integers, negative numbers and fractions

    Returns an array of floats with the shape of X. The formula for σ divides by m, not m − 1.
    A constant column becomes zeros. With a single row, every column is constant.
    Testing for σ = 0 is enough: each constant column that is checked has a σ of exactly 0.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    varies = np.ptp(X, axis=0) > 0  # rounding can leave a constant column's σ just above 0
    return np.divide(X - X.mean(axis=0), X.std(axis=0), out=np.zeros(X.shape), where=varies)
    ### END SOLUTION


# %%
pictures.before_and_after(standardize, X)

# %% [markdown]
# Some stretch remains, because flats with more rooms also tend to be larger. Scaling each column by
# itself cannot remove such a **correlation**.
#
# ## 6. The race
#
# How much does all this save? Below, gradient descent starts from $\theta = 0$ on each version of
# the data, with the ones added after scaling. Each version gets a learning rate that suits it: half
# of the rate at which it would diverge. A run has converged when only a millionth is left of the
# cost that can be removed.
#
# For linear regression there is an exact formula for the cost after any number of steps. The
# picture uses it, to spare you the wait.

# %%
scalings = {
    "by maximum": scale_by_max,
    "mean normalization": mean_normalize,
    "min-max": min_max,
    "standardization": standardize,
}
pictures.race(scalings, X, y)

# %% [markdown]
# Mind the logarithmic axes, where each power of ten takes the same space. All five runs end with
# the same predictions. Scaling changes only how long they take.
#
# Why does mean normalization trail standardization, when its contours looked as round? The maps
# left out the intercept. Mean normalization makes the features much smaller than the column of
# ones, so the bowl is still stretched in that third direction. Standardization matches them to the
# ones too, which makes it a good default.
#
# ## 7. Scaling new data
#
# A model trained on standardized features understands only those. When it learned what "area = 1.5"
# is worth, that meant 1.5 of the *training set's* standard deviations above the *training set's*
# mean. New examples must be measured with the same ruler:
#
# $$x' = \frac{x - \mu_{\text{train}}}{\sigma_{\text{train}}}$$
#
# For the same reason, split off the test set *before* you compute $\mu$ and $\sigma$. Otherwise
# something about the test flats leaks into training, and the test is no longer a fair one.
#
# **Example.** The training rooms $(1, 2, 6)$ have $\mu = 3$ and $\sigma \approx 2.16$. A new flat
# with 5 rooms becomes $2 / 2.16 \approx 0.93$, whichever other flats arrive with it.
#
# ### Your turn: `standardize_like`


# %%
def standardize_like(X, train):
    """Each column of X as (x − μ) / σ, with the μ and σ of the same column of `train`.

    X:     2-D array of new examples, with any number of rows, even one
    train: 2-D array of m training examples with the same columns, none of them constant
           Both may hold integers, and may have any number of columns.

    Returns an array of floats with the shape of X. The formula for σ divides by m, not m − 1.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    return (X - train.mean(axis=0)) / train.std(axis=0)
    ### END SOLUTION


# %% [markdown]
# Train on standardized flats, then price three large ones, with the right ruler and with the wrong
# one. `pictures.fit` gives the θ at which the descent ends, and `pictures.prices` applies it.

# %%
theta_scaled = pictures.fit(standardize(X_train.copy()), y_train)

large_flats = np.array([[4.0, 95.0], [5.0, 120.0], [6.0, 150.0]])
right_ruler = standardize_like(large_flats.copy(), X_train.copy())
wrong_ruler = standardize(large_flats.copy())

pd.DataFrame(large_flats, columns=columns).assign(
    price_right_ruler=pictures.prices(theta_scaled, right_ruler),
    price_wrong_ruler=pictures.prices(theta_scaled, wrong_ruler),
).round().astype(int)

# %% [markdown]
# Scaled by their own statistics, the three look like a small, an average and a large flat, and are
# priced accordingly. The model never finds out that all three are large.
#
# ## 8. Back to real units
#
# The fitted parameters are in złoty *per standard deviation*. That is handy for comparing features,
# but a buyer wants złoty per square metre. Write $\theta'$ for the parameters fitted on
# standardized features, put the scaling into the model, and multiply out:
#
# $$\theta'_0 + \sum_{j=1}^{n} \theta'_j \, \frac{x_j - \mu_j}{\sigma_j}
# \;=\; \underbrace{\theta'_0 - \sum_{j=1}^{n} \frac{\theta'_j \, \mu_j}{\sigma_j}}_{\theta_0}
# \;+\; \sum_{j=1}^{n} \underbrace{\frac{\theta'_j}{\sigma_j}}_{\theta_j} \, x_j$$
#
# The right-hand side is an ordinary linear model of the raw features. The slopes are divided by
# $\sigma$, and the intercept changes too, because it has to undo the centring.
#
# **Example.** With one feature, $\theta' = (300, 40)$, $\mu = 50$ and $\sigma = 20$, the slope is
# $40 / 20 = 2$ and the intercept is $300 - 2 \cdot 50 = 200$. Check it at $x = 70$, which
# standardizes to 1: both $300 + 40 \cdot 1$ and $200 + 2 \cdot 70$ give 340.
#
# ### Your turn: `unscale_theta`
#
# `theta` is one longer than `mean` and `std`, since the intercept belongs to no feature.


# %%
def unscale_theta(theta, mean, std):
    """The parameters that predict from raw features what `theta` predicts from standardized ones.

    theta:     flat array of n + 1 parameters, the intercept first, for any n from 1 up
    mean, std: flat arrays with the μ and the σ of each of the n features; every σ is positive

    Returns a flat array of n + 1 parameters, the intercept first.
    Arrays may hold integers, even when the result does not.
    Parameters and means may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    slopes = theta[1:] / std
    return np.append(theta[0] - slopes @ mean, slopes)
    ### END SOLUTION


# %%
centres, spreads = np.mean(X_train, axis=0), np.std(X_train, axis=0)
theta_raw = plots.vector(unscale_theta(theta_scaled.copy(), centres, spreads))

via_scaling = pictures.prices(theta_scaled, standardize_like(X_test.copy(), X_train.copy()))
directly = pictures.prices(theta_raw, X_test)
print(f"An extra room is worth {theta_raw[1]:,.0f} złoty, a square metre {theta_raw[2]:,.0f}.")
print(f"Largest disagreement on the test flats: {np.abs(via_scaling - directly).max():.2f} złoty")

pd.DataFrame(
    {
        "fitted on standardized": theta_scaled,
        "unscaled by you": theta_raw,
        "fitted on raw": pictures.fit(X_train, y_train),
    },
    index=["intercept", *columns],
).round()

# %% [markdown]
# The last two columns agree. You have the very model that the slow descent would have found, for a
# tiny fraction of its steps.
#
# ## What to remember
#
# | Scaling | Result | Good for |
# |---|---|---|
# | by the maximum | above 0, up to 1 | positive data whose zero means something |
# | mean normalization | centred on 0 | a quick way to centre positive data |
# | min-max | exactly 0 to 1 | data with natural limits, such as pixel values |
# | standardization | mean 0, standard deviation 1 | most cases |
#
# - Work column by column, and never scale the column of ones.
# - Take the statistics from the training set, and reuse them for everything that comes later.
#
# Lab 4 looks inside the gradient itself, and finds a way to learn from one example at a time.
