"""`gradelab update`."""

from pathlib import Path

from gradelab.authoring import updating
from gradelab.authoring.course import Course
from gradelab.terminal import say, say_some


def update(root: Path) -> None:
    done = updating.update(Course.at(root))
    say(f"Updated {len(done.changes)} file(s)." if done.changes else "No file was changed.")
    lists = {
        "Now as shipped:": [name for name, each in done.changes.items() if each is not None],
        "Removed, since they are no longer shipped:": [
            name for name, each in done.changes.items() if each is None
        ],
        "Yours, and kept:": [name for name, is_behind in done.edited.items() if not is_behind],
        f"Yours, and kept. Merge their corrections by hand, from {Course.shipped().root}:": [
            name for name, is_behind in done.edited.items() if is_behind
        ],
        "Left as they were, since the new files do not fit yours. With them:": [
            f"{part}: {error}" for part, error in done.held_back.items()
        ],
    }
    for heading, lines in lists.items():
        say_some(heading, lines, most=len(lines))
    if done.changes:
        say(
            "",
            f"The seed is unchanged, and the old files are in {done.backup}.",
            "Next: `gradelab verify`, then `gradelab build`, and repeat any `gradelab export`. The "
            "next `grade` of a changed lab runs every submission again, and lists the scores that "
            "moved.",
        )
