# %% [markdown]
# # Lab 5: The perceptron
#
# Until now you predicted numbers. Many questions ask for a category instead: is this message spam,
# and which species is this flower? That is **classification**.
#
# In this lab you build a single artificial neuron, the unit that neural networks are made of, and
# train it to tell two species of iris apart from two measurements.
#
# **By the end you can**
#
# - describe a neuron, and say why a network needs a non-linear activation;
# - turn a table into features and labels, shuffle it and split it;
# - score predicted probabilities with the cross-entropy;
# - train a classifier, measure its accuracy, and draw the boundary that it has learned.
#
# **Time:** about 2 hours. **You need:** matrix products from lab 2, and the chain rule from lab 4.

# %%
# %load_ext gradelab.authoring

# %%
import numpy as np
import pandas as pd
import pictures

import plots

plots.use_style()

iris = pd.read_csv("data/iris.csv")

print(f"{len(iris)} flowers; here are two of each species")
iris.groupby("species").head(2)

# %% [markdown]
# ## 1. A neuron and its activation
#
# A neuron does two things. First it multiplies each input by a **weight**, adds them up, and adds a
# **bias** $b$. This is the linear model that you know, with the intercept under a new name:
#
# $$z = W_0 x_0 + W_1 x_1 + b$$
#
# Then it passes this score through an **activation function** to get its output. The simplest
# activation is the **identity**, which returns $z$ as it is, and makes the neuron a linear
# regression. You will now write four more. Each must work on a whole array at once.
#
# ### The step
#
# The original perceptron, from the 1950s, made a hard decision:
#
# $$\mathrm{step}(z) = \begin{cases} 1 & \text{if } z \ge 0 \\ 0 & \text{if } z < 0 \end{cases}$$
#
# **Example.** $(-2, 0, 3)$ becomes $(0, 1, 1)$.
#
# ### Your turn: `binary_step`
#
# Python's `if` wants a single yes or no, so it fails on an array. But a comparison such as `a < 5`
# gives a whole array of `True` and `False`, and `np.where` can choose between two values by it.


# %%
def binary_step(z):
    """The step function: 0 where z is negative, 1 elsewhere, so 1 at z = 0.

    z: one number, or an array of any shape; it may hold integers, and values as far out as ±1000

    Returns a number for a number, and an array of the same shape for an array.
    """
    ### BEGIN SOLUTION
    return np.where(z >= 0, 1, 0)
    ### END SOLUTION


# %% [markdown]
# ### The sigmoid
#
# The step is flat on both sides. A small change of the weights changes nothing, so gradient descent
# has no slope to follow. The **sigmoid** is a smooth version of it:
#
# $$\sigma(z) = \frac{1}{1 + e^{-z}}$$
#
# Here $e \approx 2.718$, and this $\sigma$ has nothing to do with lab 3's standard deviation. The
# output lies between 0 and 1, so it can be read as a probability.
#
# **Example.** $\sigma(0) = 1 / (1 + 1) = 0.5$, $\sigma(2) \approx 0.88$ and
# $\sigma(-2) \approx 0.12$.
#
# ### Your turn: `sigmoid`
#
# Use `np.exp`, since `math.exp` takes only single numbers. Think about the extremes, too.
# $e^{1000}$ is too large for a float and becomes infinity. One divided by infinity is 0, which is
# fine, but infinity divided by infinity is NaN. Formulas that are equal on paper can differ on a
# computer.


# %%
def sigmoid(z):
    """The sigmoid σ(z) = 1 / (1 + e⁻ᶻ), entry by entry.

    z: one number, or an array of any shape; it may hold integers

    Returns a number for a number, and an array of the same shape for an array.
    The result is right and finite as far out as z = ±1000, for a single number too.
    An overflow warning does no harm.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    with np.errstate(over="ignore"):  # an infinite denominator gives 0, which is right
        return 1 / (1 + np.exp(-z))
    ### END SOLUTION


# %% [markdown]
# ### The hyperbolic tangent
#
# The function **tanh** has the same S shape, but runs from −1 to 1. Its outputs are centred on 0,
# which helps the next layer of a network in the way that centring helped in lab 3.
#
# $$\tanh(z) = \frac{e^{z} - e^{-z}}{e^{z} + e^{-z}}$$
#
# **Example.** $\tanh(0) = 0$ and $\tanh(1) \approx (2.718 - 0.368) / (2.718 + 0.368) \approx 0.76$.
#
# ### Your turn: `tanh`
#
# Typed in as it stands, this formula divides infinity by infinity at $z = 1000$. You can divide its
# top and bottom by $e^z$ and look for a sigmoid in the result, or see what NumPy already offers.


# %%
def tanh(z):
    """The hyperbolic tangent (eᶻ − e⁻ᶻ) / (eᶻ + e⁻ᶻ), entry by entry.

    z: one number, or an array of any shape; it may hold integers

    Returns a number for a number, and an array of the same shape for an array.
    The result is right and finite as far out as z = ±1000, for a single number too.
    An overflow warning does no harm.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    return 2 * sigmoid(2 * z) - 1
    ### END SOLUTION


# %% [markdown]
# ### The rectified linear unit
#
# Far from 0, the sigmoid and tanh are almost flat, and learning slows to a crawl. The **ReLU**
# keeps a slope of 1 for every positive input, and is very cheap to compute. That makes it a common
# choice inside deep networks.
#
# $$\mathrm{relu}(z) = \begin{cases} z & \text{if } z \ge 0 \\ 0 & \text{if } z < 0 \end{cases}$$
#
# **Example.** $(-2, 0, 3)$ becomes $(0, 0, 3)$.
#
# ### Your turn: `relu`
#
# Python's `max` and `np.max` each pick one winner. You need a choice for every entry.


# %%
def relu(z):
    """The rectified linear unit: 0 where z is negative, z itself elsewhere.

    z: one number, or an array of any shape; it may hold integers, and values as far out as ±1000

    Returns a number for a number, and an array of the same shape for an array.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    return np.maximum(z, 0)
    ### END SOLUTION


# %%
def identity(z):
    return z


pictures.activations(
    {"identity": identity, "step": binary_step, "sigmoid": sigmoid, "tanh": tanh, "ReLU": relu}
)

# %% [markdown]
# ### Why a network needs a bend
#
# A network feeds the outputs of one layer of neurons into the next. With the identity, that gains
# nothing. Feed $2x + 1$ into $3u - 4$, and you get $6x - 1$: just another line. A hundred such
# layers could do no more than one.
#
# Below is the same small network three times: three neurons, whose outputs a fourth one weighs and
# adds up. Only the activation differs.

# %%
pictures.tiny_networks({"the identity": identity, "tanh": tanh, "ReLU": relu})

# %% [markdown]
# With a non-linear activation each neuron adds a bend, and enough bends can follow any continuous
# curve as closely as you like. For our flowers, one sigmoid neuron will do.
#
# ## 2. The flowers
#
# The Iris data was collected by the botanist Edgar Anderson and made famous by the statistician
# Ronald Fisher in 1936. It has 50 flowers of each of three species, with the length and width of
# their petals and their sepals (the outer leaves of the flower), in centimetres.
#
# One neuron answers one yes-or-no question. Ours is "is this a setosa, rather than a versicolor?"
# So we drop the third species and turn the names into **labels**: 1 for setosa and 0 for
# versicolor. We keep only the two sepal measurements, so that everything can be drawn.
#
# The `id` must stay out. The table is sorted by species, so the id gives the answer away, yet it
# says nothing about a flower that you find in a meadow.
#
# **Example.**
#
# | species | sepal length | sepal width | row of $X$ | $y$ |
# |---|---|---|---|---|
# | versicolor | 7.0 | 3.2 | (7.0, 3.2) | 0 |
# | virginica | 6.3 | 3.3 | dropped | dropped |
# | setosa | 5.1 | 3.5 | (5.1, 3.5) | 1 |
#
# ### Your turn: `prepare_iris`
#
# A pandas table is called a DataFrame. For one named `pets`:
#
# | You write | You get |
# |---|---|
# | `pets["age"]` | one column |
# | `pets[["age", "weight"]]` | a table of those columns, in that order |
# | `pets["kind"] == "cat"` | `True` or `False` for each row |
# | `pets[pets["age"] > 3]` | the rows where the condition holds |
# | `pets["age"].to_numpy()` | the values as a NumPy array |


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
X, y = prepare_iris(iris.copy())
X, y = plots.matrix(X), plots.vector(y)

print("shapes:", X.shape, "and", y.shape)
pictures.flowers(X, y)

# %% [markdown]
# ### Shuffle, then split
#
# As in lab 1, we keep some examples aside for a test. But the rows are sorted by species, so the
# last 20 would all be versicolor, and a model that always says "versicolor" would get full marks.
# So we **shuffle** first. One random order serves for both `X` and `y`, so that every flower keeps
# its label.
#
# Sorted data harms SGD as well: it would see only one species for a long stretch, and then only the
# other. A full batch, which we use here, adds up all the examples, so their order makes no
# difference to it.

# %%
shuffled = np.random.default_rng(1).permutation(len(y))
X_train, y_train = X[shuffled[:-20]], y[shuffled[:-20]]
X_test, y_test = X[shuffled[-20:]], y[shuffled[-20:]]

print("last 20 labels, as given:", y[-20:].astype(int))
print("last 20 labels, shuffled:", y_test.astype(int))

# %% [markdown]
# ## 3. The prediction
#
# With one row of $X$ per flower, a matrix product gives all the scores at once, and the sigmoid
# turns each into a probability:
#
# $$\hat{y} = \sigma(XW + b)$$
#
# Read $\hat{y}$, "y hat", as the neuron's belief that the flower is a setosa. The bias is kept
# apart this time, so $X$ has no column of ones. A perceptron with a sigmoid is also known as
# **logistic regression**.
#
# **Example.** With $W = (-1, 2)$ and $b = 1$, the flower $(5, 3)$ has the score $-5 + 6 + 1 = 2$,
# so $\hat{y} \approx 0.88$. The flower $(7, 2)$ has the score $-2$, so $\hat{y} \approx 0.12$.
#
# ### Your turn: `perceptron`


# %%
def perceptron(X, W, b):
    """The neuron's output ŷ = σ(XW + b) for every example.

    X: 2-D array of shape (m, n), for any m and n from 1 up, without a column of ones
    W: flat array of n weights
    b: one number, the bias

    Returns a flat array of m probabilities, finite even where XW + b reaches ±1000.
    Arrays may hold integers.
    Any number may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    return sigmoid(X @ W + b)
    ### END SOLUTION


# %% [markdown]
# The background shows your neuron's belief at every point, and the dashed border is where it is
# 0.5. Try to get all the circles on the blue side and all the triangles on the red. The weights
# turn the border and sharpen it, and the bias shifts it.

# %%
pictures.neuron_sliders(perceptron, X_train, y_train)

# %% [markdown]
# ## 4. The loss
#
# To train the neuron we need a loss. Counting its mistakes will not do, since a count has no slope.
# Instead, look at the probability that it gave to the *true* class: $\hat{y}$ when $y = 1$, and
# $1 - \hat{y}$ when $y = 0$. Then charge minus the natural logarithm of that. The charge is 0 for a
# probability of 1, and grows without limit as the probability nears 0.
#
# The sum of the charges is the **cross-entropy**:
#
# $$L = -\sum_{i=1}^{m} \Big[\, y_i \ln \hat{y}_i + (1 - y_i) \ln (1 - \hat{y}_i) \,\Big]$$
#
# Each label is 0 or 1, so it switches one of the two terms on and the other off. Many libraries
# take the mean here; in this lab it is the sum.
#
# **Example.** For $y = (1, 0)$ and $\hat{y} = (0.8, 0.4)$, the true classes got 0.8 and 0.6. So
# $L = -\ln 0.8 - \ln 0.6 \approx 0.223 + 0.511 = 0.734$.
#
# ### Your turn: `cross_entropy`
#
# The natural logarithm is `np.log`. On a computer, a confident sigmoid rounds to exactly 0 or 1.
# Then $\ln 0$ is minus infinity, and even the term that is switched off does harm, because 0 times
# infinity is NaN. Look up `np.clip`.


# %%
def cross_entropy(y, y_hat):
    """The loss −Σ[y ln ŷ + (1 − y) ln(1 − ŷ)]: a sum over the examples, not a mean.

    y:     flat array of m labels, each 0 or 1 (floats or integers), for any m from 1 up
    y_hat: flat array of m probabilities, which may be exactly 0 or 1

    Returns one finite number. A prediction of exactly 0 or 1 adds next to nothing when it is
    right, and a large but finite amount when it is wrong: keep ŷ away from 0 and 1 by any
    margin from 1e-15 to 1e-6.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    margin = np.finfo(float).resolution
    p = np.clip(y_hat, margin, 1 - margin)
    return -np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))
    ### END SOLUTION


# %%
pictures.penalties(cross_entropy)

# %% [markdown]
# ## 5. The gradient
#
# A weight changes the score, the score changes $\hat{y}$, and $\hat{y}$ changes the loss. By the
# chain rule, we multiply the three slopes. For one example they are
#
# $$\frac{\partial L}{\partial \hat{y}} = \frac{\hat{y} - y}{\hat{y}\,(1 - \hat{y})}
# \qquad\qquad
# \frac{\partial \hat{y}}{\partial z} = \hat{y}\,(1 - \hat{y})
# \qquad\qquad
# \frac{\partial z}{\partial W_j} = x_j$$
#
# The awkward parts cancel, and leave $(\hat{y} - y)\, x_j$. For the bias, the last slope is 1.
# Added up over all the examples:
#
# $$\frac{\partial L}{\partial W} = X^\top (\hat{y} - y)
# \qquad\qquad
# \frac{\partial L}{\partial b} = \sum_{i=1}^{m} (\hat{y}_i - y_i)$$
#
# It is error times input, as in linear regression. That cancellation is why the sigmoid and the
# cross-entropy go together: a neuron that is sure and wrong gets a strong push, even though its
# sigmoid is nearly flat there.
#
# **Example.** The flowers $(5, 3)$ and $(7, 2)$, with $y = (1, 0)$ and $\hat{y} = (0.8, 0.4)$, have
# the errors $(-0.2, 0.4)$. For the weights we get
# $(-0.2 \cdot 5 + 0.4 \cdot 7,\ -0.2 \cdot 3 + 0.4 \cdot 2) = (1.8, 0.2)$, and for the bias 0.2.
#
# ### Your turn: `perceptron_gradients`
#
# Use the probabilities as they are, without rounding them to 0 or 1. The loss is a sum, so nothing
# is divided by $m$.


# %%
def perceptron_gradients(X, y, y_hat):
    """The gradient of the summed cross-entropy: Xᵀ(ŷ − y) for W, and Σ(ŷ − y) for b.

    X:     2-D array of shape (m, n), for any m and n from 1 up; it may hold integers
    y:     flat array of m labels, each 0 or 1 (floats or integers)
    y_hat: flat array of the m predicted probabilities

    Returns (dW, db): a flat array of n numbers, and one number.
    Features may be negative. Do not round the result.
    """
    ### BEGIN SOLUTION
    errors = y_hat - y
    return X.T @ errors, np.sum(errors)
    ### END SOLUTION


# %% [markdown]
# A new gradient deserves a gradient check, as in lab 4.

# %%
W_trial, b_trial = np.array([0.3, -0.2]), 0.1
beliefs = plots.vector(perceptron(X_train, W_trial, b_trial))
by_formula = plots.vector(plots.call(perceptron_gradients, X_train, y_train, beliefs))
measured = pictures.measured_slopes(perceptron, cross_entropy, X_train, y_train, W_trial, b_trial)

pd.DataFrame({"by formula": by_formula, "measured": measured}, index=["W₀", "W₁", "b"]).round(3)

# %% [markdown]
# ## 6. Training
#
# You have all the parts. Each **epoch** is one pass over the training set:
#
# 1. Predict $\hat{y}$ for all the examples.
# 2. Record the loss of those predictions.
# 3. Work out the gradients.
# 4. Step against them:
#
# $$W \leftarrow W - \mathrm{lr} \cdot \frac{\partial L}{\partial W}
# \qquad\qquad
# b \leftarrow b - \mathrm{lr} \cdot \frac{\partial L}{\partial b}$$
#
# Far larger networks are trained by this same loop.
#
# **Example.** Start the two flowers above from $W = (0, 0)$ and $b = 0$. Both predictions are 0.5,
# so the first loss is $2 \ln 2 \approx 1.386$. The errors are $(-0.5, 0.5)$, and the gradients are
# $(1, -0.5)$ and 0. With a rate of 0.1, the epoch ends at $W = (-0.1, 0.05)$ and $b = 0$.
#
# ### Your turn: `train_perceptron`
#
# Call the functions that you have already written.


# %%
def train_perceptron(X, y, W, b, lr, epochs):
    """Gradient descent on the cross-entropy: in each epoch, one step that uses all the examples.

    X:      2-D array of shape (m, n), for any m and n from 1 up
    y:      flat array of m labels, each 0 or 1 (floats or integers)
    W, b:   where to start: a flat array of n weights, and one number; they may be integers
    lr:     the learning rate, for W and b alike
    epochs: how many steps to take, 0 or more

    Returns (W, b, losses): the parameters after the last step, and a list with one
    cross-entropy per epoch, taken before that epoch's update. With 0 epochs the list is empty.
    X, W and b may be negative. Do not round the result.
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
W_fit, b_fit, history = train_perceptron(X_train, y_train, np.zeros(2), 0.0, 0.002, 2000)
W_fit, b_fit, history = plots.vector(W_fit), plots.number(b_fit), plots.vector(history)

print(f"W = ({W_fit[0]:.2f}, {W_fit[1]:.2f}) and b = {b_fit:.2f}")
print(f"The loss fell from {history[0]:.1f} to {history[-1]:.1f}")
pictures.loss_curve(history)

# %% [markdown]
# The signs tell you what it has learned: a long sepal speaks against setosa, and a wide one for it.
#
# **Try it.** Raise the learning rate to 0.02 and look at the start of the curve. Then put it back.
#
# ## 7. Accuracy
#
# The loss is made for the descent. People would rather know how often the model is right. So we
# turn each probability into a decision: class 1 when $\hat{y} \ge 0.5$, and class 0 otherwise. The
# **accuracy** is the share of decisions that match the labels.
#
# **Example.** $\hat{y} = (0.9, 0.5, 0.2, 0.4)$ gives the decisions $(1, 1, 0, 0)$. Against
# $y = (1, 0, 0, 0)$, three of the four are right, so the accuracy is 0.75.
#
# ### Your turn: `accuracy`
#
# In arithmetic, `True` counts as 1 and `False` as 0.


# %%
def accuracy(y, y_hat):
    """The share of examples that are classed rightly, where ŷ ≥ 0.5 means class 1.

    y:     flat array of m labels, each 0 or 1 (floats or integers), for any m from 1 up
    y_hat: flat array of m probabilities; exactly 0.5 counts as class 1

    Returns one number from 0 to 1, not a percentage.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    return np.mean((y_hat >= 0.5) == y)
    ### END SOLUTION


# %%
for name, (sizes, labels) in {"training": (X_train, y_train), "test": (X_test, y_test)}.items():
    before = accuracy(labels.copy(), plots.vector(perceptron(sizes, np.zeros(2), 0.0)))
    after = accuracy(labels.copy(), plots.vector(perceptron(sizes, W_fit, b_fit)))
    print(f"{name:>8} set: {plots.number(before):.0%} untrained, {plots.number(after):.0%} trained")

# %% [markdown]
# Always compare an accuracy with what guessing would earn. With equally many flowers of each
# species, that is about half. If only one flower in a hundred were a setosa, always saying "no"
# would score 99%.
#
# ## 8. The decision boundary
#
# Where does the neuron change its mind? At $\hat{y} = 0.5$, and the sigmoid gives 0.5 when its
# input is **zero**. So the **decision boundary** is the set of points where
#
# $$W_0 x_0 + W_1 x_1 + b = 0$$
#
# It is tempting to put 0.5 on the right-hand side. But 0.5 is the threshold for the *output*. A
# *score* of 0.5 gives $\sigma(0.5) \approx 0.62$, so that line would lie inside setosa's side.
#
# The equation describes a straight line. To draw it, solve it for $x_1$.
#
# **Example.** With $W = (-1, 2)$ and $b = 1$, the boundary is $-x_0 + 2x_1 + 1 = 0$. That gives
# $x_1 = 0.5\,x_0 - 0.5$: a slope of 0.5 and an intercept of −0.5.
#
# ### Your turn: `decision_boundary`
#
# Do the same with letters in place of the numbers.


# %%
def decision_boundary(W, b):
    """The line x₁ = slope·x₀ + intercept on which the neuron's output ŷ is exactly 0.5.

    W: flat array of two weights, for x₀ and for x₁; the second is never 0
    b: one number, the bias

    Returns (slope, intercept). W and b may be integers, even when the result is not.
    Do not round the result.
    """
    ### BEGIN SOLUTION
    return -W[0] / W[1], -b / W[1]
    ### END SOLUTION


# %%
border = decision_boundary(W_fit.copy(), b_fit)
pictures.boundary(perceptron, W_fit, b_fit, border, X, y)

# Three flowers from the meadow: sepal length and width in cm. Add your own.
found = np.array([[4.9, 3.4], [6.4, 2.8], [5.4, 3.1]])
for flower, belief in zip(found, plots.vector(perceptron(found, W_fit, b_fit))):
    print(f"{flower[0]} cm by {flower[1]} cm: setosa with probability {belief:.2f}")

# %% [markdown]
# Your line follows the pale band, where the neuron is least sure. One setosa with an unusually
# narrow sepal lies on the wrong side. The shuffle put it in the test set, so the neuron never saw
# anything like it. A perfect score in training is no promise about new flowers.
#
# A single neuron can only ever draw a straight boundary. That suits these two species. Where a
# curve is needed, you connect many neurons in layers, with the bends of section 1, and train them
# just as you did here.
#
# ## What to remember
#
# - A neuron is a weighted sum, a bias and an activation. Without a non-linear activation, layers
#   add nothing.
# - The sigmoid turns a score into a probability, and the cross-entropy judges that probability.
# - Shuffle before you split, and keep each example with its label.
# - The boundary lies where the score is 0, which is where the probability is 0.5.
#
# A model, a loss, a gradient and a loop: you have now written every part of a learning machine.
