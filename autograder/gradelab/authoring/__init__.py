"""What a lab's checks.py is written with. docs/authoring.md is the guide."""

from .checks import Lab, QuestionChecks, edit, limited
from .draw import Draw

__all__ = ["Draw", "Lab", "QuestionChecks", "edit", "limited"]
