"""Which top-level statements some functions depend on.

Plots, training runs and experiments are left out, so they cost no time and can do no harm.
In doubt a statement is kept.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from .statements import Statement

_NAMES_MADE_AT_RUN_TIME = {"exec", "eval", "globals"}


def needed(
    statements: Sequence[Statement], names: Iterable[str], harmless: Collection[Statement] = ()
) -> list[Statement]:
    """The statements that bind `names` or what those read, or that may change any of it.

    `harmless` statements are known to change nothing that they do not bind.
    """
    binders: dict[str, list[Statement]] = defaultdict(list)
    for statement in statements:
        for name in statement.binds | statement.writes_global:
            binders[name].append(statement)
    actions = [each for each in statements if not each.is_inert and each not in harmless]
    kept: set[Statement] = set()
    wanted = set(names)
    pending = [each for name in wanted for each in binders[name]]
    pending += [each for each in statements if each.is_star_import]
    pending += [each for each in actions if each.reads & _NAMES_MADE_AT_RUN_TIME]
    while pending:
        while pending:
            statement = pending.pop()
            if statement not in kept:
                kept.add(statement)
                pending += [each for name in statement.reads - wanted for each in binders[name]]
                wanted |= statement.reads
        if wanted & _NAMES_MADE_AT_RUN_TIME:
            return list(statements)
        changeable = {
            name
            for name in wanted
            if any(not each.is_inert or name in each.writes_global for each in binders[name])
        }
        pending = [
            action
            for action in actions
            if action not in kept
            and (
                (action.sets_attributes and action.reads & wanted)
                or (changeable and _touched(action, binders) & changeable)
            )
        ]
    return [statement for statement in statements if statement in kept]


def _touched(action: Statement, binders: dict[str, list[Statement]]) -> set[str]:
    """The names that an action can get at, through the functions that it calls too."""
    touched: set[str] = set()
    pending = [action]
    while pending:
        statement = pending.pop()
        fresh = (statement.reads | statement.writes_global) - touched
        touched |= fresh
        pending += [each for name in fresh for each in binders[name]]
    return touched
