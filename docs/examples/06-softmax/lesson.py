# %% [markdown]
# # Three species at once: softmax regression
#
# A perceptron answers yes or no. Here you build a model that gives each of the three Iris species
# a probability. You will turn scores into probabilities without overflow, measure how wrong they
# are, check a gradient by finite differences, and train the model. It takes about 60 minutes.
#
# Throughout, a row is a flower. There are $m$ flowers, $n$ features and $k$ classes.

# %%
# %load_ext gradelab.authoring

# %%
import numpy as np
import pandas as pd
import pictures

import plots

plots.use_style()

iris = pd.read_csv("data/iris.csv")
petals = iris[["petal_length", "petal_width"]].to_numpy()  # in cm
features = (petals - petals.mean(axis=0)) / petals.std(axis=0)
species, names = pd.factorize(iris["species"])  # 0, 1 or 2 per flower, and what each stands for

# %% [markdown]
# ## Labels as rows
#
# The species are numbered 0, 1 and 2, but virginica is not twice versicolor. So we write each
# label as a **one-hot** row, with 1 in its class's column and 0 elsewhere. With three classes,
# the labels 2 and 0 become
#
# $$Y = \begin{pmatrix} 0 & 0 & 1 \\ 1 & 0 & 0 \end{pmatrix}.$$
#
# Class 1 keeps its column, though neither flower belongs to it.


# %%
def one_hot(labels, k):
    """An (m, k) array of one-hot rows.

    labels: m integers from 0 to k - 1. Some classes may not occur.
    """
    ### BEGIN SOLUTION
    return np.eye(k)[labels]
    ### END SOLUTION


# %% [markdown]
# ## From scores to probabilities
#
# The model gives each flower one score per class: $Z = XW + b$, where $X$ is $m \times n$, $W$ is
# $n \times k$, and $b$ holds $k$ numbers that are added to every row. **Softmax** makes a row of
# scores positive, then scales it to sum to 1:
#
# $$p_j = \frac{e^{z_j}}{e^{z_1} + \dots + e^{z_k}}.$$
#
# The scores 0, 1 and 2 give 1, 2.72 and 7.39. Their sum is 11.11, so the probabilities are 0.09,
# 0.24 and 0.67.
#
# There is a catch: a float cannot hold $e^{1000}$. But subtracting $c$ from a whole row divides the
# top and the bottom by $e^c$, which changes nothing: 1000, 1001 and 1002 have the same softmax
# as −2, −1 and 0. Subtract each row's largest score, and nothing can overflow.
#
# *NumPy tip:* `keepdims=True` leaves a result per row as a column, which lines up with the rows.


# %%
def softmax(Z):
    """The (m, k) probabilities for the (m, k) scores Z, row by row.

    They must be finite for any mix of scores, such as 1000 and -1000.
    """
    ### BEGIN SOLUTION
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
    ### END SOLUTION


# %% [markdown]
# ## How wrong is the model?
#
# A flower costs $-\ln p$, where $p$ is the probability given to its true class: nothing if the
# model was sure and right, a lot if it was sure and wrong. The **cross-entropy** is the mean cost.
# The one-hot rows pick out the true classes:
#
# $$J = -\frac{1}{m} \sum_i \sum_j Y_{ij} \ln P_{ij}.$$
#
# If two flowers' true classes get 0.5 and 0.25, then $J = (0.69 + 1.39) / 2 = 1.04$. Giving every
# species a third costs $\ln 3 = 1.10$, which is the number to beat.


# %%
def cross_entropy(P, Y):
    """The mean cross-entropy, as one number.

    P: (m, k) probabilities, all above 0. Y: (m, k) one-hot rows.
    """
    ### BEGIN SOLUTION
    return -np.sum(Y * np.log(P)) / len(Y)
    ### END SOLUTION


# %% [markdown]
# ## Which way is downhill?
#
# One flower's cost is $\ln(e^{z_1} + \dots + e^{z_k})$ minus its true class's score. Its slope
# along $z_j$ is therefore $p_j - y_j$: the prediction minus the truth. A weight moves a score in
# proportion to its feature, and a bias moves it one for one, so
#
# $$\frac{\partial J}{\partial W} = \frac{1}{m} X^T (P - Y), \qquad
# \frac{\partial J}{\partial b_j} = \frac{1}{m} \sum_i (P_{ij} - Y_{ij}).$$
#
# Take one flower with the single feature 2, probabilities (0.5, 0.3, 0.2) and true class 0. The
# gradient is (−0.5, 0.3, 0.2) for $b$, and twice that for $W$.


# %%
def gradients(X, Y, W, b):
    """The pair (dW, db): the cross-entropy's gradients, shaped like W and b.

    X: (m, n) features. Y: (m, k) one-hot rows. W: (n, k) weights. b: k biases, flat.
    """
    ### BEGIN SOLUTION
    errors = softmax(X @ W + b) - Y
    return X.T @ errors / len(X), errors.mean(axis=0)
    ### END SOLUTION


# %% [markdown]
# You can test a gradient without calculus. Move one weight by a small $h$ each way, and divide the
# change in cost by $2h$. This **finite difference** should agree with your formula.

# %%
targets = plots.matrix(one_hot(species, 3))


def cost(W, b):
    return plots.number(cross_entropy(plots.matrix(softmax(features @ W + b)), targets))


W0, b0, h = np.zeros((2, 3)), np.zeros(3), 1e-5
nudges = h * np.eye(W0.size).reshape(-1, *W0.shape)  # one per weight
measured = [(cost(W0 + nudge, b0) - cost(W0 - nudge, b0)) / (2 * h) for nudge in nudges]
print("finite differences:", np.round(measured, 5))
print("your dW:           ", plots.vector(gradients(features, targets, W0, b0)[0]).round(5))

# %% [markdown]
# ## Training
#
# Gradient descent starts from zeros. At each step it finds both gradients, then subtracts $\alpha$
# times each from its parameter. With $\alpha = 0.1$, the gradient (−0.5, 0.3, 0.2) takes $b$ from
# zeros to (0.05, −0.03, −0.02): the true class's score rises, and the others fall.


# %%
def train(X, Y, alpha, steps):
    """The pair (W, b) after `steps` steps of gradient descent from zeros, with learning rate alpha.

    X: (m, n) features. Y: (m, k) one-hot rows. steps may be 0. W is (n, k), and b is flat.
    """
    ### BEGIN SOLUTION
    W, b = np.zeros((X.shape[1], Y.shape[1])), np.zeros(Y.shape[1])
    for _ in range(steps):
        dW, db = gradients(X, Y, W, b)
        W, b = W - alpha * dW, b - alpha * db
    return W, b
    ### END SOLUTION


# %%
pictures.regions(train, softmax, features, targets, names, alpha=1.0, steps=(5, 500))

# %% [markdown]
# Each region is where one species is the most probable. Why are the borders straight? Which two
# species stay hard to tell apart, and could more steps separate them?
