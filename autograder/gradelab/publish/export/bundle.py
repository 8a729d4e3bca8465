"""A copy of the grader that runs where gradelab is not installed."""

from importlib import metadata

from packaging.requirements import Requirement

from gradelab.authoring.settings import Settings
from gradelab.authoring.source import LabSource
from gradelab.files import ENGINE, Tree, read_text
from gradelab.grade.spec import GradingSpec
from gradelab.labcheck.storage import dumps
from gradelab.sandbox.environments import SERVER_REQUIREMENTS, distribution_names

from .package import asset

# Anyone may know it: the cases that it gives can be read in the bundle anyway.
PRACTICE_SEED = "provisional"
# The layers see to it that these import nothing else of gradelab's.
_PACKAGES = ("labcheck", "notebook", "sandbox", "grade", "classroom/intake", "publish/runtime")
_MODULES = "__init__ errors files processes terminal classroom/__init__ publish/__init__"
_IMPORTED = ("filelock", "platformdirs", "psutil", "uv")


def grader_files(source: LabSource, spec: GradingSpec, adapter: str) -> Tree:
    """`adapter` is a module of runtime/. install.sh makes the Python that runs grade.py."""
    paths = [ENGINE / f"{name}.py" for name in _MODULES.split()]
    paths += [path for name in _PACKAGES for path in sorted((ENGINE / name).glob("*.py"))]
    return {
        **{path.relative_to(ENGINE.parent).as_posix(): read_text(path) for path in paths},
        "grade.py": asset("grade.py.txt", adapter=adapter),
        "install.sh": asset("install.sh"),
        "requirements.txt": _requirements(source.lab.settings),
        "spec.json": dumps(spec),
    }


def practice_spec(source: LabSource) -> GradingSpec:
    """For students to read: no reference code, nothing from the course's seed, plain points."""
    return source.public_spec(source.practice_key(PRACTICE_SEED))


def _requirements(settings: Settings) -> str:
    wanted = {*_IMPORTED, *distribution_names(SERVER_REQUIREMENTS), *settings.distributions}
    declared = [each for each in metadata.requires("gradelab") or () if "extra ==" not in each]
    bounded = [each for each in declared if Requirement(each).name in wanted]
    return "\n".join(
        ["# The grader", *bounded, "", "# The lab", settings.requirements_text.strip(), ""]
    )
