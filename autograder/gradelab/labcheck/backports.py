"""What Python 3.9 lacks. It is macOS's own, so students have it."""

from __future__ import annotations

import sys

if sys.version_info >= (3, 10):
    from functools import partial
    from typing import cast

    STANDARD_MODULES = sys.stdlib_module_names
    strict_zip = cast("type[zip]", partial(zip, strict=True))  # type: ignore[type-arg]
else:
    import os
    import pkgutil

    _library = os.path.dirname(os.__file__)
    _folders = [_library, f"{_library}/lib-dynload", f"{sys.base_prefix}/DLLs"]
    STANDARD_MODULES = {
        *sys.builtin_module_names,
        *(e.name for e in pkgutil.iter_modules(_folders)),
    }

    def strict_zip(*iterables):
        lists = [list(each) for each in iterables]
        if len(set(map(len, lists))) > 1:
            raise ValueError("zip() arguments differ in length")
        return zip(*lists)
