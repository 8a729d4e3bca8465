"""Run in a handout's folder: runs a notebook in IPython, and fails at its first error."""

import json
import os
import sys
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

os.environ["MPLBACKEND"] = "agg"
sys.path.insert(0, os.getcwd())
shell = InteractiveShell.instance()
for cell in json.loads(Path(sys.argv[1]).read_bytes())["cells"]:
    if cell["cell_type"] == "code":
        shell.run_cell(cell["source"]).raise_error()
