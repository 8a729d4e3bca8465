"""Sample classes, and the files that grading one leaves."""

import random


def mixed_class(sampler, size):
    rng = random.Random(size)
    notebooks = {}
    for n in range(size):
        answers = sampler.right_in_style(n)
        name = rng.choice(list(answers))
        if n % 2:
            answers[name] = rng.choice(sampler.mistakes[name])[1]
        notebooks[f"student-{n:03}"] = sampler.notebook(answers)
    return notebooks


def hanging(sampler):
    return sampler.notebook(
        {**sampler.references, "mse": sampler.with_body("mse", "while True:\n        pass")}
    )


def outputs(out):
    files = (path for path in out.rglob("*") if path.is_file() and ".gradelab" not in path.parts)
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}
