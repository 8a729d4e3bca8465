"""What is slow only the first time, done once in the warm process and not in every guest."""

import gc
import io
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import Any


def _use_pandas(pandas: Any) -> None:
    table = pandas.DataFrame({"a": [1.0, 2.0], "b": [3, 4]})
    scaled = (table - table.mean()).apply(abs) / table.max()
    repr((pandas.DataFrame(scaled.to_numpy()) * pandas.Series([1, 2])).describe())


def _use_pyplot(pyplot: Any) -> None:
    figure = pyplot.figure(figsize=(1, 1))
    try:
        figure.savefig(io.BytesIO())
        axes = figure.subplots()
        axes.plot([0, 1], label="line")
        axes.scatter([0], [1])
        axes.hist([0, 1])
        axes.legend()
    finally:
        pyplot.close(figure)


# A first use imports more modules and fills caches. It changes no setting and draws no number.
_first_uses = {"pandas": _use_pandas, "matplotlib.pyplot": _use_pyplot}


def import_all(modules: Iterable[str]) -> None:
    for name in modules:
        if name not in sys.modules:
            with suppress(ImportError):  # the lab does not list it
                import_module(name)


def warm(modules: Iterable[str]) -> None:
    import_all(modules)
    for name in sorted(_first_uses.keys() & sys.modules.keys()):
        with suppress(Exception):  # under a lab's odd settings, each guest meets that for itself
            _first_uses.pop(name)(sys.modules[name])
    gc.freeze()  # a collection in a guest would copy every page that it touches
