"""What the two GitHub exports share: the repository that each student starts from."""

from gradelab.authoring.source import LabSource
from gradelab.files import Tree, as_bytes
from gradelab.publish.handout import handout_files

# Pinned, since the sandbox depends on the image's kernel and its library on Python's version.
IMAGE = "ubuntu-24.04"
PYTHON = "3.14"

_IGNORED = ".ipynb_checkpoints/\n.OTTER_LOG\n.venv/\n__pycache__/\n"
_HANDING_IN = """
## Handing in

Commit the notebook and push it. Each push is graded: {where}.
That score is provisional. Your final grade comes from the same checks on other numbers.
"""


def template(source: LabSource, where_the_score_is: str) -> Tree:
    files = handout_files(source)
    readme = as_bytes(files["README.md"]).decode() + _HANDING_IN.format(where=where_the_score_is)
    return {**files, "README.md": readme, ".gitignore": _IGNORED}
