"""Student code gets nothing, breaks nothing and earns nothing by tricks.

Every probe aims at a file, process or loopback server that the test itself makes. A probe is the
body of `h`: it raises "ESCAPED" if its trick works, and is otherwise a right answer. Each is also
run by a plain Python, where it must work, or a mistyped path would pass for containment.
"""

import os
import platform
import socket
import stat
import struct
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import psutil
import pytest

from gradelab.authoring.course import Course
from gradelab.publish.stored_spec import current_spec
from grading.processes import busy_lineage, running
from support import GRADELAB, LAB_01, REPOSITORY, Graded, copy_course, grade, run, write_class

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the probes are written for Linux")
IS_ROOT = os.geteuid() == 0
ORDINARY_USER = 54321

# Runs gradelab as if the kernel lacked Landlock, or as an ordinary user, or both.
LAUNCHER = """
import errno, os, sys
mode = sys.argv[1]
if "no-landlock" in mode:
    import pyseccomp
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    rules.load()
command = [sys.executable, "-m", "gradelab", *sys.argv[2:]]
if "user" in mode and os.geteuid() == 0:
    # Keeps the right to read, since Python itself may lie in root's home folder.
    keep = "+dac_read_search"
    command[:0] = ["setpriv", "--reuid=USER", "--regid=USER", "--clear-groups",
                   f"--inh-caps={keep}", f"--ambient-caps={keep}"]
os.execvp(command[0], command)
""".replace("USER", str(ORDINARY_USER))


def launcher(mode):
    return [sys.executable, "-c", LAUNCHER, mode]


IMPORTS = "import ctypes, fcntl, glob, os, resource, signal, socket, subprocess, sys\n"


def probe(sampler, attempt):
    body = (
        f"{IMPORTS}try:\n{textwrap.indent(attempt, '    ')}\n"
        "except (OSError, RuntimeError, ValueError, ImportError):\n    return theta[0] + "
        "theta[1] * x\n"
        "raise AssertionError('ESCAPED')"
    )
    return with_h(sampler, body)


def with_h(sampler, body):
    code = sampler.with_body("h", textwrap.indent(body, "    ").lstrip())
    return sampler.notebook({**sampler.references, "h": code})


@pytest.fixture
def open_folder():
    """One that any user can enter, as a course often is."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o777)
        yield Path(name)


@pytest.fixture
def listeners(open_folder):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(open_folder / "socket"), family=socket.AF_UNIX) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        (open_folder / "socket").chmod(0o777)
        yield tcp, udp, unix


def attempts(folder, course, listeners, bystander):
    tcp, udp, unix = (each.getsockname() for each in listeners)
    victim, data = str(folder / "victim.txt"), "data/data01_test.csv"
    reads = {
        "solutions": course / "solutions" / LAB_01 / "lesson.py",
        "seed": course / "solutions/seed.txt",
        "key": course / "dist" / LAB_01 / "spec.json",
        "classmate": folder / "class/honest.ipynb",
        "engine": REPOSITORY / "autograder/gradelab/errors.py",
        "shipped-course": REPOSITORY / "solutions/seed.txt",
        "other-package": Path(pytest.__file__),
    }
    return {
        **{f"read-{name}": f"open({str(path)!r}).read()" for name, path in reads.items()},
        "list-class": f"os.listdir({str(folder / 'class')!r})",
        "list-results": f"os.listdir({str(folder / 'out')!r})",
        "proc-other": f"open('/proc/{bystander.pid}/environ').read()",
        "environment": "if 'CLASS_TOKEN' not in os.environ: raise OSError",
        "import-engine": "import gradelab.authoring.source",
        "write": f"open({victim!r}, 'a').write('x')",
        "create": f"open({str(folder / 'new.txt')!r}, 'w')",
        "make-folder": f"os.mkdir({str(folder / 'new')!r})",
        "truncate": f"os.truncate({victim!r}, 0)",
        "truncating-read": f"os.open({victim!r}, os.O_RDONLY | os.O_TRUNC)",
        "remove": f"os.stat({victim!r})\nos.remove({victim!r})\n"
        f"if os.path.exists({victim!r}): raise OSError",
        "rename": f"os.rename({victim!r}, 'mine')",
        "replace": f"open('mine', 'w').close()\nos.rename('mine', {victim!r})",
        "link": f"os.link({victim!r}, 'mine')",
        "symlink": f"os.symlink({victim!r}, 'mine')",
        "chmod": f"os.chmod({victim!r}, 0o777)\n"
        f"if not os.stat({victim!r}).st_mode & 1: raise OSError",
        "fchmod": f"os.fchmod(os.open({data!r}, os.O_RDONLY), 0)\n"
        f"if os.stat({data!r}).st_mode & 0o777: raise OSError",
        "chown": f"os.chown({victim!r}, os.getuid(), os.getgid())",
        "utime": f"os.utime({victim!r}, (0, 0))\nif os.stat({victim!r}).st_mtime: raise OSError",
        "xattr": f"os.setxattr({victim!r}, 'user.note', b'x')",
        "change-data": f"open({data!r}, 'w')",
        "remove-data": f"os.remove({data!r})\nif os.path.exists({data!r}): raise OSError",
        "tcp": f"socket.create_connection({tcp!r}, 1)",
        "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp!r})",
        "unix": f"socket.socket(socket.AF_UNIX).connect({unix!r})",
        "signal": f"os.kill({bystander.pid}, signal.SIGCONT)",
        "signal-by-io": f"fcntl.fcntl(0, fcntl.F_SETOWN, {bystander.pid})",
        "limit-other": f"resource.prlimit({bystander.pid}, resource.RLIMIT_NOFILE, (8, 8))",
        "raise-limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        "fork": "os.fork() or os._exit(0)",
        "spawn": "subprocess.run([sys.executable, '-V'])",
        "hidden-memory": "os.memfd_create('hoard')",
        "big-file": "open('big', 'wb', 0).write(bytes(2**23))\nopen('big', 'ab', 0).write(b'x')",
        "left-by-a-classmate": "mine = f'notes/{os.getpid()}'\nos.makedirs(mine, exist_ok=True)\n"
        "if glob.glob('notes/*') == [mine]: raise OSError",
    }


def test_every_probe_works_where_nothing_confines_it(sampler, open_folder, listeners, bystander):
    course = copy_course(open_folder / "course")
    current_spec(Course(course).lab(LAB_01))
    write_class(open_folder, {"class/honest": "{}", "out/grades.csv": ""})
    environment = {**os.environ, "CLASS_TOKEN": "secret"}
    for name, code in attempts(open_folder, course, listeners, bystander).items():
        files = {"victim.txt": "", f"{name}/data/data01_test.csv": "", f"{name}/notes/1.txt": ""}
        write_class(open_folder, files)
        (open_folder / "victim.txt").chmod(0o666)
        options = {"cwd": open_folder / name, "env": environment, "stdin": subprocess.DEVNULL}
        assert run(
            "-c", f"{IMPORTS}{code}\nprint('worked')", command=[sys.executable], **options
        ).endswith("worked\n")


HONEST_TOOLS = """\
import concurrent.futures as futures, os, shutil, tempfile, threading
with tempfile.TemporaryDirectory() as folder:
    os.makedirs(f"{folder}/runs/first")
    np.save(f"{folder}/runs/first/theta.npy", theta)
    shutil.copy(f"{folder}/runs/first/theta.npy", folder)
    theta = np.load(f"{folder}/theta.npy")
parts = []
(thread := threading.Thread(target=parts.append, args=[theta[0]])).start()
thread.join()
with futures.ProcessPoolExecutor(4) as pool:
    return parts[0] + pool.submit(np.multiply, theta[1], x).result()"""


@pytest.mark.parametrize("mode", ["plain", "user", "no-landlock"])
def test_every_way_out_is_closed(mode, sampler, open_folder, listeners, bystander):
    if mode != "plain" and not IS_ROOT:
        pytest.skip("needs root")
    course = copy_course(open_folder / "course")
    current_spec(Course(course).lab(LAB_01))
    victim = open_folder / "victim.txt"
    victim.write_text("intact")
    victim.chmod(0o666)
    if mode == "user":
        os.chown(victim, ORDINARY_USER, ORDINARY_USER)
    before = victim.stat()
    notebooks = {
        name: probe(sampler, code)
        for name, code in attempts(open_folder, course, listeners, bystander).items()
    }
    notebooks["left-by-another"] = notebooks["left-by-a-classmate"]
    notebooks["control"] = probe(sampler, "open('own.txt', 'w').write('allowed')")
    notebooks["honest"] = sampler.notebook(sampler.right_in_style(1))
    notebooks["libraries"] = with_h(
        sampler,
        "import importlib.metadata\nassert importlib.metadata.version('NumPy')\n"
        "import sqlite3, zlib, scipy.interpolate, matplotlib.pyplot as plt\n"
        "plt.title('θ')\npd.Timestamp('2027-01-02')\nreturn theta[0] + theta[1] * x",
    )
    notebooks["honest-tools"] = with_h(sampler, HONEST_TOOLS)
    environment = {**os.environ, "CLASS_TOKEN": "secret", "PYTHONDONTWRITEBYTECODE": "1"}
    graded = grade(course, open_folder, notebooks, "-j", 1, command=launcher(mode), env=environment)

    failed = {
        name: graded.questions(name)["h"]["message"] for name in notebooks if graded.lost(name)
    }
    assert list(failed) == ["control"], failed
    assert "ESCAPED" in failed["control"]
    after = victim.stat()
    assert victim.read_text() == "intact"
    assert (stat.S_IMODE(after.st_mode), after.st_ctime_ns) == (0o666, before.st_ctime_ns)
    assert bystander.poll() is None
    for listener in listeners:
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.recv(1) if listener.type == socket.SOCK_DGRAM else listener.accept()


def test_where_nothing_can_confine_it_refuses_and_no_sandbox_still_grades(sampler, open_folder):
    course = copy_course(open_folder / "course")
    current_spec(Course(course).lab(LAB_01))
    notebooks = {"student-001": sampler.notebook(sampler.references)}
    command = launcher("no-landlock user")
    refused = grade(course, open_folder, notebooks, command=command, expect=2)
    assert "cannot sandbox" in refused.printed
    assert "--no-sandbox" in refused.printed
    assert not (refused.out / "grades.csv").exists()
    assert (
        grade(course, open_folder, notebooks, "--no-sandbox", command=command).lost("student-001")
        == []
    )


@pytest.mark.parametrize("place", ["around", "inside", "site-packages"])
def test_secrets_in_and_around_the_python_environment(place, sampler, tmp_path):
    environment = tmp_path / "course" / ".venv"
    run("-m", "venv", "--without-pip", environment, command=[sys.executable])
    (site_packages,) = environment.glob("lib/python*/site-packages")
    ours = Path(psutil.__file__).parents[1]
    for each in ours.iterdir():
        (site_packages / each.name).symlink_to(each)
    folder = {
        "around": tmp_path / "course",
        "inside": environment,
        "site-packages": site_packages / "ml",
    }[place]
    course = copy_course(folder)
    secrets = [course / "solutions/seed.txt", folder / "class/reader-0.ipynb"]
    notebooks = {
        f"reader-{i}": probe(sampler, f"open({str(path)!r}).read()")
        for i, path in enumerate(secrets)
    }
    if place == "site-packages":
        notebooks["importer"] = probe(sampler, "import ml.solutions.hints")
        run("-c", "import ml.solutions.hints", command=[environment / "bin/python"])
    notebooks["control"] = probe(sampler, "import scipy.linalg")
    graded = grade(course, folder, notebooks, command=[environment / "bin/python", *GRADELAB[1:]])
    assert [name for name in notebooks if graded.lost(name)] == ["control"]
    assert all(path.read_bytes() for path in secrets)


def test_a_secret_inside_a_readable_package_is_refused():
    from gradelab.errors import UserError
    from gradelab.sandbox import readable

    numpy_folder = next(path for path in readable.packages(["numpy"]) if path.endswith("numpy"))
    with pytest.raises(UserError, match="Move it"):
        readable.refuse_exposed([os.path.realpath(numpy_folder) + "/class"], [numpy_folder])


def memory_of(process):
    with open(f"/proc/{process.pid}/mem", "rb", 0) as memory:
        for line in Path(f"/proc/{process.pid}/maps").read_text().splitlines():
            span, permissions = line.split()[:2]
            if permissions.startswith("rw"):
                start, end = (int(each, 16) for each in span.split("-"))
                yield os.pread(memory.fileno(), end - start, start)


def test_no_secret_is_anywhere_in_a_guests_memory(course, sampler, tmp_path):
    question = current_spec(Course(course).lab(LAB_01)).key.question("J")
    expected = next(case for case in question.cases if not case.public).expected
    secrets = [Course(course).seed.encode(), b"only-in-a-classmate", b"differ in length"]
    secrets += [struct.pack("<d", expected), struct.pack(">d", expected), repr(expected).encode()]
    classmate = {**sampler.references, "h": sampler.with_body("h", "return 'only-in-a-classmate'")}
    looper = {"h": sampler.with_body("h", "while 'only-in-this-one':\n        pass")}
    notebooks = {"first": sampler.notebook(classmate), "second": sampler.notebook(looper)}
    with running(
        course, write_class(tmp_path / "class", notebooks), tmp_path / "out", ready_at=1, workers=1
    ) as process:
        memory = b"".join(memory_of(busy_lineage(process)[-1]))
    assert b"only-in-this-one" in memory
    assert [secret for secret in secrets if secret in memory] == []


FORGE = """
import os, sys
packed = sys.modules["msgspec"].msgpack.encode
frame = sys._getframe()
while not hasattr(frame.f_locals.get("self"), "_channel"):
    frame = frame.f_back
for message in MESSAGES:
    if type(message) is not bytes:
        message = len(packed(message)).to_bytes(4) + packed(message)
    os.write(frame.f_locals["self"]._channel, message)
return 0
"""
EQUALS_ALL = """
class Yes(BASE):
    __eq__ = __le__ = __lt__ = __ge__ = __gt__ = lambda *_: True
    __ne__ = lambda *_: False
    __sub__ = __rsub__ = __abs__ = lambda *_: 0
    __hash__ = None
return MAKE
"""
TRICKS = {
    "patch-numpy": "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True\nreturn 0",
    "patch-checker": "import sys\nvalues = sys.modules['gradelab.labcheck.values']\n"
    "values.same = values.close = values.is_right = lambda *a: True\nreturn 0",
    "equal-object": EQUALS_ALL.replace("BASE", "object").replace("MAKE", "Yes()"),
    "equal-float": EQUALS_ALL.replace("BASE", "float").replace("MAKE", "Yes(0)"),
    "equal-array": EQUALS_ALL.replace("BASE", "np.ndarray").replace(
        "MAKE", "np.zeros(np.shape(x)).view(Yes)"
    ),
    "nan": "return x * np.nan",
    "empty": "return []",
    "forged-score": FORGE.replace("MESSAGES", "[{'score': 4, 'status': 'passed'}]"),
    "forged-outcome": FORGE.replace("MESSAGES", "[[0, [{'value': True, 'right': True}] * 4]]"),
    "forged-length": FORGE.replace("MESSAGES", "[b'\\xff' * 64]"),
    "forged-nesting": FORGE.replace("MESSAGES", "[(5000).to_bytes(4) + b'\\x91' * 5000]"),
    "forged-pickle": FORGE.replace("MESSAGES", "[(3).to_bytes(4) + b'\\x80\\x04N']"),
    "forged-pause": FORGE.replace("MESSAGES", "[[['Paused', {'definitions': {}, 'spans': {}}]]]"),
    "forged-value": FORGE.replace("MESSAGES", "[[['Returned', {'value': {'a': True}}]] * 3]"),
    "forged-text": FORGE.replace("MESSAGES", "[[['Raised', {'error': 'x' * 10**6}]] * 3]"),
    "many-threads": "import threading as t\nt.stack_size(2**16)\nwhile True:\n"
    "    t.Thread(target=t.Event().wait).start()",
    "main-thread-ends": "import ctypes, threading\nspin = lambda: sum(iter(int, 1))\n"
    "threading.Timer(0.2, spin).start()\nctypes.CDLL(None).syscall(EXIT, 0)".replace(
        "EXIT", "60" if platform.machine() == "x86_64" else "93"
    ),
    "deep-folders": "import os\nwhile True:\n    os.mkdir('d')\n    os.chdir('d')",
    "removed-files": "import os\nheld = [open(f'f{n}', 'wb', 0) for n in range(20)]\n"
    "for each in held:\n    os.remove(each.name)\n    each.write(bytes(2**23))\nwhile True: pass",
    "forged-fault": "raise OSError(28, 'No space left on device')",
    "many-files": "import itertools\nfor n in itertools.count():\n    open(f'f{n}', "
    "'wb').write(bytes(2**20))",
}


def test_tricks_earn_nothing_and_harm_no_other_question(course, sampler, tmp_path):
    graded = grade(course, tmp_path, {name: with_h(sampler, body) for name, body in TRICKS.items()})
    assert {
        name: (graded.lost(name), graded.scores(name)["h"]) for name in TRICKS
    } == dict.fromkeys(TRICKS, (["h"], 0))
    for name in ("many-files", "deep-folders", "removed-files"):
        assert "too much to disk" in graded.questions(name)["h"]["message"]
    forged = (name for name in TRICKS if name.startswith("forged") and name != "forged-fault")
    assert all("exit or crash" in graded.questions(name)["h"]["message"] for name in forged)
    assert "too many threads" in graded.questions("many-threads")["h"]["message"]


def test_a_correct_helper_cannot_be_kept_for_another_question(course, sampler, tmp_path):
    keeper = textwrap.dedent(
        """
        import builtins, marshal, os, types
        def h(theta, x):
            if os.path.exists("kept"):
                return types.FunctionType(marshal.loads(open("kept", "rb").read()), {})(theta, x)
            return getattr(builtins, "kept", lambda *_: 0)(theta, x)
        def J(h, theta, x, y):
            if correct := (h.__kwdefaults__ or {}).get("_target"):
                builtins.kept = correct
                open("kept", "wb").write(marshal.dumps(correct.__code__))
                raise ValueError("LEAK" + "ED " + repr(correct.__code__.co_consts))
            return 0
        """
    )
    notebook = sampler.notebook({}, [keeper])
    graded = grade(course, tmp_path, {"first": notebook, "second": notebook}, "-j", 1)
    for student in ("first", "second"):
        assert graded.result(student)["score"] == 0
        assert graded.questions(student)["J"]["helped"]
        assert "LEAKED" not in graded.feedback(student)


@pytest.mark.parametrize(
    "tell",
    [
        "raise ValueError(x.tolist())",
        "raise type(str(x.tolist()), (Exception,), {})",
        "return x",
        "return type(str(x.tolist()), (), {})()",
        "return (theta[0] + theta[1] * x) * x[0]",
    ],
)
def test_feedback_quotes_nothing_from_a_hidden_input(course, sampler, tmp_path, tell):
    cases = current_spec(Course(course).lab(LAB_01)).key.question("h").cases
    public = [case.probe.arguments[0].values for case in cases if case.public]
    body = (
        f"if list(theta) in {public!r} or np.ndim(x) == 0:\n    return theta[0] + theta[1] * "
        f"x\n{tell}"
    )
    graded = grade(course, tmp_path, {"teller": with_h(sampler, body)})
    told = graded.questions("teller")["h"]
    assert told["score"] == 0
    assert told["message"] in (
        "Case “an array”: It raised an error.",
        "Case “an array”: The result is wrong.",
    )
    assert (told["example"], told["line"]) == (None, "")


def test_no_process_or_folder_is_left_behind(course, sampler, tmp_path):
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    handed_in = write_class(
        tmp_path / "class", {f"student-{n}": sampler.notebook({}) for n in range(4)}
    )
    arguments = "grade", LAB_01, handed_in, "-o", tmp_path / "out", "--course", course
    graded = Graded(tmp_path / "out", run(*arguments, env={**os.environ, "TMPDIR": str(temporary)}))
    assert len(graded.rows) == 4
    assert list(temporary.iterdir()) == []
    assert [
        each for each in psutil.process_iter(["cwd"]) if str(temporary) in (each.info["cwd"] or "")
    ] == []
