"""Builds the gradebooks that go with the downloads in `intake.layouts`."""

from intake.layouts import canvas_id, email, full_name, moodle_id, number

CANVAS_COLUMN = "Lab 1: Linear Regression (8812)"


def canvas_export(grades, points="20.00"):
    """`grades` maps each student to what this lab's cell holds."""
    lines = [
        f"Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (8811),{CANVAS_COLUMN},Current Score",
        ",,,,,Manual Posting,,",
        f"    Points Possible,,,,,5.00,{points},(read only)",
    ]
    for student, grade in grades.items():
        first, last = full_name(student).split()
        ids = f"{canvas_id(student)},{number(student):06},{student}"
        lines.append(f'"{last}, {first}",{ids},"Section A",4.50,{grade},90.00')
    lines.append('"Student, Test",9999,,0a1b2c,"Section A",,,')
    return "".join(f"{line}\r\n" for line in lines).encode()


def moodle_worksheet(grades, times=None):
    """`times` maps a student to a text such as "Saturday, 2 January 2027, 10:00 AM"."""
    lines = [
        'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade",'
        '"Grade can be changed","Last modified (submission)","Last modified (grade)",'
        '"Feedback comments"'
    ]
    for student, grade in grades.items():
        who = f'"Participant {moodle_id(student)}","{full_name(student)}",{email(student)}'
        when = (times or {}).get(student, "-")
        lines.append(f'{who},"Submitted for grading",{grade},100.00,Yes,"{when}",-,')
    return "".join(f"{line}\n" for line in lines).encode("utf-8-sig")
