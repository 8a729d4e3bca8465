"""The one grading function: a student's files in, a `Result` out."""

from contextlib import suppress

from gradelab.errors import GraderFault, UserError
from gradelab.notebook.choice import NamedFiles, choose
from gradelab.notebook.reading import Ungradable
from gradelab.sandbox.environments import Environment, environment_like, lab_environment
from gradelab.sandbox.host import Sandbox
from gradelab.sandbox.messages import SandboxPolicy
from gradelab.sandbox.runner import OutOfPatience

from .results import Result, Status
from .sandbox_proof import prove_sandbox
from .spec import GradingSpec
from .submission import NotebookGrading


class Grader:
    """Grades one submission at a time, keeping a warm process between them.

    Its methods raise `UserError` if the sandbox cannot be shown to work here.
    """

    def __init__(
        self, spec: GradingSpec, policy: SandboxPolicy, sandbox: Sandbox | None = None
    ) -> None:
        """`sandbox` is one that was started in advance."""
        self._spec, self._policy, self.lab = spec, policy, spec.key.lab
        self.sandbox = sandbox or sandbox_for(spec, policy)
        self._other: Sandbox | None = None  # with the versions of the last student who needed one
        self._proven: list[Environment] = []

    def grade(self, student: str, files: NamedFiles) -> Result:
        return self.try_grade(student, files, quick=True) or self._grade(student, files, False)

    def try_grade(self, student: str, files: NamedFiles, quick: bool) -> Result | None:
        """None if `quick`, and the code is slow."""
        with suppress(OutOfPatience):
            return self._grade(student, files, quick)
        return None

    def close(self) -> None:
        for sandbox in filter(None, [self.sandbox, self._other]):
            sandbox.close()

    def _grade(self, student: str, files: NamedFiles, quick: bool) -> Result:
        spec = self._spec
        for _ in range(2):
            try:
                self.sandbox.start()  # warms up while the notebook is read
                choice = choose(files, spec.key, spec.handout_cells, spec.file_contents)
                self._prove(self.sandbox)
                grading = NotebookGrading(spec, choice, quick)
                return grading.grade(student, self.sandbox, self._sandbox_like)
            except Ungradable as problem:
                return without_score(spec, student, "ungradable", str(problem))
            except (OutOfPatience, UserError):
                raise
            except Exception as error:  # whatever it is, the rest of the class goes on
                is_expected = isinstance(error, GraderFault | OSError)
                fault = (str(error) if is_expected else repr(error)).rstrip(".") + "."
                for sandbox in filter(None, [self.sandbox, self._other]):
                    sandbox.stop()
        return without_score(spec, student, "grader_fault", fault)

    def _sandbox_like(self, versions: dict[str, str]) -> Sandbox:
        environment = environment_like(versions, self._spec.requirements)
        if self._other and self._other.environment != environment:
            self._other.close()
            self._other = None
        self._other = self._other or sandbox_for(self._spec, self._policy, environment)
        try:
            self._prove(self._other)
        except (UserError, GraderFault) as error:
            raise OSError(f"the lab does not work under them. {error}".partition("\n")[0]) from None
        return self._other

    def _prove(self, sandbox: Sandbox) -> None:
        if sandbox.environment not in self._proven:
            prove_sandbox(self._spec, sandbox)
            self._proven.append(sandbox.environment)


def sandbox_for(
    spec: GradingSpec, policy: SandboxPolicy, environment: Environment | None = None
) -> Sandbox:
    environment = environment or lab_environment(spec.requirements)
    return Sandbox(spec.handout, spec.file_contents, policy, environment)


def without_score(spec: GradingSpec, student: str, status: Status, reason: str) -> Result:
    if status == "grader_fault":
        reason = f"Not graded, through no fault of the submission. {reason} Grade it again."
    maximum = spec.scale.max_score
    return Result(student, spec.key.lab, status, maximum, message=reason, attention=[reason])
