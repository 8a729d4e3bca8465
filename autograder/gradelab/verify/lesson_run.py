"""Running a whole lesson, pictures and all, with only what a student has beside it."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gradelab.authoring.source import LabSource
from gradelab.build.handout import support_files
from gradelab.files import read_text, write_tree

LESSON_SECONDS = 300
_RUN = (
    "import faulthandler, runpy, sys; from IPython.display import display; "
    "faulthandler.dump_traceback_later(float(sys.argv[1]), exit=True); "
    "runpy.run_path('lesson.py', {'display': display}, '__main__')"
)


def lesson_problems(source: LabSource) -> Iterator[str]:
    lab = source.lab
    with tempfile.TemporaryDirectory() as folder:
        write_tree(
            Path(folder), {**support_files(source), "lesson.py": read_text(source.lesson.path)}
        )
        done = subprocess.run(
            [sys.executable, "-c", _RUN, str(LESSON_SECONDS)],
            cwd=folder,
            env={**os.environ, "MPLBACKEND": "agg", "PYTHONUTF8": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        frames = [
            (Path(file).name, line)
            for file, line in re.findall(r'File "(.+?)", line (\d+)', done.stderr)
            if Path(folder, file).is_file() and Path(folder, file).parent.samefile(folder)
        ]
    if done.returncode:
        timed_out = "Timeout (" in done.stderr  # and then the innermost frame is listed first
        name, line = (frames or [("lesson.py", "1")])[0 if timed_out else -1]
        path = lab.folder / name if (lab.folder / name).exists() else lab.course.solutions / name
        error = done.stderr.strip().rpartition("\n")[2]
        cause = f"still running after {LESSON_SECONDS} s" if timed_out else error
        yield f"{path}, line {line}: the solved lesson stops here ({cause}). Fix that line."
