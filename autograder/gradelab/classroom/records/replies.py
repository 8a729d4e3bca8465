"""Where a student's feedback goes in the zip that their platform takes."""

from collections.abc import Mapping, Sequence

from gradelab.classroom.record import Attempt

from .people import Person

UPLOAD_STEPS = {
    "Canvas": "on the assignment's page, Re-Upload Submissions, with {}. Each upload adds another "
    "comment for every student in it.",
    "Moodle": "Upload multiple feedback files in a zip, with {}. The assignment needs the feedback "
    "type “Feedback files”.",
    "Brightspace": "in the assignment's submissions, Add Feedback Files, with {}. They arrive as "
    "drafts, for you to publish.",
}


def platform_of(address: str) -> str:
    if "/" not in address:
        return "Canvas"
    return "Moodle" if "_assignsubmission_" in address else "Brightspace"


def reply_address(
    person: Person, attempts: Sequence[Attempt], groups: Mapping[str, str]
) -> tuple[str, str]:
    """The path, or "" if there is none; and the group, if all of its members receive that file."""
    if number := person.ids.get("moodle"):
        # The member's own number, since a team's could be that of some other participant.
        name = "".join(char for char in person.name if char.isalnum() or char == " ").strip()
        return f"{name or 'Participant'}_{number}_assignsubmission_file_/feedback.html", ""
    # Canvas wants a file of the current submission, whichever attempt counts.
    for attempt in reversed(attempts):
        platform, _, account = attempt.sender.partition(" ")
        is_theirs = attempt.id in groups or person.ids.get(platform, account) == account
        if platform == "canvas" and is_theirs:
            return attempt.reply_to, groups.get(attempt.id, "")
        if platform == "brightspace" and is_theirs:
            return f"{attempt.reply_to}/feedback.html", ""
    return "", ""
