"""The files of a lab's handout, and those of its private dist/ folder."""

from gradelab.authoring.source import LabSource
from gradelab.files import ENGINE, Tree, read_text
from gradelab.labcheck.key import Key
from gradelab.labcheck.storage import dumps

from .notebooks import notebook_text, solved_notebook, student_notebook
from .otter_files import autograder_zip, hidden_tests, public_tests

_TOOLS = """
# For the notebook and its checks. Your graded functions cannot use these.
ipylab
ipywidgets
jupyterlab
"""

_README = """\
# {title}

```sh
python -m pip install -r requirements.txt
jupyter lab {lab}.ipynb
```

Answer each question in its cell, and run the `check` cell below it. Keep the
notebook in this folder: it needs the files beside it. To check everything from a terminal:

```sh
python -m pip install otter-grader
otter check {lab}.ipynb
```

When you are done, save the notebook and hand in `{lab}.ipynb`.
"""


def support_files(source: LabSource) -> Tree:
    """What the notebook needs beside it: the data, the picture modules and the checker."""
    checker = sorted((ENGINE / "labcheck").glob("*.py"))
    return {
        **source.files,
        **{f"labcheck/{path.name}": read_text(path) for path in checker},
        "labcheck/key.json": dumps(source.public_key) + "\n",
    }


def handout_files(source: LabSource) -> Tree:
    lab = source.lab
    return {
        f"{lab.name}.ipynb": notebook_text(student_notebook(source)),
        **support_files(source),
        **public_tests(source.public_key),
        "requirements.txt": lab.settings.requirements_text.rstrip() + "\n" + _TOOLS,
        "README.md": _README.format(title=source.lesson.title, lab=lab.name),
    }


def private_files(source: LabSource, key: Key) -> Tree:
    graded_with: Tree = {
        **support_files(source),
        **hidden_tests(key),
        "labcheck/hidden.json": dumps(key.without_solutions()),
    }
    return {
        "solution.ipynb": notebook_text(solved_notebook(source)),
        **graded_with,
        "autograder.zip": autograder_zip(source.lab.settings, graded_with),
    }
