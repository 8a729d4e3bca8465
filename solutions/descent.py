"""What the checks of both gradient-descent questions share. Students never get this file."""

from typing import Any

import hints
from gradelab.authoring import Draw, QuestionChecks, edit
from mistakes import add_hard_coded_rate, add_step_mistakes

MAX_COST_CALLS = 250  # the short cases take under 50 steps, so only an endless loop gets here


def long_way(rng: Draw, slope: float) -> tuple[list[float], float, float]:
    """theta, alpha and eps for about 1,050 equal steps down the cost |θ₀|.

    The last one crosses 0, and lowers the cost by a tenth of a step.
    """
    alpha = rng.number(0.01, 0.02)
    step = alpha * slope
    return [round((rng.randint(1030, 1060) + 0.55) * step, 6), 1], alpha, round(step / 4, 6)


def other_readings(result: Any) -> list[Any]:
    """The stopping step may be left out of the log; after a rise, either θ may be returned."""
    theta, log = result
    readings = [[theta, log[:-1]]]
    if len(log) > 1 and not log[-1][0] <= log[-2][0]:
        readings += [[log[-2][1], log], [log[-2][1], log[:-1]]]
    return readings


def add_descent_rule(q: QuestionChecks, cost: str, gradient: str) -> None:
    """The readings and mistakes of the rule. `cost` and `gradient` are the reference's calls."""
    step = f"theta = theta - alpha * {gradient}"
    stop = "not previous - cost > eps"
    loop = "    while True:\n"
    finish = "return theta, log"
    line = "\n        "
    q.also_accept(other_readings)
    q.mistake(
        "Update not simultaneous",
        "Each θⱼ must move by the slope measured at the same, old θ. Take the whole gradient "
        "first, and only then change any of them.",
        edit(
            step,
            f"theta = np.array(theta, dtype=float){line}for j in range(len(theta)):"
            f"{line}    theta[j] -= alpha * {gradient}[j]",
        ),
    )
    q.mistake(
        "Gradient always taken at the start",
        "The slope changes as θ moves, so it must be measured again in every step, at the "
        "current θ.",
        edit(step, "theta = theta - alpha * slope", loop, f"    slope = {gradient}\n{loop}"),
    )
    q.mistake(
        *hints.GRADIENT_NEVER_RESET,
        edit(
            step,
            f"total = total + {gradient}{line}theta = theta - alpha * total",
            loop,
            f"    total = 0\n{loop}",
        ),
    )
    add_step_mistakes(q, "alpha")
    q.mistake(
        "Step replaces theta",
        "θ becomes the step itself, and where it was is lost. `=-` is not `-=`: it assigns a "
        "negative number.",
        edit("theta = theta - alpha", "theta = -alpha"),
    )
    q.mistake(
        "One step too few",
        "The step that changes the cost by at most `eps` still counts: return the θ it leads to.",
        edit(finish, "return log[-2][1], log"),
    )
    q.mistake(
        "One step too many",
        "You move θ once more after the stopping rule is met. Test the rule after each step, "
        "before taking the next.",
        edit(finish, f"{step}{line}    return theta, [*log, [{cost}, theta]]"),
        edit(finish, f"{step}{line}    {finish}"),
    )
    q.mistake(
        "Stops after the first step",
        "Your loop ends although the cost is still falling. Does your `return` wait for the "
        "stopping rule? And is the fall the old cost minus the new one, not the other way round?",
        edit(stop, "True"),
        edit(stop, "cost - previous <= eps"),
    )
    q.mistake(
        "Previous cost never updated",
        "You compare every new cost with the very first one. After each step, the new cost "
        "becomes the one to compare with.",
        edit(stop, "not log[0][0] - cost > eps"),
    )
    q.mistake(
        "Stops on a small cost",
        "The lowest cost is rarely near 0. `eps` limits the change of the cost in one step, "
        "not the cost itself.",
        edit(stop, "cost < eps"),
        edit(stop, "cost < eps or not cost < previous"),
    )
    q.mistake(
        "No stop when the cost rises",
        "With too large an α the cost grows by more than `eps` at every step. Stop as soon as a "
        "step does not lower it.",
        edit(stop, "abs(previous - cost) <= eps"),
        edit(stop, "not abs(previous - cost) > eps"),
    )
    q.mistake(
        "No stop on NaN",
        "Every comparison with NaN is false, so a test that asks whether to stop never says yes. "
        "Ask whether to go on, or test for NaN.",
        edit(stop, "previous - cost <= eps"),
    )
    q.mistake(
        "Goes on at a change of exactly eps",
        "The rule says at most `eps`, which includes a change of exactly `eps`.",
        edit(stop, "not previous - cost >= eps"),
    )
    q.mistake(
        "Every log entry is the same theta",
        "`-=` changes an array in place, so the log holds one array many times over. Log a copy, "
        "or make a new array in each step.",
        edit(
            "theta = theta - alpha",
            "theta -= alpha",
            "    log = [",
            "    theta = np.array(theta, dtype=float)\n    log = [",
        ),
    )
    q.mistake(
        "Log without its start",
        "The log begins with the cost and θ from before the first step.",
        edit("log = [[cost, theta]]", "log = []"),
    )
    q.mistake(
        "Log pairs out of step",
        "In each entry of the log, the cost must be that of the θ beside it. One of your two is "
        "from before the step, and the other from after it.",
        edit(step, f"old = theta{line}{step}", "append([cost, theta])", "append([cost, old])"),
        edit("append([cost, theta])", "append([previous, theta])"),
    )
    q.mistake(
        "Log holds only costs",
        "Each entry of the log is a pair: the cost, and the θ that has this cost.",
        edit("log = [[cost, theta]]", "log = [cost]", "append([cost, theta])", "append(cost)"),
    )
    q.mistake(
        "Log entries reversed",
        "In each entry of the log the cost comes first, then θ.",
        edit("[cost, theta]", "[theta, cost]"),
    )
    q.general("results-in-the-wrong-order", edit(finish, "return log, theta"))


def add_hard_coded_arguments(q: QuestionChecks, cost: str) -> None:
    add_hard_coded_rate(q, "alpha", 0.01, 0.001, 0.0001)
    q.mistake(
        *hints.HARD_CODED_START,
        edit(f"cost = {cost}", f"theta = np.zeros(len(theta)); cost = {cost}"),
    )
