"""What a lab's checks.py is written with. docs/authoring.md is the guide."""

from .answers import edit
from .checks import QuestionChecks
from .draw import Draw
from .inputs import as_is, held_out, limited
from .lab import Lab

__all__ = ["Draw", "Lab", "QuestionChecks", "as_is", "edit", "held_out", "limited"]


def load_ipython_extension(shell: object) -> None:
    """`%load_ext gradelab.authoring` lets a lesson run in Jupyter from its own folder."""
    from .workspace import enter_from_kernel

    enter_from_kernel()
