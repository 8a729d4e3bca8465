"""Families of mistakes that questions in several labs share. Students never get this file.

`of` is a right answer that spells the formula out: `r = prediction - y`, then `np.sum` for each
sum and `/ len(y)` for each average. `looped` is one that adds up the examples in a loop.
"""

import hints
from gradelab.authoring import QuestionChecks, edit
from loops import Function, overwriting, returning_early, visiting

SQUARES, PER_EXAMPLE = "np.sum(r ** 2)", " / len(y)"


def add_early_return(q: QuestionChecks, *looped: Function) -> None:
    q.mistake(
        "Returns inside the loop",
        "Your loop ends after its first pass. Check the indentation of your `return`.",
        *map(returning_early, looped),
    )


def add_total_mistakes(q: QuestionChecks, looped: Function, *other_loops: Function) -> None:
    add_early_return(q, looped, *other_loops)
    q.mistake(
        "Only the last example counted",
        "Each pass of your loop replaces the total. It should add to it.",
        overwriting(looped),
    )


def add_skipped_examples(q: QuestionChecks, looped: Function) -> None:
    q.mistake(
        "Skips the first example",
        "Formulas count examples from 1, and Python from 0. Check where your loop starts.",
        visiting(looped, "1:"),
    )
    q.mistake(
        "Skips the last example",
        "`range(n)` already stops before n. Check where your loop ends.",
        visiting(looped, ":-1"),
    )


def add_average_mistakes(q: QuestionChecks, of: Function, m: int, halved: bool = False) -> None:
    """`m` is the size of the lesson's data. If `halved`, `of` ends in `/ 2 / len(y)`."""
    whole_divisor = f" / 2{PER_EXAMPLE}" if halved else PER_EXAMPLE
    q.mistake(
        "No averaging",
        "Your result grows with the number of examples. It should be an average over them.",
        *(edit(each, "", of=of) for each in sorted({PER_EXAMPLE, whole_divisor})),
    )
    q.mistake(
        "Multiplies by m",
        "Check what m divides. Python reads `1/2*m` from left to right, as half of m: to divide "
        "by a product, put it in brackets.",
        edit(whole_divisor, " / 2 * len(y)", of=of),
        edit(whole_divisor, " * len(y)", of=of),
    )
    q.mistake(*hints.HARD_CODED_M, edit("len(y)", str(m), of=of))
    q.general("uses-a-notebook-variable", edit("len(y)", "m", of=of))


def add_divisor_mistakes(q: QuestionChecks, of: Function) -> None:
    q.mistake(
        "Averages twice",
        "A mean has already divided by the number of examples.",
        edit("np.sum", "np.mean", of=of),
    )
    q.mistake(
        "Divides by m minus 1",
        "m − 1 belongs to a sample's variance. This is a plain average over all m examples.",
        edit("len(y)", "(len(y) - 1)", of=of),
    )


def add_square_mistakes(q: QuestionChecks, of: Function, averaged: bool = True) -> None:
    q.mistake(
        "Square of the sum",
        "Errors of opposite sign cancel when they are added first. Square each one, then add.",
        edit(SQUARES, "np.sum(r) ** 2", of=of),
        edit(SQUARES, "np.sum(r) ** 2 / len(y)", of=of),
    )
    q.mistake(
        "No square",
        "Large errors should count far more than small ones, whatever their sign. What does the "
        "formula do to each residual?",
        *(edit("r ** 2", each, of=of) for each in ("r", "-r", "np.abs(r)")),
    )
    q.mistake(
        "Only y squared",
        "`**` binds more tightly than `-`. Put the whole residual in brackets before squaring it.",
        edit("r ** 2", "r", "- y", "- y ** 2", of=of),
    )
    q.mistake(*hints.NO_SUM, edit("np.sum", "", of=of))
    of_the_mean = edit("return ", "return np.sqrt(", PER_EXAMPLE, f"{PER_EXAMPLE})", of=of)
    q.mistake(
        "Root taken",
        "The result stays in squared units: the formula has no square root. A norm takes one, too.",
        edit(SQUARES, "np.linalg.norm(r)", of=of),
        *([of_the_mean] if averaged else []),
    )
    q.general("caret-for-a-power", edit("r ** 2", "r ^ 2", of=of))


def add_halved_cost_mistakes(q: QuestionChecks, of: Function, looped: Function, m: int) -> None:
    """All that the cost J shares, with vectors and with matrices."""
    add_average_mistakes(q, of, m, halved=True)
    add_divisor_mistakes(q, of)
    add_square_mistakes(q, of)
    add_total_mistakes(q, looped)
    add_skipped_examples(q, looped)
    q.mistake(*hints.TRUE_VALUES_FORGOTTEN, edit(" - y", "", of=of))
    q.mistake(
        "No half",
        "That is the mean squared error. Look again at the whole denominator of J.",
        edit(" / 2", "", of=of),
    )


def add_gradient_mistakes(q: QuestionChecks, of: Function, m: int) -> None:
    add_average_mistakes(q, of, m)
    q.mistake(
        "Sign reversed",
        "A residual is the prediction minus the true value. The other way round, the gradient "
        "points downhill.",
        edit("r = ", "r = y - (", " - y", ")", of=of),
    )
    q.mistake(
        "Residuals squared",
        "The square belongs to the cost. Differentiating removes it.",
        edit("r = ", "r = (", " - y", " - y) ** 2", of=of),
    )


def add_factor_mistakes(q: QuestionChecks, of: Function) -> None:
    """For the gradient of a halved cost, in which the 2 and the ½ cancel."""
    q.mistake(
        "A stray 2",
        "Differentiating the square brings down a 2. What does it meet in J's denominator?",
        edit(PER_EXAMPLE, f" * 2{PER_EXAMPLE}", of=of),
    )
    q.mistake(
        "A stray half",
        "The ½ of J is used up when the square is differentiated.",
        edit(PER_EXAMPLE, f" / 2{PER_EXAMPLE}", of=of),
    )


def add_line_gradient_mistakes(q: QuestionChecks, of: Function, intercept: str, slope: str) -> None:
    """`of` returns a pair. The hints call the two parameters `intercept` and `slope`."""
    first, second = "np.sum(r)", "np.sum(r * x)"
    q.mistake(
        "Slope without its x",
        f"{slope} moves a prediction by more when x is large. By the chain rule, that shows in "
        "its slope.",
        edit(second, first, of=of),
    )
    q.mistake(
        "Both slopes weighted by x",
        f"{intercept} moves every prediction by the same amount, whatever x is.",
        edit(first, second, of=of),
    )
    q.mistake(
        "x outside the sum",
        "Each residual is weighted by its own x, so the product has to be taken before adding up.",
        *(edit(second, f"{first} * {each}", of=of) for each in ("x", "np.mean(x)", "np.sum(x)")),
    )
    q.mistake(
        "Only one part averaged",
        "One of your two slopes is a sum and the other an average. Treat them alike.",
        *(edit(each + PER_EXAMPLE, each, of=of) for each in (first, second)),
    )
    q.mistake(
        "Weighted by y",
        f"The weight is how fast a prediction changes with {slope}. The true values play no part "
        "in that.",
        edit("r * x", "r * y", of=of),
    )
    q.mistake(*hints.SUMMED_TO_ONE_NUMBER, edit("), ", ") + ", of=of))
    q.general("results-in-the-wrong-order", edit("len(y))", "len(y))[::-1]", of=of))


def add_step_mistakes(q: QuestionChecks, rate: str) -> None:
    """For a reference that steps by `- rate * slope`."""
    q.mistake(
        "Climbs instead of descending",
        "The gradient points uphill, and so do your steps. Which way should a step go?",
        edit(f"- {rate}", f"+ {rate}"),
    )
    q.mistake(
        "Learning rate unused",
        f"Your steps are as long as the whole gradient. `{rate}` should scale every one of them.",
        edit(f"{rate} * ", ""),
    )


def add_hard_coded_rate(q: QuestionChecks, rate: str, *usual_rates: float) -> None:
    q.mistake(
        "Hard-coded learning rate",
        f"You wrote in one particular rate. Use the `{rate}` that is passed in.",
        *(edit(f"{rate} *", f"{each} *") for each in usual_rates),
    )
