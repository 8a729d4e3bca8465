"""Generated students, made from a lab's own right answers and known mistakes."""

import json
import random
import re
from collections.abc import Iterable, Mapping
from copy import deepcopy
from functools import cached_property
from itertools import cycle
from typing import Any

from gradelab.authoring.source import LabSource
from gradelab.labcheck.assessment import assess_here
from gradelab.publish.notebooks import student_notebook
from gradelab.verify.mutants import mutants

CLASS_SIZE = 40
_RIGHT_STUDENTS = 4
_OWN_CELL = """# Before trusting this, I wanted to see if averaging twice changes anything at all.
def running_means(numbers):
    means, total = [], 0
    for count, value in enumerate(numbers, 1):
        total += value
        means.append(round(total / count, 3))
    return means

# It only gets smoother, so the first pass is enough for what we need here.
print(running_means(running_means([4, 8, 15, 16]))[-1] > 0)"""
_RENAMED = {
    "running_means": "smooth",
    "numbers": "xs",
    "means": "out",
    "total": "acc",
    "count": "n",
}


class Sampler:
    def __init__(self, source: LabSource) -> None:
        self.source = source
        self.references = {name: each.source for name, each in source.lesson.references.items()}
        self.rights = {
            name: [
                self.references[name],
                *(source.code(name, each) for each in checks.right_answers),
            ]
            for name, checks in source.checks.items()
        }
        self.mistakes = {
            name: [
                (mistake.id, source.code(name, answer))
                for mistake in checks.mistakes.values()
                for answer in mistake.answers
            ]
            for name, checks in source.checks.items()
        }

    @cached_property
    def _handout(self) -> dict[str, Any]:
        handout: dict[str, Any] = json.loads(json.dumps(student_notebook(self.source)))
        return handout

    def notebook(
        self, answers: Mapping[str, str], extra_cells: Iterable[str] = ()
    ) -> dict[str, Any]:
        """The handout with these answers filled in, and any other cells added at the end."""
        notebook = deepcopy(self._handout)
        for cell in notebook["cells"]:
            about = cell["metadata"].get("gradelab", {})
            if about.get("role") == "answer":
                cell["source"] = answers.get(about["question"], cell["source"])
        blank: dict[str, Any] = {
            "cell_type": "code",
            "metadata": {},
            "outputs": [],
            "execution_count": None,
        }
        notebook["cells"] += [
            {**blank, "id": f"added-{number}", "source": source}
            for number, source in enumerate(extra_cells)
        ]
        return notebook

    def right_in_style(self, style: int) -> dict[str, str]:
        return {name: codes[style % len(codes)] for name, codes in self.rights.items()}

    def with_body(self, name: str, body: str) -> str:
        return f"{self.references[name].splitlines()[0]}\n    {body}"

    def _unnamed_mutant(self, name: str) -> str:
        """A wrong answer that no known mistake explains, if some mutant is one."""
        for mutant in mutants(self.references[name]):
            assessor = assess_here(self.source.public_key, self.source.with_answer(mutant.code))
            if assessor.result(name).behaviour and assessor.result(name).status == "failed":
                return mutant.code
        return self.references[name]

    def demo_class(self) -> dict[str, str]:
        """File name -> content: right answers, every known mistake, a few accidents, and a copy."""
        *_, last = self.references
        first, rng, odd = next(iter(self.references)), random.Random(0), self._unnamed_mutant(last)

        def right() -> dict[str, str]:
            return {name: rng.choice(codes) for name, codes in self.rights.items()}

        accidents = [
            {},
            {**right(), last: self.with_body(last, "while True:\n        pass")},
            {**right(), first: self.with_body(first, "import os\n    os._exit(1)")},
            {**right(), last: odd},
            {**right(), last: odd},
        ]
        mistaken = [right() for _ in range(CLASS_SIZE - _RIGHT_STUDENTS - len(accidents) - 3)]
        students = cycle(mistaken)
        for name, known in self.mistakes.items():
            each_once = list(dict(reversed(known)).values())[::-1]
            # The mistake listed first is made more often, as one always is in a real class.
            for code in [*each_once, *each_once[:1] * (len(each_once) // 5)][: len(mistaken)]:
                next(students)[name] = code
        copied, disguised = right(), re.sub(r"\w+", lambda e: _RENAMED.get(e[0], e[0]), _OWN_CELL)
        notebooks = [
            *(self.notebook(self.right_in_style(n + 1)) for n in range(_RIGHT_STUDENTS)),
            *(self.notebook(copied, [each]) for each in (_OWN_CELL, disguised)),
            *map(self.notebook, (*mistaken, *accidents)),
        ]
        page = (
            "<!DOCTYPE html>\n<html><body>A notebook's web page, saved by mistake.</body></html>\n"
        )
        return as_files(notebooks) | {f"student-{CLASS_SIZE:03}.ipynb": page}


def as_files(notebooks: Iterable[dict[str, Any]]) -> dict[str, str]:
    numbered = enumerate(notebooks, 1)
    return {f"student-{number:03}.ipynb": json.dumps(each, indent=1) for number, each in numbered}
