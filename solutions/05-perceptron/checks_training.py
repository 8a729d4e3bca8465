"""The training loop. Run by checks.py, with its names."""

import hints
import mistakes
from edges import add_negatives, add_tiny
from gradelab.authoring import edit


def training(rng, features=2, epochs=None, start=None):
    X, y = flowers(rng, features)
    W, b = start or neuron(rng, features)
    return X, y, W, b, rng.number(0.003, 0.006), rng.randint(3, 5) if epochs is None else epochs


def long_training(rng):
    """Two flowers that cannot be told apart, so that no output comes near 0 or 1."""
    return [[1], [1]], [0, 1], *neuron(rng, 1), rng.number(0.003, 0.006), rng.randint(102, 106)


def written_out(X, y, W, b, lr, epochs):
    W = np.array(W, dtype=float)
    losses = np.zeros(epochs)
    for epoch in range(epochs):
        p = 1 / (1 + np.exp(-(X.dot(W) + b)))
        losses[epoch] = -np.sum(y * np.log(p + 1e-6) + (1 - y) * np.log(1 - p + 1e-6))
        for j in range(len(W)):
            W[j] -= lr * np.sum((p - y) * X[:, j])
        b -= lr * np.sum(p - y)
        print(epoch, losses[epoch])
    return W, b, losses


q = lab.question(train_perceptron, points=8, returns=("W", "b", "losses"), tolerance=CLIPPING)
q.case("a few epochs", example=(TINY_X, TINY_Y, [-1, 2], 1.0, 0.1, 2), draw=training)
q.edge("no epochs", draw=lambda rng: training(rng, epochs=0))
q.edge("four features", draw=lambda rng: training(rng, 4))
q.edge("whole numbers as the start", draw=lambda rng: training(rng, start=(np.array([-1, 2]), -1)))
add_negatives(q, train_perceptron, "X", "W", "b")
add_tiny(q, train_perceptron, "W", "b", "lr")
q.edge("over 100 epochs", draw=long_training, long=True)

LINE = "\n        "
LOOP, PREDICT = "    for _ in range(epochs):", "y_hat = perceptron(X, W, b)"
RECORD, SLOPES = "losses.append(cross_entropy(y, y_hat))", "perceptron_gradients(X, y, y_hat)"
MOVE_W, MOVE_B = "W = W - lr * dW", "b = b - lr * db"
q.mistake(
    "Bias never updated",
    "The bias is a parameter like the weights, and takes a step in every epoch too.",
    edit(MOVE_B, ""),
)
q.mistake(
    "Weights never updated",
    "Your weights end where they began. Check that each step is stored back in `W`.",
    edit(MOVE_W, ""),
    edit(MOVE_W, "", MOVE_B, ""),
)
mistakes.add_step_mistakes(q, "lr")
mistakes.add_hard_coded_rate(q, "lr", 0.1, 0.01, 0.002)
q.mistakes["climbs-instead-of-descending"].answers.append(edit("b - lr", "b + lr"))
q.mistakes["learning-rate-unused"].answers.append(edit("lr * db", "db"))
mistakes.add_early_return(q, train_perceptron)
q.mistake(
    "Step replaces the parameters",
    "Each parameter becomes the step itself, and where it was is lost. `=-` is not `-=`: it "
    "assigns a negative number.",
    edit("= W - ", "= -", "= b - ", "= -"),
)
q.mistake(*hints.HARD_CODED_START, edit(LOOP, f"    W, b = np.zeros(X.shape[1]), 0\n{LOOP}"))
q.mistake(
    "Step divided by m",
    "This lab's loss is a sum, so the gradient is used as it comes, with no averaging.",
    edit("lr *", "lr / len(y) *"),
)
q.mistake(
    "Update not simultaneous",
    "Both steps must come from the same predictions. Take both gradients first, and only then "
    "change W and b.",
    edit(MOVE_B, "b = b - lr * np.sum(perceptron(X, W, b) - y)"),
    edit(MOVE_W, "", MOVE_B, f"{MOVE_B}{LINE}W = W - lr * X.T @ (perceptron(X, W, b) - y)"),
)
q.mistake(
    "Gradient always taken at the start",
    "The predictions change as W and b move, so they must be made again in every epoch.",
    edit(PREDICT, "", LOOP, f"    {PREDICT}\n{LOOP}"),
    edit(SLOPES, "slopes", LOOP, f"    {PREDICT}\n    slopes = {SLOPES}\n{LOOP}"),
)
q.mistake(
    *hints.GRADIENT_NEVER_RESET,
    edit(
        *(LOOP, f"    dW = db = 0\n{LOOP}"),
        *(SLOPES, "dW + X.T @ (y_hat - y), db + np.sum(y_hat - y)"),
    ),
)
q.mistake(*hints.GRADIENT_FROM_THRESHOLDED_OUTPUT, edit("(X, y, y_hat)", "(X, y, y_hat >= 0.5)"))
q.mistake(
    "Labels and predictions swapped",
    "Both the loss and the gradients take the true labels before the predictions. Check "
    "your calls.",
    edit("(y, y_hat)", "(y_hat, y)"),
)
q.mistake(
    "Loss taken after the update",
    "Each loss belongs to the parameters that its epoch starts with, so the first is the loss of "
    "the untrained neuron.",
    edit(RECORD, "", MOVE_B, f"{MOVE_B}{LINE}{PREDICT}{LINE}{RECORD}"),
)
q.mistake(
    "One loss too many",
    "There is one loss for each epoch, and no extra one before the loop or after it.",
    edit("    return", f"    {PREDICT}\n    {RECORD}\n    return"),
    edit(LOOP, f"    {PREDICT}\n    {RECORD}\n{LOOP}"),
)
q.mistake(
    "Only the last loss kept",
    "The list needs a loss from every epoch. Make it before the loop, and add to it inside.",
    edit("b, losses", "b, losses[-1:]"),
)
q.mistake(
    "Mean loss recorded",
    "Your steps are right, but the losses are averages. This lab's cross-entropy is a sum.",
    edit("(y, y_hat))", "(y, y_hat) / len(y))"),
)
q.mistake(
    "One epoch too few",
    "`range(n)` starts at 0 and already runs n times. Check both ends of your loop.",
    edit("range(epochs)", "range(1, epochs)"),
)
q.mistake(
    "One epoch too many",
    "Counting from 0 up to and including `epochs` makes one pass more than asked for.",
    edit("range(epochs)", "range(epochs + 1)"),
)
q.mistake(
    "Losses not returned",
    "Your parameters are right. The list of losses is the third thing to return.",
    edit(", losses", ""),
)
q.mistake(
    "Results mixed up",
    "The values are right. Compare the order after your `return` with the docstring.",
    edit("W, b, losses", "b, W, losses"),
    edit("W, b, losses", "losses, W, b"),
)
q.mistake(
    "Integer weights changed in place",
    "An array of integers cannot take a step with a fraction, and `-=` writes into the array as it "
    "is. Make a new array in each step, or turn W into floats first.",
    edit("W = W - ", "W -= "),
    edit(MOVE_W, "W[:] = W - lr * dW"),
)
q.general("results-in-the-wrong-order", edit("W, b, losses", "losses, b, W"))
q.general("returns-nothing", edit("    return W, b, losses", ""))
q.right(written_out)


@q.right
def _(features, labels, weights, bias, rate, rounds):
    A = np.matrix(np.column_stack([features, np.ones(len(labels))]))
    theta, history = np.matrix([*weights, bias], dtype=float).T, []
    while len(history) < rounds:
        p = np.asarray(sigmoid(A * theta)).ravel()
        history.append(cross_entropy(labels, p))
        theta -= rate * A.T * np.matrix(p - labels).T
    return theta[:-1], theta[-1], history
