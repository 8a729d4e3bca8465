"""From what an author forbids to the rule that a key stores."""

import builtins
import sys
from importlib.util import find_spec
from types import ModuleType

from gradelab.errors import UserError
from gradelab.labcheck.rules import LOOPS, find

from .blame import caller

_SHORT_NAMES = {"np": "numpy", "pd": "pandas", "scikit-learn": "sklearn"}


def rule_for(thing: object) -> str:
    """`LOOPS`, or a module's or a function's full name."""
    if isinstance(thing, str):
        first, dot, rest = thing.partition(".")
        first = _SHORT_NAMES.get(first, first)
        path = f"builtins.{first}" if hasattr(builtins, first) else first + dot + rest
        is_package = not rest and first.isidentifier() and find_spec(first)
        if thing == LOOPS or find(path) is not None or is_package:
            return path
    elif isinstance(thing, ModuleType):
        return thing.__name__
    else:
        name, home = (
            getattr(thing, "__name__", ""),
            str(getattr(thing, "__module__", "")).split("."),
        )
        # By its shortest public name, which is the same in every version.
        for module in (".".join(home[:length]) for length in range(1, len(home) + 1)):
            if getattr(sys.modules.get(module), name, None) is thing:
                return f"{module}.{name}"
    raise UserError(
        f'{caller()}: {thing!r} cannot be forbidden. Give "loops", a library\'s function such as '
        'np.polyfit, or the name of an installed package such as "sklearn".'
    )
