"""The files of a lab's handout, and those of its private dist/ folder."""

import ast

from gradelab.authoring.blame import blaming_the_author
from gradelab.authoring.source import LabSource
from gradelab.course import ENGINE
from gradelab.files import read_text
from gradelab.labcheck.key import Key

from .notebooks import notebook_text, solved_notebook, student_notebook
from .otter_files import autograder_zip, hidden_tests, public_tests

Files = dict[str, str | bytes]

_TOOLS = """
# For the notebook and its checks. Your graded functions cannot use these.
ipywidgets
jupyterlab
otter-grader
"""

_README = """\
# {title}

```sh
python -m pip install -r requirements.txt
jupyter lab {lab}.ipynb
```

Fill in each function marked `# YOUR CODE HERE`, and run the `check` cell below it. Keep the
notebook in this folder: it needs the files beside it. To check everything from a terminal:

```sh
otter check {lab}.ipynb
```

When you are done, save the notebook and hand in `{lab}.ipynb`.
"""


def support_files(source: LabSource) -> Files:
    """What the notebook needs beside it: the data, the picture modules and the checker."""
    checker = sorted((ENGINE / "labcheck").glob("*.py"))
    return {
        **{f"data/{name}": content for name, content in source.lab.data.items()},
        **_imported_modules(source),
        **{f"labcheck/{path.name}": read_text(path) for path in checker},
        "labcheck/key.json": source.public_key.to_json() + "\n",
    }


def handout_files(source: LabSource) -> Files:
    lab = source.lab
    return {
        f"{lab.name}.ipynb": notebook_text(student_notebook(solved_notebook(source))),
        **support_files(source),
        **public_tests(source.public_key),
        "requirements.txt": lab.course.requirements_text.rstrip() + "\n" + _TOOLS,
        "README.md": _README.format(title=source.lesson.title, lab=lab.name),
    }


def private_files(source: LabSource, key: Key) -> Files:
    graded_with: Files = {**support_files(source), **hidden_tests(key)}
    return {
        "solution.ipynb": notebook_text(solved_notebook(source)),
        **graded_with,
        "autograder.zip": autograder_zip(source.lab.course, graded_with),
    }


def _imported_modules(source: LabSource) -> Files:
    """The course's own modules that the lesson imports, directly or through one another."""
    lab = source.lab
    paths = [*lab.course.solutions.glob("*.py"), *lab.folder.glob("*.py")]
    available = {path.stem: path for path in paths if path.stem not in ("lesson", "checks")}
    found: Files = {}
    pending: list[ast.AST] = [each.node for each in source.lesson.statements]
    while pending:
        for node in ast.walk(pending.pop()):
            names = [node.module] if isinstance(node, ast.ImportFrom) else []
            names += [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for name in names:
                if name in available and f"{name}.py" not in found:
                    found[f"{name}.py"] = text = read_text(available[name])
                    with blaming_the_author(lab.course.solutions):
                        pending.append(ast.parse(text, available[name]))
    return found
