"""The floor: fork a warm process and run a notebook's own cells. No sandbox, checks or output."""

import json
import os
import sys
from importlib import import_module
from pathlib import Path

from gradelab.grade.pool import usable_cores


def run_cells(path: Path) -> None:
    namespace: dict[str, object] = {}
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["metadata"].get("gradelab", {}).get("role") in ("setup", "answer"):
            exec("".join(cell["source"]), namespace)


def main() -> None:
    """Run in a handout's folder, with the folder of submissions as the argument."""
    sys.path.insert(0, os.getcwd())
    for module in ("numpy", "pandas", "matplotlib.pyplot"):
        import_module(module)
    failures = running = 0
    for path in sorted(Path(sys.argv[1]).iterdir()):
        if running == usable_cores():
            failures, running = failures + bool(os.wait()[1]), running - 1
        if os.fork() == 0:
            run_cells(path)
            os._exit(0)
        running += 1
    sys.exit(bool(failures + sum(os.wait()[1] for _ in range(running))))


if __name__ == "__main__":
    main()
