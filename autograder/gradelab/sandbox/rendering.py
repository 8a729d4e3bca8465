"""Nobody sees what a guest's cells show, so their pictures and tables need not be rendered."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from gradelab.labcheck.quiet import do_nothing


class Rendering:
    """Real, until `skip` is called."""

    def __init__(self, shell: Any) -> None:
        self._formatter, self._is_wanted = shell.display_formatter, False

    def skip(self) -> None:
        self._replace(self._formatter, "format", lambda *_, **__: ({"text/plain": ""}, {}))
        if not (module := sys.modules.get("matplotlib.figure")):
            return
        figure, save = module.Figure, module.Figure.savefig

        def save_blank(own: Any, *args: Any, **kwargs: Any) -> None:
            save(figure(own.get_size_inches(), own.dpi), *args, **kwargs)

        self._replace(figure, "savefig", save_blank)
        self._replace(figure, "tight_layout", do_nothing)
        self._replace(
            sys.modules["matplotlib.backend_bases"].FigureCanvasBase, "draw_idle", do_nothing
        )

    @contextmanager
    def for_real(self) -> Iterator[None]:
        before, self._is_wanted = self._is_wanted, True
        try:
            yield
        finally:
            self._is_wanted = before

    def _replace(self, owner: Any, name: str, cheap: Callable[..., Any]) -> None:
        real = getattr(owner, name)

        def either(*args: Any, **kwargs: Any) -> Any:
            return (real if self._is_wanted else cheap)(*args, **kwargs)

        setattr(owner, name, either)
