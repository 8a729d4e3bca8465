# %% [markdown]
# # The perceptron

# %%
import numpy as np
import pandas as pd
import pictures

import plots

plots.use_style()

iris = pd.read_csv("data/iris.csv")

print(f"{len(iris)} flowers; here are two of each species")
iris.groupby("species").head(2)


# %%
def binary_step(z):
    """The step function: 0 where z is negative, 1 elsewhere, so 1 at z = 0.

    z: one number, or an array of any shape; it may hold integers, and values as far out as ±1000

    Returns a number for a number, and an array of the same shape for an array.
    """
    ### BEGIN SOLUTION
    return np.where(z >= 0, 1, 0)
    ### END SOLUTION


# %%
def sigmoid(z):
    """The sigmoid σ(z) = 1 / (1 + e⁻ᶻ), entry by entry.

    z: one number, or an array of any shape; it may hold integers

    Returns a number for a number, and an array of the same shape for an array.
    The result is right and finite as far out as z = ±1000. An overflow warning does no harm.
    """
    ### BEGIN SOLUTION
    with np.errstate(over="ignore"):  # an infinite denominator gives 0, which is right
        return 1 / (1 + np.exp(-z))
    ### END SOLUTION


# %%
def tanh(z):
    """The hyperbolic tangent (eᶻ − e⁻ᶻ) / (eᶻ + e⁻ᶻ), entry by entry.

    z: one number, or an array of any shape; it may hold integers

    Returns a number for a number, and an array of the same shape for an array.
    The result is right and finite as far out as z = ±1000. An overflow warning does no harm.
    """
    ### BEGIN SOLUTION
    return 2 * sigmoid(2 * z) - 1
    ### END SOLUTION


# %%
def relu(z):
    """The rectified linear unit: 0 where z is negative, z itself elsewhere.

    z: one number, or an array of any shape; it may hold integers, and values as far out as ±1000

    Returns a number for a number, and an array of the same shape for an array.
    """
    ### BEGIN SOLUTION
    return np.maximum(z, 0)
    ### END SOLUTION


# %%
def prepare_iris(table):
    """The features and labels of the setosa and versicolor flowers, in the order given.

    table: DataFrame with the columns id, sepal_length, sepal_width, petal_length, petal_width
           and species ("Iris-setosa", "Iris-versicolor" or "Iris-virginica"). It may have any
           number of rows, in any order and with any index, and a species may be missing.

    Returns (X, y), without the virginica rows:
    X: array of shape (m, 2), the sepal length and then the sepal width
    y: flat array of m labels, 1 for setosa and 0 for versicolor
    """
    ### BEGIN SOLUTION
    kept = table[table["species"] != "Iris-virginica"]
    sepals = kept[["sepal_length", "sepal_width"]].to_numpy()
    return sepals, (kept["species"] == "Iris-setosa").to_numpy(dtype=int)
    ### END SOLUTION


# %%
def perceptron(X, W, b):
    """The neuron's output ŷ = σ(XW + b) for every example.

    X: 2-D array of shape (m, n), for any m and n from 1 up, without a column of ones
    W: flat array of n weights
    b: one number, the bias

    Returns a flat array of m probabilities, finite even where XW + b reaches ±1000.
    Arrays may hold integers.
    """
    ### BEGIN SOLUTION
    return sigmoid(X @ W + b)
    ### END SOLUTION


# %%
def cross_entropy(y, y_hat):
    """The loss −Σ[y ln ŷ + (1 − y) ln(1 − ŷ)]: a sum over the examples, not a mean.

    y:     flat array of m labels, each 0 or 1, for any m from 1 up
    y_hat: flat array of m probabilities, which may be exactly 0 or 1

    Returns one finite number. A prediction of exactly 0 or 1 adds next to nothing when it is
    right, and a large but finite amount when it is wrong: keep ŷ away from 0 and 1 by any
    margin from 1e-15 to 1e-6.
    """
    ### BEGIN SOLUTION
    margin = np.finfo(float).resolution
    p = np.clip(y_hat, margin, 1 - margin)
    return -np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))
    ### END SOLUTION


# %%
def perceptron_gradients(X, y, y_hat):
    """The gradient of the summed cross-entropy: Xᵀ(ŷ − y) for W, and Σ(ŷ − y) for b.

    X:     2-D array of shape (m, n), for any m and n from 1 up; it may hold integers
    y:     flat array of m labels, each 0 or 1
    y_hat: flat array of the m predicted probabilities

    Returns (dW, db): a flat array of n numbers, and one number.
    """
    ### BEGIN SOLUTION
    errors = y_hat - y
    return X.T @ errors, np.sum(errors)
    ### END SOLUTION


# %%
def train_perceptron(X, y, W, b, lr, epochs):
    """Gradient descent on the cross-entropy: in each epoch, one step that uses all the examples.

    X:      2-D array of shape (m, n), for any m and n from 1 up
    y:      flat array of m labels, each 0 or 1
    W, b:   where to start: a flat array of n weights, and one number; they may be integers
    lr:     the learning rate, for W and b alike
    epochs: how many steps to take, 0 or more

    Returns (W, b, losses): the parameters after the last step, and a list with one
    cross-entropy per epoch, taken before that epoch's update. With 0 epochs the list is empty.
    """
    ### BEGIN SOLUTION
    losses = []
    for _ in range(epochs):
        y_hat = perceptron(X, W, b)
        losses.append(cross_entropy(y, y_hat))
        dW, db = perceptron_gradients(X, y, y_hat)
        W = W - lr * dW
        b = b - lr * db
    return W, b, losses
    ### END SOLUTION


# %%
def accuracy(y, y_hat):
    """The share of examples that are classed rightly, where ŷ ≥ 0.5 means class 1.

    y:     flat array of m labels, each 0 or 1, for any m from 1 up
    y_hat: flat array of m probabilities; exactly 0.5 counts as class 1

    Returns one number from 0 to 1, not a percentage.
    """
    ### BEGIN SOLUTION
    return np.mean((y_hat >= 0.5) == y)
    ### END SOLUTION


# %%
def decision_boundary(W, b):
    """The line x₁ = slope·x₀ + intercept on which the neuron's output ŷ is exactly 0.5.

    W: flat array of two weights, for x₀ and for x₁; the second is never 0
    b: one number, the bias

    Returns (slope, intercept). W and b may be integers, even when the result is not.
    """
    ### BEGIN SOLUTION
    return -W[0] / W[1], -b / W[1]
    ### END SOLUTION
