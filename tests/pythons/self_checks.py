"""Run in a handout's folder, on any Python: the self-check of each answer in answers.json."""

import json
import linecache
import os
import sys
from pathlib import Path

sys.path.insert(0, os.getcwd())
told = []
for name, cells in json.loads(Path("answers.json").read_bytes()):
    namespace = {"__name__": "__main__"}
    start = "import numpy as np\nfrom labcheck.notebook import check, check_all"
    last = f"shown = check({name!r})" if name else "shown = check_all()"
    for number, source in enumerate([start, *cells, last]):
        filename = f"<cell {len(told)}-{number}>"
        linecache.cache[filename] = (0, None, source.splitlines(True), filename)
        exec(compile(source, filename, "exec"), namespace)
    assert namespace["shown"]._repr_html_()
    told.append(repr(namespace["shown"]))
Path("told.json").write_text(json.dumps(told))
