# %% [markdown]
# # Linear regression

# %%
import numpy as np
import pandas as pd
import pictures

import plots

plots.use_style()

cities = pd.read_csv("data/data01_train.csv", names=["population", "profit"])
x = cities["population"].to_numpy(copy=True)  # in 10,000s of people
y = cities["profit"].to_numpy(copy=True)  # in 10,000s of dollars
m = len(cities)

test_cities = pd.read_csv("data/data01_test.csv", names=["population", "profit"])
x_test = test_cities["population"].to_numpy(copy=True)
y_test = test_cities["profit"].to_numpy(copy=True)

print(f"{m} cities to learn from, {len(test_cities)} kept aside for testing")
cities.head()


# %%
def h(theta, x):
    """The hypothesis: the height of the line θ₀ + θ₁x at x.

    theta: flat array of two numbers, the intercept θ₀ and the slope θ₁
    x:     one number, or a flat array of any length

    Returns a number for a number, and an array with one prediction per entry for an array.
    Arrays may hold integers.
    """
    ### BEGIN SOLUTION
    return theta[0] + theta[1] * x
    ### END SOLUTION


# %%
def J(h, theta, x, y):
    """The cost Σr² / (2m), where r is prediction minus y and m is the number of examples.

    h:     the hypothesis, called as h(theta, x); use the one passed in, which may be any function
    theta: flat array of the parameters for h
    x, y:  flat arrays of m inputs and m true values, for any m from 1 up

    Returns one number. Arrays may hold integers.
    """
    ### BEGIN SOLUTION
    residuals = h(theta, x) - y
    return np.sum(residuals**2) / (2 * len(y))
    ### END SOLUTION


# %%
def gradient(h, theta, x, y):
    """The gradient of the cost, [Σr / m, Σrx / m], where r is prediction minus y.

    h:     the hypothesis, called as h(theta, x); use the one passed in, which may be any function
    theta: flat array of two numbers, θ₀ and θ₁
    x, y:  flat arrays of m inputs and m true values, for any m from 1 up

    Returns an array of two numbers: the slope of the cost along θ₀, then along θ₁.
    Arrays may hold integers, even when the result does not.
    """
    ### BEGIN SOLUTION
    residuals = h(theta, x) - y
    return np.array([np.mean(residuals), np.mean(residuals * x)])
    ### END SOLUTION


# %%
def gradient_descent(h, cost_fun, theta, x, y, alpha, eps):
    """Step against your `gradient`, θ₀ and θ₁ at once, until the cost stops falling.

    h:        the hypothesis, called as h(theta, x)
    cost_fun: the cost, called as cost_fun(h, theta, x, y)
              Use the h and cost_fun passed in, which may be any functions.
    theta:    flat array of two numbers, where to start; it may hold integers
    x, y:     flat arrays of m inputs and m true values, for any m from 1 up
    alpha:    the learning rate
    eps:      the tolerance, 0 or more

    Stop after the first step that changes the cost by at most eps, or does not lower it
    (the cost rises, or becomes infinite or NaN). That can be the very first step.

    Returns (theta, log): the final θ, and a list of [cost, theta] pairs, the start first and
    then one per step, each with the θ of that moment. You may log the stopping step or not.
    If it raised the cost, you may return the θ from before it or after it.
    """
    ### BEGIN SOLUTION
    cost = cost_fun(h, theta, x, y)
    log = [[cost, theta]]
    while True:
        theta = theta - alpha * gradient(h, theta, x, y)
        previous, cost = cost, cost_fun(h, theta, x, y)
        log.append([cost, theta])
        if not previous - cost > eps:  # any comparison with NaN is false
            return theta, log
    ### END SOLUTION


# %%
def predict(theta, population):
    """The profit in dollars that the line forecasts for a city.

    theta:      flat array of θ₀ and θ₁, fitted on data that counts people and dollars in 10,000s
    population: one number, the city's population in people (such as 35000)

    Returns one number, in dollars, not rounded. A loss is negative.
    """
    ### BEGIN SOLUTION
    return h(theta, population / 10_000) * 10_000
    ### END SOLUTION


# %%
def mse(expected, predicted):
    """The mean squared error Σr² / m, where r is predicted minus expected.

    expected, predicted: flat arrays of m numbers each, for any m from 1 up; they may hold integers

    Returns one number.
    Raises ValueError when the lengths differ, even when one of them is 1.
    """
    ### BEGIN SOLUTION
    if len(expected) != len(predicted):
        raise ValueError("expected and predicted differ in length")
    return np.mean((predicted - expected) ** 2)
    ### END SOLUTION
