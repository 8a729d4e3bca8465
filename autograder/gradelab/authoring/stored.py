"""An author's arguments in the form that a key stores; labcheck.arguments restores them."""

import inspect
from typing import Any

import numpy as np
import pandas as pd

from gradelab.labcheck.reach import operands

from .checks import Limited
from .code import function_source


def stored(value: Any, references: dict[str, Any], name: str) -> Any:
    """Raises TypeError for what a key cannot hold. `name` is given to a lambda."""
    if isinstance(value, Limited):
        return {**stored(value.function, references, name), "max_calls": value.calls}
    if value is None or isinstance(value, int | float | str | np.generic):
        return value.item() if isinstance(value, np.generic) else value
    if isinstance(value, pd.DataFrame):
        return {"table": value.to_dict("list"), "index": value.index.tolist()}
    if isinstance(value, list | tuple):
        return {"array": np.array(value, dtype=float).tolist(), "dtype": "float"}
    if isinstance(value, np.ndarray | pd.Series):
        array = np.asarray(value)
        kinds = {"f": "float", "i": "int", "u": "int", "b": "bool"}
        return {"array": array.tolist(), "dtype": kinds.get(array.dtype.kind, "str")}
    if not inspect.isfunction(value):
        raise TypeError(f"a {type(value).__name__} cannot be an argument")
    if value in references.values():
        return {"own": value.__name__}
    name = name if value.__name__ == "<lambda>" else value.__name__
    outside = inspect.getclosurevars(value)
    free = {
        each: stored(content, references, each)
        for each, content in sorted({**outside.globals, **outside.nonlocals}.items())
        if content is not np and _reads(value, each)
    }
    return {"code": function_source(value, name), "name": name, "free": free}


def _reads(function: Any, name: str) -> bool:
    """Some Pythons also report a global that merely shares an attribute's name."""
    return name in function.__code__.co_freevars or name in operands(function, "LOAD_GLOBAL")
