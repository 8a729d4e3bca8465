"""Builds what each platform hands over from `{student: notebook bytes}`.

A layout returns `{path: bytes}`, which `as_folder` or `as_zip` writes. Students are named like
`student-017`, and all their platform ids follow from that number.
"""

import io
import re
import zipfile

LAB = "01-linear-regression"
NOTEBOOK = f"{LAB}.ipynb"
TEACHER_FOLDER = f"ml-{LAB}_submissions_2027_01_03_T_09_00_00"


def number(student):
    return int(re.search(r"\d+", student)[0])


def full_name(student):
    return student.replace("-", " ").capitalize()


def email(student):
    return f"{student}@example.edu"


def canvas_id(student):
    return str(4000 + number(student))


def moodle_id(student):
    return str(7000 + number(student))


def canvas_student(student):
    """The name of this student's row in grades.csv."""
    return f"{student.replace('-', '')}_{canvas_id(student)}"


def moodle_student(student):
    return f"{full_name(student)}_{moodle_id(student)}"


def zip_bytes(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zip_bytes(files))
    return path


def as_folder(path, files):
    path.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)
    return path


def inside(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def handout(notebook):
    return {
        NOTEBOOK: notebook,
        "labcheck/__init__.py": b"",
        "tests/q1.py": b"",
        "data/points.csv": b"1,2\n",
        "README.md": b"Read me",
        f".ipynb_checkpoints/{LAB}-checkpoint.ipynb": b"stale",
    }


def otter_zip(notebook):
    return zip_bytes({NOTEBOOK: notebook, ".OTTER_LOG": b"", "__zip_filename__": b"x.zip"})


def loose(work):
    return {f"{student}.ipynb": notebook for student, notebook in work.items()}


def folders(work):
    return {
        name: content
        for student, notebook in work.items()
        for name, content in inside(student, handout(notebook)).items()
    }


def zips(work):
    return {f"{student}.zip": otter_zip(notebook) for student, notebook in work.items()}


def canvas(work, late=(), file=NOTEBOOK, first_file_id=90000):
    return {
        f"{student.replace('-', '')}{'_LATE' * (student in late)}_{canvas_id(student)}"
        f"_{first_file_id + number(student)}_{file}": notebook
        for student, notebook in work.items()
    }


def moodle(work, separator="/", file=NOTEBOOK):
    """The separator is "/" or "_/" for folders, and "_" for the flat option."""
    return {
        f"{moodle_student(student)}_assignsubmission_file{separator}{file}": notebook
        for student, notebook in work.items()
    }


def blackboard(work, time="2027-01-02-10-00-00", receipts=True, file=NOTEBOOK):
    files = {}
    for student, notebook in work.items():
        head = f"Lab_1_{student}_attempt_{time}"
        files[f"{head}_{file}"] = notebook
        if receipts:
            receipt = f"Name: {full_name(student)} ({student})\r\nAssignment: Lab_1\r\n"
            files[f"{head}.txt"] = receipt.encode()
    return files


def brightspace_student(student):
    return f"{full_name(student)}_{1000 + number(student)}"


def brightspace(work, time="Jan 2, 2027 926 PM", separator="/", file=NOTEBOOK):
    """The separator is "/" for folders, and " - " on older sites."""
    return {"index.html": b"<html>"} | {
        f"{1000 + number(student)}-55 - {full_name(student)} - {time}{separator}{file}": notebook
        for student, notebook in work.items()
    }


def gradescope(work, time="2027-01-02 10:00:00.000000000 -08:00", partners=None):
    """`partners` maps a student to the rest of their group. Rows are named by `email`."""
    files, lines = {}, ["---"]
    for student, notebook in work.items():
        folder = f"submission_{500 + number(student)}"
        files[f"{folder}/{NOTEBOOK}"] = notebook
        lines += [f"{folder}:", "  :submitters:"]
        for member in [student, *(partners or {}).get(student, ())]:
            lines += [
                f"  - :name: {full_name(member)}",
                f"    :sid: '{number(member):06}'",
                f"    :email: {email(member)}",
            ]
        lines += [f"  :created_at: {time}", "  :score: 99.0"]
    files["submission_metadata.yml"] = "\n".join(lines).encode()
    return inside("assignment_12_export", files)


def clones(work, prefix):
    forged = {".git/HEAD": b"ref: refs/heads/main\n", "result.json": b'{"score": 100}'}
    return {
        name: content
        for student, notebook in work.items()
        for name, content in inside(f"{prefix}-{student}", handout(notebook) | forged).items()
    }


def teacher_download(work):
    return inside(TEACHER_FOLDER, clones(work, f"ml-{LAB}") | {"scores.csv": b"username\n"})


def classroom_clone(work):
    return inside("lab-one-submissions", clones(work, "lab-one"))


# Each layout, with the name that it gives a student's row.
LAYOUTS = {
    "loose": (loose, str),
    "folders": (folders, str),
    "zips": (zips, str),
    "canvas": (canvas, canvas_student),
    "moodle": (moodle, moodle_student),
    "moodle-underscore": (lambda work: moodle(work, "_/"), moodle_student),
    "moodle-flat": (lambda work: moodle(work, "_"), moodle_student),
    "blackboard": (blackboard, str),
    "brightspace": (brightspace, brightspace_student),
    "brightspace-flat": (lambda work: brightspace(work, separator=" - "), brightspace_student),
    "gradescope": (gradescope, email),
    "teacher-download": (teacher_download, str),
    "classroom-clone": (classroom_clone, str),
}
