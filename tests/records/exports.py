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


MOODLE = {
    "en": 'Identifier,"Full name","Email address",Status,{}Grade,"Maximum Grade",'
    '"Grade can be changed","Last modified (submission)","Online text","Last modified (grade)",'
    '"Feedback comments"',
    "de": 'ID,"Vollständiger Name",E-Mail-Adresse,Status,{}Bewertung,Bestwertung,'
    '"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Texteingabe online",'
    '"Zuletzt geändert (Bewertung)","Feedback als Kommentar"',
    "ja": "ID,氏名,メールアドレス,ステータス,{}評点,最大評点,評定を変更できます,"
    "最終更新日時 (提出),オンラインテキスト,最終更新日時 (評定),フィードバックコメント",
}
MOODLE_WORDS = {
    "en": ("Participant ", "Submitted for grading", "100.00", "Yes"),
    "de": ("Teilnehmer/in", "Zur Bewertung abgegeben", '"100,00"', "Ja"),
    "ja": ("参加者", "評定のために提出済み", "100.00", "Yes"),
}


def moodle_worksheet(grades, times=(), status=(), comments=(), more=None, language="en"):
    """`times` maps a student to a text such as "Saturday, 2 January 2027, 10:00 AM".

    `more` maps the headings of further columns, which stand after the status, to their cells.
    """
    prefix, submitted, maximum, yes = MOODLE_WORDS[language]
    lines = [MOODLE[language].format("".join(f'"{each}",' for each in more or ()))]
    for student, grade in grades.items():
        who = f'"{prefix}{moodle_id(student)}","{full_name(student)}",{email(student)}'
        cells = [dict(status).get(student, submitted)]
        cells += [each.get(student, "") for each in (more or {}).values()]
        state = ",".join(f'"{each}"' for each in cells)
        when, comment = dict(times).get(student, "-"), dict(comments).get(student, "")
        lines.append(f'{who},{state},{grade},{maximum},{yes},"{when}",,-,"{comment}"')
    return "".join(f"{line}\n" for line in lines).encode("utf-8-sig")


def canvas_groups(groups):
    """The export of a group set. `groups` maps a group's name to its members."""
    return "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n" + (
        "".join(
            f'"{full_name(each)}",{canvas_id(each)},{number(each):06},{each},A,{group},{at},\n'
            for at, (group, members) in enumerate(groups.items(), 1)
            for each in members
        )
    )


BRIGHTSPACE_COLUMN = "Lab 1: Linear Regression Points Grade <Numeric MaxPoints:20 Weight:10>"


def brightspace_export(grades):
    lines = [
        "OrgDefinedId,Username,Last Name,First Name,Email,Quiz 1 Points Grade <Numeric "
        f"MaxPoints:5>,{BRIGHTSPACE_COLUMN},Lab 1: Linear Regression Weighted Grade,"
        "Calculated Final Grade Numerator,End-of-Line Indicator"
    ]
    for student, grade in grades.items():
        first, last = full_name(student).split()
        who = f"#{number(student):06},#{student},{last},{first},{email(student)}"
        lines.append(f"{who},4.5,{grade},0,4.5,#")
    return "".join(f"{line}\r\n" for line in lines).encode()


BLACKBOARD_COLUMN = "Lab 1: Linear Regression [Total Pts: 20 Score] |409586"


def blackboard_export(grades, separator=",", encoding="utf-8-sig"):
    rows = [
        [
            *("Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"),
            *("Quiz 1 [Total Pts: 5 Score] |409585", BLACKBOARD_COLUMN, "Grading Notes"),
            *("Notes Format", "Feedback to Learner", "Feedback Format"),
        ]
    ]
    for student, grade in grades.items():
        first, last = full_name(student).split()
        who = last, first, student, f"{number(student):06}", "2027-01-02 10:00:00", "Yes"
        rows.append([*who, "4.50", grade, "", "", "", ""])
    lines = (separator.join(f'"{cell}"' for cell in row) for row in rows)
    return "".join(f"{line}\r\n" for line in lines).encode(encoding)
