from gradelab.authoring import Lab, as_is, edit, held_out

lab = Lab()

# Tables, text and sets

GARDEN = pd.DataFrame(
    {"species": ["rose", "daisy", "rose", "tulip", "tulip"], "width": [3, 4, 5, 7, 6]}
)


def some_flowers(rng):
    return rng.rows(iris), rng.choice(MEASUREMENTS)


def beds(rng):
    """Five species under random names: two overlap, two only touch, and one stands apart."""
    names = [f"bed {number}" for number in rng.sample(range(100), 5)]
    widths = rng.number() + np.array([0, 2, 1, 3, 4, 5, 6, 7, 7, 9])
    return pd.DataFrame({"species": np.repeat(names, 2), "width": widths}), "width"


q = lab.question(ranges, points=2)
q.case("some flowers", example=(GARDEN, "width"), draw=some_flowers)
q.right(
    lambda table, column: table.pivot_table(column, "species", aggfunc=["max", "min"]).droplevel(
        1, axis=1
    )
)
q.right(edit('groupby("species")', 'groupby("species", sort=False)'))
q.wrong(edit('["min", "max"]', '["min", "mean"]'))

q = lab.question(overlapping, points=2)
q.case("some flower beds", example=(GARDEN, "width"), draw=beds)
q.mistake("Overlaps itself", "Every range overlaps itself. Skip that pair.", edit(".drop(one)", ""))
q.right(edit("{\n", "[\n", "}", "]"))


@q.right
def _(table, column):
    spans = ranges(table, column)
    touches = spans.apply(lambda r: (spans["min"] <= r["max"]) & (spans["max"] >= r["min"]), axis=1)
    return set(spans.index[touches.sum(axis=1) > 1])


# Variables, and a multiple choice

q = lab.question("X_train", points=2)
q.mistake("Not centred", "Subtract first, then divide.", edit(" - centre", ""))
q.right(lambda: (train[MEASUREMENTS] - centre) / spread)

q = lab.question("parameter_count", points=1)
q.mistake("No biases", "Each neuron has a bias, too.", lambda: 4 * 5 + 5 * 3)
q.mistake("Biases on the inputs", "An input is a number, not a neuron.", edit("+ 3", "+ 3 + 4"))

lab.choice(
    "without_tanh",
    points=1,
    options="abcd",
    why={
        "a": "A linear function has a slope, too.",
        "b": "Put the formula for H into the one for P, and multiply out.",
        "d": "Put the formula for H into the one for P, and multiply out.",
    },
)

# Properties, where no one result is right


def wide_layers(rng):
    return rng.randint(20, 30), rng.randint(80, 100), rng.randint(8, 12), rng.randrange(1000)


def spread_of(matrix):
    return lambda params, *_: params[matrix].std() * len(params[matrix]) ** 0.5


q = lab.question(initialise, points=4)
q.property(
    "the largest bias",
    lambda params, *_: max(abs(params["b1"]).max(), abs(params["b2"]).max()),
    at_most=0,
    example=(2, 3, 4, 0),
    draw=wide_layers,
)
q.property(
    "the weights' mean, in standard deviations",
    lambda params, *_: max(abs(params[W].mean()) / params[W].std() for W in ("W1", "W2")),
    at_most=0.25,
    draw=wide_layers,
    hint="Random weights should be negative as often as positive.",
)
for matrix in ("W1", "W2"):
    q.property(
        f"the spread of {matrix}, times the root of its number of rows",
        spread_of(matrix),
        between=(0.8, 1.2),
        draw=wide_layers,
    )
q.property(
    "one seed gives the same weights twice",
    lambda both, *_: np.array_equal(*both),
    draw=wide_layers,
    use=lambda initialise, *sizes: [initialise(*sizes)["W1"] for _ in range(2)],
)
q.right(edit("np.random.default_rng(seed)", "np.random.RandomState(seed)"))
q.right(edit("rng.normal(0, n**-0.5,", "rng.uniform(-((3 / n) ** 0.5), (3 / n) ** 0.5,"))
q.wrong(edit("rng.normal(0, n**-0.5, (n, h))", "np.zeros((n, h))"))
q.wrong(edit("n**-0.5", "1 / n"))
q.wrong(edit("h**-0.5", "n**-0.5"))
q.wrong(edit("(seed)", "()"))

lab.written(
    "why_random",
    points=2,
    rubric={"Equal weights give equal outputs": 1, "Equal gradients keep them equal": 1},
)

# Dicts, and rules of method

TINY = {"W1": [[2, -1]], "b1": [0, 1], "W2": [[1, -1, 0], [2, 0, 1]], "b2": [0, 1, -1]}


def a_network(rng):
    X, Y = rng.rows(X_train, np.eye(3)[pd.factorize(y_train)[0]], count=6)
    shapes = {"W1": rng.matrix(4, 5), "b1": rng.vector(5), "W2": rng.matrix(5, 3)}
    return {**shapes, "b2": rng.vector(3)}, X.round(2), Y


def nudged_cost(nudge, params, X, Y):
    ends = np.cumsum([each.size for each in params.values()])
    parts = zip(params.items(), np.split(nudge, ends[:-1]), strict=True)
    moved = {name: each + part.reshape(each.shape) for (name, each), part in parts}
    return -np.sum(Y * np.log(forward(moved, X)[1])) / len(X)


q = lab.question(forward, points=4, returns=("H", "P"))
q.forbid("loops")
q.case("some flowers", example=(TINY, [[1], [-2]]), draw=lambda rng: a_network(rng)[:2])
q.mistake("No activation", "Without tanh, two layers act as one.", edit("np.tanh", ""))
q.mistake("Scores for probabilities", "Each row of P should add up to 1.", edit("softmax", ""))
q.mistake(
    "A bias left out",
    "Each layer adds its bias.",
    edit(' + params["b1"]', ""),
    edit(' + params["b2"]', ""),
)
q.right(edit('X @ params["W1"]', 'np.dot(X, params["W1"])'))
q.right(edit('H @ params["W2"]', 'np.einsum("mh,hk->mk", H, params["W2"])'))
q.wrong(edit('X @ params["W1"]', 'np.array([x @ params["W1"] for x in X])'))

q = lab.question(backward, points=4)
q.forbid("loops")
q.case("some flowers", example=(TINY, [[1], [-2]], [[0, 0, 1], [1, 0, 0]]), draw=a_network)
q.slope_of("the cost", nudged_cost)
q.mistake("No slope of tanh", "The blame passes through tanh, too.", edit(" * (1 - H**2)", ""))
q.mistake(
    "Slope of the sigmoid", "That slope is another activation's.", edit("(1 - H**2)", "H * (1 - H)")
)
q.mistake("No averaging", "J is a mean over the flowers.", edit(" / len(X)", ""))
q.mistake("Averages twice", "D already holds the 1/m.", edit(".sum(", ".mean("))
q.right(edit("(1 - H**2)", '(1 / np.cosh(X @ params["W1"] + params["b1"]) ** 2)'))
q.right(edit("D1.sum(axis=0)", "np.ones((1, len(X))) @ D1"))

# A generator, and a truth value

q = lab.question(batches, points=2, first=7)
q.case(
    "a short last batch",
    example=(5, 2),
    draw=lambda rng: (rng.randrange(31, 900, 10), rng.choice([20, 30, 40])),
)
q.case(
    "one batch is enough",
    example=(3, 4),
    draw=lambda rng: (rng.randint(4, 30), rng.randint(31, 999)),
)
q.mistake("One round only", "After the last batch, start again.", edit("while True:", "if True:"))
q.mistake("Runs past the end", "There is no row m.", edit("min(start + size, m)", "start + size"))
q.right(edit("list(range(start, min(start + size, m)))", "np.arange(m)[start : start + size]"))
q.right(edit("list(range(start, min(start + size, m)))", "range(m)[start : start + size]"))


def losses_ending(*last):
    """Falling losses, then these, which are counted from the least so far."""

    def draw(rng):
        falling = sorted(rng.vector(rng.randint(5, 8), -5, 5), reverse=True)
        return as_is([*falling, *(falling[-1] + each for each in last)]), len(last)

    return draw


q = lab.question(has_stalled, points=2)
q.case(
    "an early best",
    example=(as_is([5, 1, 4, 3, 2]), 1),
    draw=lambda rng: (as_is([5, 4, rng.number(), 3, 3, 3]), 2),
)
q.case("no better than before", example=(as_is([5, 3, 4, 3]), 2), draw=losses_ending(1, 0))
q.case("a best at the start", draw=lambda rng: (as_is([2.5, rng.number(), 3, 4]), 3))
q.case("only worse", example=(as_is([5, -3, -1]), 1), draw=losses_ending(2, 1, 3))
q.case("a new best", example=(as_is([3, 2, 4, 5]), 3), draw=losses_ending(-1, 9, 2))
q.case(
    "too early to tell",
    example=(as_is([3, 4]), 2),
    draw=lambda rng: (as_is([*rng.vector(3)]), 3),
)
q.case("a late best", example=(as_is([5, 4, 1, 3, 0]), 1), draw=losses_ending(4, -2))
q.right(lambda losses, patience: np.argmin(losses) < len(losses) - patience)
q.right(lambda losses, patience: len(losses) - losses.index(min(losses)) > patience)

# A class, judged on held-out flowers

# These eight lie among another species, so whether a right network names them is luck.
CLEAR = iris.drop([71, 73, 78, 84, 107, 120, 134, 135])


def unseen_flowers(rng):
    """With the names and the columns shuffled, so that nothing can be looked up."""
    flowers = rng.rows(CLEAR, count=130)
    X = ((flowers[MEASUREMENTS] - centre) / spread)[rng.sample(MEASUREMENTS, 4)].to_numpy().round(2)
    labels = np.array(rng.sample(["ash", "elm", "oak"], 3))[pd.factorize(flowers["species"])[0]]
    return X[:80], labels[:80], X[80:], held_out(labels[80:])


q = lab.question(
    Network,
    points=4,
    use=lambda Network, X, labels, unseen: Network().fit(X, labels).predict(unseen),
)
q.forbid("sklearn")
q.property(
    "the accuracy on unseen flowers",
    lambda predicted, X, labels, unseen, truth: np.mean(predicted == truth),
    at_least=0.9,
    draw=unseen_flowers,
    hint="A third is what guessing gives. Does each step move every parameter downhill?",
)
q.right(edit("self.params[name] = self.params[name] - ", "self.params[name] -= "))
q.right(edit("return self.classes[", "return list(self.classes[", "(axis=1)]", "(axis=1)])"))
q.wrong(edit("- self.alpha", "+ self.alpha"))
q.wrong(
    edit(
        "self.classes[forward(self.params, X)[1].argmax(axis=1)]",
        "forward(self.params, X)[1].argmax(axis=1)",
    )
)


@q.wrong
class _:
    def fit(self, X, labels):
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression().fit(X, labels)


lab.written(
    "learning_curve",
    points=2,
    rubric={"Both accuracies, from fresh networks": 1, "Labelled axes and a legend": 1},
)
