"""The order in which a class is graded."""

from concurrent.futures import Future

from gradelab.grade.pool import grade_all
from gradelab.grade.results import Result


class InstantWorkers:
    count = 2

    def __init__(self):
        self.jobs = []

    def submit(self, student, files, quick):
        self.jobs.append((student, quick))
        is_too_slow = quick and student.startswith("slow")
        (future := Future()).set_result(None if is_too_slow else Result(student, "lab", "graded"))
        return future


def test_slow_code_starts_early_and_leaves_half_of_the_workers_to_the_rest():
    students = [*(f"slow-{n}" for n in range(4)), *(f"student-{n:03}" for n in range(30))]
    results = list(grade_all(None, students, lambda student: [], workers := InstantWorkers()))
    assert sorted(each.student for each in results) == students
    places = [at for at, (_, quick) in enumerate(workers.jobs) if not quick]
    assert places == [6, 35, 36, 37]
