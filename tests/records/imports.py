"""What each platform does with an uploaded file, by the rules in its source or its manual."""

import csv
import io
import re
import zipfile


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))


def members(path):
    with zipfile.ZipFile(path) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        return {name: archive.read(name) for name in archive.namelist()}


def canvas_grades(path, book):
    """`book` maps (user id, assignment id) to a grade. Every column counts, blanks included."""
    header, *rows = rows_of(path)
    assert header[:2] == ["Student", "ID"]
    first = header.index("Section") + 1
    assert header[2:first] in (["Section"], ["SIS User ID", "SIS Login ID", "Section"])
    for row in (each for each in rows if each[0].strip() not in ("", "Points Possible")):
        for heading, cell in zip(header[first:], row[first:], strict=True):
            if not re.search("(Final|Current) (Score|Grade)", heading):
                book[row[1], re.search(r"\((\d+)\)$", heading)[1]] = cell
    return book


def canvas_feedback(path, attachments):
    """`attachments` maps a user id to the files of their current submission, by file id."""
    comments = {}
    for name, content in members(path).items():
        pieces = [each for each in name.rpartition("/")[2].split("_") if each != "LATE"]
        user, file = pieces[1:3] if pieces[0] == "anon" else [*filter(str.isdigit, pieces)][:2]
        assert not pieces[-1].startswith("link")
        assert user not in comments
        comments[user] = attachments[user][file], content
    return comments


def moodle_worksheet(path, headings, book, graded_since=(), overwrite=False):
    """`book` maps a participant to (grade, comment). `headings` are in the uploader's language."""
    header, *rows = rows_of(path)
    identifier, grade, modified, comment = map(header.index, headings)
    for row in rows:
        participant = re.fullmatch(r"\D+(\d+)", row[identifier])[1]
        assert row[modified] == "-"
        if participant in book and (overwrite or participant not in graded_since):
            number = float(row[grade].replace(",", ".")) if row[grade] else book[participant][0]
            assert number is None or number <= 100
            book[participant] = number, row[comment]  # an empty cell erases a comment
    return book


def moodle_feedback(path, participants):
    files = {}
    for name, content in members(path).items():
        folder, file = name.split("/")
        _, participant, kind, plugin, rest = folder.split("_", 4)
        assert (kind, plugin, rest) == ("assignsubmission", "file", "")
        if participant in participants and not name.startswith((".", "~")):
            files[participant] = file, content
    return files


def brightspace_grades(path, book):
    """`book` maps (username, item) to a grade."""
    header, *rows = rows_of(path)
    assert header[:2] == ["OrgDefinedId", "Username"]
    assert header[-1] == "End-of-Line Indicator"
    for row in rows:
        assert row[-1] == "#"
        for heading, cell in zip(header[2:-1], row[2:-1], strict=True):
            item = re.fullmatch(r"(.+) Points Grade( <.*>)?", heading)[1]
            book[row[1].removeprefix("#"), item] = cell
    return book


def brightspace_feedback(path, submitters):
    """`submitters` maps a user id to their name."""
    files = {}
    for name, content in members(path).items():
        user, person = re.fullmatch(r"(\d+)-55 - ([^/]+?)( - [^/]+)?/[^/]+", name).group(1, 2)
        if submitters.get(user) == person:
            files[user] = content
    return files


def blackboard_grades(path, book):
    """`book` maps (username, column number) to a grade. Returns the comments too."""
    header, *rows = rows_of(path)
    comments = {}
    for row in (dict(zip(header, each, strict=True)) for each in rows):
        for heading, cell in row.items():
            if column := re.search(r"\|(\d+)$", heading):
                book[row["Username"], column[1]] = cell
        if row.get("Feedback to Learner"):
            assert row["Feedback Format"] == "SMART_TEXT"
            comments[row["Username"]] = row["Feedback to Learner"]
    return book, comments
