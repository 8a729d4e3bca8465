"""Proving a lab: its questions and its handout in the background, beside the sandbox."""

from collections.abc import Callable
from functools import partial

from gradelab.authoring.source import LabSource
from gradelab.labcheck.key import Key
from gradelab.publish.handout import handout_files
from gradelab.publish.leaks import leaks
from gradelab.publish.otter_config import valid_config

from .background import in_background
from .collisions import collisions
from .giveaways import giveaways
from .handout import handout_problems
from .in_sandbox import sandbox_findings, warming_sandbox
from .question import prove_checks
from .report import Proof


def prove(source: LabSource, seeds: int = 1, confined: bool = True, workers: int = 1) -> Proof:
    """Under the course's hidden seed and, for `seeds` above 1, others made from it."""
    with warming_sandbox(source, confined) as sandbox:
        proof, keys = Proof(), _keys(source, seeds)
        proof.imported_tests = sum(len(e.cases) for e in keys[0].questions if e.kind == "tests")
        tasks: list[Callable[[], Proof]] = [partial(_prove_handout, source, keys[0])]
        tasks += [each for name in source.checks for each in _question_tasks(source, name, keys)]
        with in_background(tasks, workers) as parts:
            proof.add_findings(sandbox_findings(source, keys[0], sandbox))
            for part in parts:
                proof.add(part)
    return proof


def prove_question(source: LabSource, name: str, seeds: int, workers: int) -> Proof:
    """The part of `prove` that concerns that question alone."""
    proof, keys = Proof(), _keys(source, seeds, only=name)
    with in_background(_question_tasks(source, name, keys), workers) as parts:
        for part in parts:
            proof.add(part)
    return proof


def _keys(source: LabSource, seeds: int, only: str | None = None) -> list[Key]:
    seed = source.lab.course.seed
    return [source.key(f"{seed}+{n}" if n else seed, only) for n in range(seeds)]


def _prove_handout(source: LabSource, key: Key) -> Proof:
    valid_config(source.lab.settings)
    found = leaks(handout_files(source), source, key)
    return Proof([*found, *giveaways(source), *handout_problems(source)])


def _question_tasks(source: LabSource, name: str, keys: list[Key]) -> list[Callable[[], Proof]]:
    return [partial(each, source, name, keys) for each in (prove_checks, _prove_names)]


def _prove_names(source: LabSource, name: str, keys: list[Key]) -> Proof:
    proof = Proof()
    proof.add_findings(collisions(source, keys[0], name))
    return proof
