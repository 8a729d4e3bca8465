"""Harmless versions of what a notebook can use and a guest cannot."""

import builtins
import sys
import time
from collections.abc import Callable
from concurrent import futures
from types import ModuleType
from typing import Any


class _Inert:
    """Stands in for IPython's shell and display tools: magics and `!` commands do nothing."""

    def __call__(self, *args: object, **kwargs: object) -> "_Inert":
        return self

    def __getattr__(self, name: str) -> "_Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self


class _InlineExecutor(futures.Executor):
    """A guest may start no thread or process, so a pool's tasks run one after another."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> futures.Future[Any]:
        future: futures.Future[Any] = futures.Future()
        future.set_result(task(*args, **kwargs))
        return future


def install() -> None:
    inert = _Inert()
    vars(builtins).update(get_ipython=inert, display=inert, exit=sys.exit, quit=sys.exit)
    display = ModuleType("IPython.display")
    vars(display)["__getattr__"] = inert.__getattr__
    package = ModuleType("IPython")
    # Matplotlib and pandas ask this for a running shell, and must be told that there is none.
    vars(package).update(display=display, get_ipython=lambda: None, version_info=(9, 0, 0))
    sys.modules.update({"IPython": package, "IPython.display": display})
    vars(time)["sleep"] = inert
    vars(futures).update(ThreadPoolExecutor=_InlineExecutor, ProcessPoolExecutor=_InlineExecutor)
