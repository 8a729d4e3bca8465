# %% [markdown]
# # Regression with matrices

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


# %%
def design_matrix(features):
    """The features with a column of ones in front.

    features: 2-D array of shape (m, n), one row per example, for any m and n from 1 up;
              it may hold integers

    Returns a 2-D array of shape (m, n + 1).
    """
    ### BEGIN SOLUTION
    return np.column_stack([np.ones(len(features)), features])
    ### END SOLUTION


# %%
def hMx(theta, X):
    """The predictions Xθ for all examples at once.

    theta: flat array with one parameter per column of X
    X:     design matrix with m rows and any number of columns; the ones are already in it

    Returns a flat array of m predictions, for any m from 1 up. Arrays may hold integers.
    """
    ### BEGIN SOLUTION
    return X @ theta
    ### END SOLUTION


# %%
def JMx(theta, X, y):
    """The cost rᵀr / (2m), where r = Xθ − y.

    theta: flat array with one parameter per column of X
    X:     design matrix with m rows, for any m from 1 up, and any number of columns
    y:     flat array of the m true values

    Returns one number. Arrays may hold integers.
    """
    ### BEGIN SOLUTION
    residuals = hMx(theta, X) - y
    return residuals @ residuals / (2 * len(y))
    ### END SOLUTION


# %%
def dJMx(theta, X, y):
    """The gradient of the cost, Xᵀr / m, where r = Xθ − y.

    theta: flat array with one parameter per column of X
    X:     design matrix with m rows, for any m from 1 up, and any number of columns
    y:     flat array of the m true values

    Returns a flat array with one slope per parameter.
    Arrays may hold integers, even when the result does not.
    """
    ### BEGIN SOLUTION
    residuals = hMx(theta, X) - y
    return X.T @ residuals / len(y)
    ### END SOLUTION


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

    Returns (theta, log): the final θ, and a list of [cost, theta] pairs, the start first and
    then one per step, each with the θ of that moment. You may log the stopping step or not.
    If it raised the cost, you may return the θ from before it or after it.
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


# %%
def best_alpha(fJ, fdJ, theta, X, y, alphas, steps):
    """The learning rate with the lowest finite cost after exactly `steps` steps of descent.

    fJ, fdJ: a cost that is never negative, and its gradient, each called as f(theta, X, y)
             Use the ones passed in, which may be any functions.
    theta:   flat array of any length, where every trial starts; it may hold integers
    X, y:    the data, of any size, to hand on to fJ and fdJ
    alphas:  the learning rates to try, one or more, in any order
    steps:   how many steps each trial takes, 0 or more; no trial stops early

    Returns the winning rate itself, not its position. Of rates that tie, the first listed wins.
    A rate whose final cost is infinite or NaN never wins, wherever it is in the list.
    At least one rate ends with a finite cost.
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
def normal_equation(X, y):
    """The θ at which the gradient is zero: the solution of XᵀXθ = Xᵀy.

    X: design matrix with any number of columns and at least as many rows; the ones are already
       in it, and no column is a combination of the others
    y: flat array with one true value per row of X

    Returns a flat array with one parameter per column of X.
    Arrays may hold integers, even when the result does not.
    """
    ### BEGIN SOLUTION
    return np.linalg.solve(X.T @ X, X.T @ y)
    ### END SOLUTION
