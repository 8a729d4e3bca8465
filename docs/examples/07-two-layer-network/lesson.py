# %% [markdown]
# # A network with two layers
#
# A single neuron can only draw a straight line. Put a layer of neurons in front of it, and the line
# can bend. In this lab you build such a network from nothing but NumPy, and train it to name the
# species of an iris.
#
# **By the end you can**
#
# - tell from a table which classes will be hard to separate;
# - say why a network needs an activation, and why its weights start at random;
# - run a network forwards, and its gradient backwards;
# - train in small batches, and judge the result on flowers that the network has never seen.
#
# **Time:** about 2 hours. **You need:** the perceptron, the chain rule, and softmax.

# %%
# %load_ext gradelab.authoring

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pictures

import plots

plots.use_style()

iris = pd.read_csv("data/iris.csv", index_col="id")
MEASUREMENTS = ["sepal_length", "sepal_width", "petal_length", "petal_width"]  # in cm
shuffled = iris.sample(frac=1, random_state=3)
train, test = shuffled[:110], shuffled[110:]
iris.groupby("species").head(2)

# %% [markdown]
# ## 1. Look before you model
#
# Start with the simplest question: how far does each species reach on one measurement?
#
# **Example.** If two roses are 3 and 5 cm wide and a daisy is 4 cm, the table of ranges is
#
# | | min | max |
# |:--|--:|--:|
# | daisy | 4 | 4 |
# | rose | 3 | 5 |
#
# *pandas tip:* `groupby` splits a table by the values in a column, and `agg` takes a list of
# names such as `"mean"`.


# %%
def ranges(table, column):
    """A DataFrame with a row per species, labelled by its name, and the columns "min" and "max".

    table: a DataFrame with a column "species". column: the name of the column to measure.
    """
    ### BEGIN SOLUTION
    return table.groupby("species")[column].agg(["min", "max"])
    ### END SOLUTION


# %% [markdown]
# A species whose range touches no other can be recognised by that measurement alone. The others
# need a model. Two ranges **overlap** if each starts no later than the other ends, so the rose and
# the daisy above do.


# %%
def overlapping(table, column):
    """The set of the names of the species whose range in `column` overlaps another species's.

    Ranges that share only an end count as overlapping. The set may be empty.
    """
    ### BEGIN SOLUTION
    spans = ranges(table, column)
    return {
        one
        for one in spans.index
        for other in spans.index.drop(one)
        if spans["min"][one] <= spans["max"][other] and spans["min"][other] <= spans["max"][one]
    }
    ### END SOLUTION


# %%
for measurement in MEASUREMENTS:
    print(f"{measurement:13}", sorted(overlapping(iris, measurement)))

# %% [markdown]
# Setosa stands apart by its petals. No single measurement separates the other two.
#
# A network learns best when its inputs are of one size. Set `X_train` to the four `MEASUREMENTS` of
# the flowers in `train`, as a 110 × 4 array in which each column has had its `centre` subtracted,
# and has been divided by its `spread`. The test flowers are scaled by those *same* numbers: the
# model may learn nothing from them, not even their mean.

# %%
centre = train[MEASUREMENTS].to_numpy().mean(axis=0)
spread = train[MEASUREMENTS].to_numpy().std(axis=0)
X_test = test[MEASUREMENTS].sub(centre).div(spread).to_numpy()
y_train, y_test = train["species"].to_numpy(str), test["species"].to_numpy(str)

# %%
### BEGIN SOLUTION
X_train = (train[MEASUREMENTS].to_numpy() - centre) / spread
### END SOLUTION

# %% [markdown]
# ## 2. The network
#
# ![Four inputs, a hidden layer of five neurons, and three outputs](network.svg)
#
# Each row of $X$ is a flower. Its $n$ features feed $h$ **hidden** neurons, and those feed one
# output for each of the $k$ species:
#
# $$H = \tanh(X W_1 + b_1), \qquad P = \mathrm{softmax}(H W_2 + b_2).$$
#
# $W_1$ is $n \times h$ and $W_2$ is $h \times k$. Each neuron also has a bias of its own. How many
# numbers does the network in the picture have to learn?

# %%
### BEGIN SOLUTION
parameter_count = 4 * 5 + 5 + 5 * 3 + 3
### END SOLUTION

# %% [markdown]
# Suppose that we left out the $\tanh$. What could the network then do?
#
# - **a.** Nothing at all, since its gradients would be 0.
# - **b.** Just what it can do now, but more slowly.
# - **c.** No more than a network with no hidden layer.
# - **d.** Draw more kinds of border, since $H$ would no longer be held between −1 and 1.

# %%
### BEGIN SOLUTION
without_tanh = "c"
### END SOLUTION

# %% [markdown]
# ### Where to start
#
# The weights start small and random. How small? A neuron adds up $n$ inputs, and the spread of such
# a sum grows like $\sqrt{n}$. Weights with a standard deviation of $1 / \sqrt{n}$ undo that, and
# keep $\tanh$ off its flat ends, where it learns nothing. With 4 inputs, that is 0.5.
#
# No two students will draw the same numbers, so the check looks at their shapes and their spread.


# %%
def initialise(n, h, k, seed):
    """A dict of fresh parameters: "W1" (n, h), "b1" (h,), "W2" (h, k) and "b2" (k,).

    The biases are 0. Each matrix is random, with mean 0 and a standard deviation of 1 over the
    square root of its number of rows. The same integer seed gives the same weights.
    """
    ### BEGIN SOLUTION
    rng = np.random.default_rng(seed)
    return {
        "W1": rng.normal(0, n**-0.5, (n, h)),
        "b1": np.zeros(h),
        "W2": rng.normal(0, h**-0.5, (h, k)),
        "b2": np.zeros(k),
    }
    ### END SOLUTION


# %% [markdown]
# Why not start every weight at the same value, say 0.1? Answer in two or three sentences. Think
# about two hidden neurons: what does each compute, and how does each change in one step?

# %% [markdown]
# ### QUESTION why_random
# All hidden neurons would give the same output, and so receive the same gradient. They would stay
# copies of one another after every step, and the layer could do no more than one neuron.

# %% [markdown]
# ### Forwards
#
# `softmax` is given. Write the two formulas above for all flowers at once. The gradient will need
# $H$ again, so return it too.
#
# **Example.** With one feature $x = 1$, one hidden neuron, $W_1 = (2)$, $W_2 = (1, -1)$ and no
# biases, $H = \tanh 2 = 0.96$. The scores are 0.96 and −0.96, and $P = (0.87, 0.13)$.


# %%
def softmax(Z):
    powers = np.exp(Z - np.max(Z, axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


# %%
def forward(params, X):
    """The pair (H, P): the (m, h) hidden values and the (m, k) probabilities.

    params: a dict of arrays, as from `initialise`. X: (m, n) features.
    """
    ### BEGIN SOLUTION
    H = np.tanh(X @ params["W1"] + params["b1"])
    return H, softmax(H @ params["W2"] + params["b2"])
    ### END SOLUTION


# %% [markdown]
# ### Backwards
#
# The cost $J$ is the mean cross-entropy against the one-hot labels $Y$. Its slope along the output
# scores is the prediction minus the truth, shared out over the $m$ flowers:
#
# $$D_2 = \frac{P - Y}{m}.$$
#
# The chain rule carries that back one layer. Each hidden neuron gets the blame of the outputs that
# it feeds, through the same weights, times the slope of its own $\tanh$, which is $1 - H^2$:
#
# $$D_1 = (D_2 W_2^T) \odot (1 - H^2),$$
#
# where $\odot$ multiplies entry by entry. That is all there is to **backpropagation**. In either
# layer, the weights' gradient is the layer's input, transposed, times its $D$, and the biases'
# gradient is the sum of the rows of its $D$.


# %%
def backward(params, X, Y):
    """The gradients of J: a dict with the keys and the shapes of `params`.

    X: (m, n) features. Y: (m, k) one-hot labels.
    """
    ### BEGIN SOLUTION
    H, P = forward(params, X)
    D2 = (P - Y) / len(X)
    D1 = (D2 @ params["W2"].T) * (1 - H**2)
    return {"W1": X.T @ D1, "b1": D1.sum(axis=0), "W2": H.T @ D2, "b2": D2.sum(axis=0)}
    ### END SOLUTION


# %% [markdown]
# ## 3. Training
#
# A step need not look at every flower. A small **batch** gives a rough gradient at a fraction of
# the cost. A **generator** suits this well: it hands over one batch with `yield`, and carries on
# from there when it is asked for the next.
#
# **Example.** Five rows in batches of two give `[0, 1]`, `[2, 3]`, `[4]`, then `[0, 1]` again, and
# so on for ever.


# %%
def batches(m, size):
    """Yield the row numbers of each batch, in order, starting again after row m - 1. It never ends.

    A round's last batch may be smaller. size may be larger than m.
    """
    ### BEGIN SOLUTION
    while True:
        for start in range(0, m, size):
            yield list(range(start, min(start + size, m)))
    ### END SOLUTION


# %% [markdown]
# When should training stop? A common rule is **patience**: stop once several losses in a row have
# failed to beat the best one before them.
#
# **Example.** With a patience of 2, the losses 5, 3, 4, 3 have stalled: neither of the last two is
# below 3. The losses 5, 3, 4, 2 have not.


# %%
def has_stalled(losses, patience):
    """True if none of the last `patience` losses is below the least of those before them.

    losses: a list of numbers of any sign. With no loss before those last ones, the answer is False.
    """
    ### BEGIN SOLUTION
    if len(losses) <= patience:
        return False
    return min(losses[-patience:]) >= min(losses[:-patience])
    ### END SOLUTION


# %% [markdown]
# Now put the parts together, in the form that scikit-learn uses: `fit` learns, and `predict`
# answers. The labels are words, so `fit` first turns them into one-hot rows; that part is given.
# Your network is judged as a real one would be: on flowers that it was not trained on.


# %%
class Network:
    """A classifier with one hidden layer. It must name 90% of unseen flowers rightly."""

    def __init__(self, hidden=8, alpha=0.3, steps=400, seed=0):
        self.hidden, self.alpha, self.steps, self.seed = hidden, alpha, steps, seed

    def fit(self, X, labels):
        """Learn self.params by `steps` steps of gradient descent, on batches of 16. Return self."""
        self.classes = np.unique(labels)
        Y = (labels[:, None] == self.classes).astype(float)
        ### BEGIN SOLUTION
        self.params = initialise(X.shape[1], self.hidden, Y.shape[1], self.seed)
        for _, rows in zip(range(self.steps), batches(len(X), 16)):
            for name, gradient in backward(self.params, X[rows], Y[rows]).items():
                self.params[name] = self.params[name] - self.alpha * gradient
        return self
        ### END SOLUTION

    def predict(self, X):
        """For each row of X, the most probable of self.classes."""
        ### BEGIN SOLUTION
        return self.classes[forward(self.params, X)[1].argmax(axis=1)]
        ### END SOLUTION


# %% [markdown]
# How does yours compare with a library's? scikit-learn is welcome here, outside your answer.

# %%
from sklearn.neural_network import MLPClassifier

theirs = MLPClassifier([8], "tanh", solver="lbfgs", alpha=0.1, max_iter=2000, random_state=0)
for owner, model in (("yours", Network()), ("scikit-learn", theirs)):
    named = np.ravel(model.fit(X_train, y_train).predict(X_test))
    print(f"{owner:13} {np.sum(named == y_test)} of {len(y_test)} unseen flowers")

# %% [markdown]
# Here is your network on the two sepal measurements alone, where the species are hardest to tell
# apart. Watch the borders bend as the hidden layer grows.

# %%
pictures.regions(Network, plots.matrix(X_train)[:, :2], y_train, hidden=(1, 3, 16))

# %% [markdown]
# One hidden neuron can only cut the plane into parallel bands. More of them can curve a border, but
# that wins few flowers here: two species truly overlap, and no border can part them.
#
# ## 4. How long should it train?
#
# Train a fresh `Network` for 1, 3, 10, 30, 100, 300 and 1000 steps. Plot its accuracy on the
# training flowers and on the test flowers against the number of steps, as two labelled lines. A
# logarithmic axis will help.

# %%
### QUESTION learning_curve
counts = [1, 3, 10, 30, 100, 300, 1000]
networks = [Network(steps=count).fit(X_train, y_train) for count in counts]
for name, X, y in (("training", X_train, y_train), ("test", X_test, y_test)):
    plt.semilogx(counts, [np.mean(each.predict(X) == y) for each in networks], "o-", label=name)
plt.xlabel("steps")
plt.ylabel("accuracy")
plt.legend()
plt.show()

# %% [markdown]
# Most of the learning is over within a hundred steps. A deep network differs from yours in size
# only: it has more layers, and the same step backwards carries $D$ through each of them.
