"""How much more time than usual a lab's answers get, going by its own solution."""

import time
from collections.abc import Sequence

from gradelab.labcheck.execution import STATEMENT_SECONDS
from gradelab.labcheck.key import Question
from gradelab.labcheck.runner import CPU_SECONDS, run_probes
from gradelab.labcheck.trials import HONEST_SHARE
from gradelab.sandbox.runner import NOTEBOOK_FACTOR

from .imported import ImportedTests
from .loading import LESSON_SECONDS, LoadedLab
from .workspace import as_in_the_notebook

# Few and far apart, so that one lab nearly always gets the same.
FACTORS = (1, 4, 16, 64)


def time_factor(source: LoadedLab, questions: Sequence[Question]) -> int:
    """The least under which the solution takes only its honest share of every limit."""
    statements = source.statement_seconds
    shares = [max(statements, default=0), sum(statements) / NOTEBOOK_FACTOR]
    shares = [each / STATEMENT_SECONDS for each in shares]
    with as_in_the_notebook(source.lab):
        for question in questions:
            declared = source.declared[question.name]
            cases = declared.cases if isinstance(declared, ImportedTests) else question.cases
            started = time.process_time()
            run_probes([e.probe for e in cases if not e.long], source.namespace, LESSON_SECONDS)
            shares.append((time.process_time() - started) / CPU_SECONDS)
    return next((each for each in FACTORS if max(shares) <= HONEST_SHARE * each), FACTORS[-1])
