"""The two ways in which a command can fail through no fault of a student."""


class UserError(Exception):
    """Bad input. The message names the file, the cause and the next step."""


class GraderFault(Exception):
    """The grader or the machine failed. Never booked as a student's score."""
