"""For the commands that load a lab. It must come before they import the libraries."""

import os
import sys
from typing import Any

# Their importers do without them. The first compiles grammars for a second, to check web addresses.
_UNUSED = ("rfc3987_syntax", "jupytext.sync_contentsmanager", "jupytext.async_contentsmanager")


def prepare_for_labs() -> None:
    modules: dict[str, Any] = sys.modules
    for name in _UNUSED:
        modules.setdefault(name, None)
    # As in the sandbox. Once OpenMP has started threads, it hangs in a fork.
    os.environ["OMP_NUM_THREADS"] = "1"
