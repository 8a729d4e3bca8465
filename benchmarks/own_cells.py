"""The cells that students add for themselves: plots, training runs and prints."""

import random

_CURVE = """\
import matplotlib.pyplot as plt

my_xs = np.linspace(-{small}, {small}, 200)
plt.figure(figsize=(6, 4))
for my_scale in (0.5, 1, {small}):
    plt.plot(my_xs, np.tanh(my_scale * my_xs), label=f"scale {{my_scale}}")
plt.xlabel("input")
plt.title("My own picture")
plt.legend()
plt.show()"""

_PANELS = """\
import matplotlib.pyplot as plt

my_points = np.random.default_rng({seed}).normal(size=(300, 2))
my_figure, (my_left, my_right) = plt.subplots(1, 2, figsize=(9, 4))
my_left.scatter(my_points[:, 0], my_points[:, 1], s=8)
my_right.hist(my_points[:, 0], bins=20)
my_left.set_title("points")
plt.tight_layout()
plt.show()"""

_TRAINING = """\
my_rng = np.random.default_rng({seed})
my_inputs = my_rng.normal(size=(200, 4))
my_targets = my_inputs @ my_rng.normal(size=4) + my_rng.normal(size=200) / 10
my_weights, my_history = np.zeros(4), []
for my_step in range({steps}):
    my_errors = my_inputs @ my_weights - my_targets
    my_weights -= 0.01 * my_inputs.T @ my_errors / len(my_targets)
    my_history.append(np.mean(my_errors**2))
    if my_step % 50 == 0:
        print(f"step {{my_step}}: cost {{my_history[-1]:.5f}}, weights {{my_weights}}")"""

_SAVED_CURVE = f"""\
import matplotlib.pyplot as plt

{_TRAINING}
plt.plot(my_history)
plt.ylabel("cost")
plt.grid(True)
plt.savefig("my_costs.png")
plt.show()"""

_TABLE = """\
import pandas as pd

my_table = pd.DataFrame(np.random.default_rng({seed}).normal(size=(50, 4)), columns=list("abcd"))
print(my_table.describe())
display(my_table.head())"""


def own_cell(rng: random.Random, example: str) -> str:
    """`example` is code whose last statement calls the student's own answer."""
    numbers = {
        "seed": rng.randrange(10**6),
        "small": rng.randint(2, 6),
        "steps": rng.choice([500, 1000, 2000, 5000]),
    }
    kinds = [_CURVE, _PANELS, _TRAINING, _SAVED_CURVE, _TABLE]
    trial = f'print("trying it out")\n{example}'
    return rng.choice([trial, *(each.format(**numbers) for each in kinds)])
