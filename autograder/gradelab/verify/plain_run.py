"""Grading the author's own notebook in a fresh Python, where there is no sandbox to do it in."""

import subprocess
import sys
import tempfile
from pathlib import Path

from gradelab.authoring.loading import LESSON_SECONDS
from gradelab.authoring.source import LabSource
from gradelab.errors import UserError
from gradelab.files import read_text, write_tree
from gradelab.grade.results import Result
from gradelab.labcheck.execution import RunOptions
from gradelab.labcheck.key import Key
from gradelab.labcheck.rerun import START
from gradelab.labcheck.saved_file import SavedNotebook
from gradelab.labcheck.seeding import Seeding
from gradelab.labcheck.storage import dumps, loads
from gradelab.publish.handout import support_files


def grade_plainly(source: LabSource, key: Key, cells: list[str]) -> Result:
    """As the handout's last cell does, but on all of `key`'s cases."""
    notebook = SavedNotebook("solution.ipynb", [["code", each] for each in cells], 0)
    settings = source.lab.settings.otter
    seeding = Seeding(settings["seed"], settings["seed_variable"])
    with tempfile.TemporaryDirectory() as name:
        folder, exchange = Path(name, "lab"), Path(name, "exchange.json")
        write_tree(folder, {**support_files(source), "labcheck/key.json": dumps(key)})
        write_tree(exchange.parent, {exchange.name: dumps([notebook, RunOptions(), seeding])})
        try:
            subprocess.run(
                [sys.executable, "-c", START, exchange],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=LESSON_SECONDS * key.time_factor,
            )
            questions = loads(read_text(exchange.with_suffix(".out")))[0]
        except (subprocess.TimeoutExpired, UserError):
            raise UserError(
                f"{source.lab.lesson_file}: run from top to bottom, it ends Python or cannot be "
                "stopped. Run it in Jupyter to find the cell."
            ) from None
    return Result("solution", key.lab, "graded", 0, questions=questions)
