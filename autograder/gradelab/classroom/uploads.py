"""What goes back to the platform: gradebook.csv, feedback.zip, and the steps to upload them."""

import io
import zipfile
from dataclasses import dataclass, field

from gradelab.files import zip_bytes

from .folder import OutputFolder
from .pages import StudentPages
from .records.classbook import Classbook, Enrolment
from .records.gradebooks.base import Grade
from .records.gradebooks.platforms import Moodle
from .records.numbers import some
from .records.replies import UPLOAD_STEPS, platform_of

GRADEBOOK, FEEDBACK = "gradebook.csv", "feedback.zip"
_OVERWRITE = (
    "Tick “Allow updating records that have been modified more recently in Moodle than in the "
    "spreadsheet”, or Moodle skips everyone whom you have graded since the worksheet's download."
)


@dataclass
class Uploads:
    folder: OutputFolder
    warnings: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)  # in the order to take them

    def write_gradebook(
        self, book: Classbook, enrolment: Enrolment, pages: StudentPages, max_score: float
    ) -> None:
        path = self.folder.path / GRADEBOOK
        if not (book.gradebook and book.assignment):
            path.unlink(missing_ok=True)  # one from an earlier run would look ready to upload
            return
        lines = {person: pages.lines[facts.student] for person, facts in enrolment.facts.items()}
        grades = {
            person: None if line.score is None else Grade(line.score / max_score, line.comment)
            for person, line in sorted(lines.items(), key=lambda pair: pair[1].student)
            if not line.unmarked
        }
        content, warnings = book.filled(enrolment.register, grades)
        gradebook, is_regrade = book.gradebook, path.exists()
        self.folder.write(GRADEBOOK, content)
        self.warnings += warnings
        step = f"{gradebook.platform}: {gradebook.upload_steps}, with {path}"
        if isinstance(gradebook, Moodle):
            step += f". {_OVERWRITE}" if is_regrade else "."
            if "grade time" not in gradebook.table.fields:
                self.warnings.append(
                    'The worksheet has no "Last modified (grade)" column, without which Moodle '
                    "refuses it. Download it again, and delete no column."
                )
            if any(each and not each.share for each in grades.values()):
                step += " Some versions of Moodle pass over a grade of 0, so check those."
        else:
            step += f" (column “{book.assignment.title}”)."
        if gradebook.takes_comments and gradebook.comment_column is None:
            step += f" It has no column for comments: {gradebook.takes_comments}."
        self.steps.append(step)

    def write_feedback(self, enrolment: Enrolment, pages: StudentPages) -> None:
        everyone = sorted(enrolment.facts.values(), key=lambda each: each.student)
        addressed = [
            each
            for each in everyone
            # What one member sent on their own is not for the whole group to see.
            if not each.group or pages.lines[each.student].attempt in enrolment.register.groups
            if each.reply_to
        ]
        path = self.folder.path / FEEDBACK
        if not addressed:
            path.unlink(missing_ok=True)
            return
        platform = platform_of(addressed[0].reply_to)
        addressed = [each for each in addressed if platform_of(each.reply_to) == platform]
        files = {each.reply_to: pages.reply(each) for each in addressed}  # one for a whole group
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, page in files.items():
                content = (self.folder.path / page).read_bytes()
                if name.endswith(".zip"):
                    content = zip_bytes({"feedback.ipynb": content})
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
        self.folder.write(FEEDBACK, buffer.getvalue())
        self.steps.append(f"{platform}: {UPLOAD_STEPS[platform].format(path)}")
        if platform == "Moodle" and not enrolment.register.gradebook_rows:
            self.steps[-1] += " For teams, first pass the worksheet as --gradebook."
        if left := sorted({e.student for e in everyone} - {e.student for e in addressed}):
            self.warnings.append(
                f"{platform} has nothing to attach feedback to, so send these students their page "
                f"from feedback/ yourself: {some(left)}."
            )
