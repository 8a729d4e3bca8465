"""Times as a platform writes them, in the language of whoever downloaded them."""

from contextlib import suppress
from datetime import datetime
from functools import cache

# Moodle's and Brightspace's. These take a hundredth of the time that the general reader does.
_ENGLISH = ("%A, %d %B %Y, %I:%M %p", "%b %d, %Y %I:%M %p")


@cache
def recorded_time(text: str) -> datetime | None:
    """For a date that spells out its month. The time is the one on the wall, with no zone."""
    for layout in _ENGLISH:
        with suppress(ValueError):
            return datetime.strptime(text, layout)
    import dateparser

    return dateparser.parse(text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
