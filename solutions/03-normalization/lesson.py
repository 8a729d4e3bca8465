# %% [markdown]
# # Feature scaling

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


# %%
def scale_by_max(X):
    """Each column divided by its own maximum: x / max.

    X: 2-D array of positive features, one row per example, with any number of rows and columns;
       it may hold integers

    Returns an array of floats with the shape of X.
    """
    ### BEGIN SOLUTION
    return X / X.max(axis=0)
    ### END SOLUTION


# %%
def mean_normalize(X):
    """Each column as (x − μ) / max, with the mean and the maximum of that original column.

    X: 2-D array of positive features, one row per example, with any number of rows and columns;
       it may hold integers, and has no column of ones

    Returns an array of floats with the shape of X.
    """
    ### BEGIN SOLUTION
    return (X - X.mean(axis=0)) / X.max(axis=0)
    ### END SOLUTION


# %%
def min_max(X):
    """Each column as (x − min) / (max − min), with that column's own minimum and maximum.

    X: 2-D array, one row per example, with any number of rows and columns;
       it may hold integers, negative numbers and fractions of any size

    Returns an array of floats with the shape of X.
    A constant column becomes zeros. With a single row, every column is constant.
    """
    ### BEGIN SOLUTION
    span = np.ptp(X, axis=0)
    return np.divide(X - X.min(axis=0), span, out=np.zeros(X.shape), where=span > 0)
    ### END SOLUTION


# %%
def standardize(X):
    """Each column as (x − μ) / σ, with that column's own mean and standard deviation.

    X: 2-D array, one row per example, with any number m of rows and any number of columns;
       it may hold integers, negative numbers and fractions of any size

    Returns an array of floats with the shape of X. The formula for σ divides by m, not m − 1.
    A constant column becomes zeros. With a single row, every column is constant.
    """
    ### BEGIN SOLUTION
    varies = np.ptp(X, axis=0) > 0  # rounding can leave a constant column's σ just above 0
    return np.divide(X - X.mean(axis=0), X.std(axis=0), out=np.zeros(X.shape), where=varies)
    ### END SOLUTION


# %%
def standardize_like(X, train):
    """Each column of X as (x − μ) / σ, with the μ and σ of the same column of `train`.

    X:     2-D array of new examples, with any number of rows, even one
    train: 2-D array of m training examples with the same columns, none of them constant
           Both may hold integers, and may have any number of columns.

    Returns an array of floats with the shape of X. The formula for σ divides by m, not m − 1.
    """
    ### BEGIN SOLUTION
    return (X - train.mean(axis=0)) / train.std(axis=0)
    ### END SOLUTION


# %%
def unscale_theta(theta, mean, std):
    """The parameters that predict from raw features what `theta` predicts from standardized ones.

    theta:     flat array of n + 1 parameters, the intercept first, for any n from 1 up
    mean, std: flat arrays with the μ and the σ of each of the n features; every σ is positive

    Returns a flat array of n + 1 parameters, the intercept first.
    Arrays may hold integers, even when the result does not.
    """
    ### BEGIN SOLUTION
    slopes = theta[1:] / std
    return np.append(theta[0] - slopes @ mean, slopes)
    ### END SOLUTION
