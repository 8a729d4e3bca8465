"""Imported once by a watch, so that each of its proofs starts with the libraries loaded."""

import gc
from contextlib import suppress
from importlib import import_module

from .startup import prepare_for_labs

_USUAL = "gradelab.verify.proof IPython.core.interactiveshell pandas matplotlib.figure"

gc.set_threshold(100_000)
prepare_for_labs()
for _name in _USUAL.split():
    with suppress(ImportError):  # the course does without it
        import_module(_name)
gc.freeze()
