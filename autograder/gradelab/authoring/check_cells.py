"""The code cells that `build` adds to a lesson. Each works in a fresh kernel, or says why not."""

_FILES_MISSING = """\
The lab's files are missing. On Colab, run the cells again from the top. Elsewhere, "
        "move this notebook back into the folder that it came in, and restart the kernel."""
IMPORT_CHECKS = f"""\
# Run this cell to load the checks
try:
    from labcheck.notebook import check, check_all
except ImportError:
    from IPython.core.error import UsageError

    raise UsageError(
        "{_FILES_MISSING}"
    ) from None"""
_CALL = f"""\
try:
    import labcheck.notebook
except ImportError:
    print(
        "{_FILES_MISSING}"
    )
else:
    display(labcheck.notebook.CALL)"""
CHECK = "# Run this cell to check {0}\n" + _CALL.replace("CALL", 'check("{0}")')
CHECK_ALL = "# Run this cell to check everything\n" + _CALL.replace("CALL", "check_all()")
