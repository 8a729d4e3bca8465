"""Pictures shared by the labs."""


def use_style() -> None:
    """Set the look of every picture."""
