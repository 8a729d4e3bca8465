"""The otter_config.json in Otter's zip: each setting is passed on, unless it cannot work there."""

import json
import warnings
from difflib import get_close_matches

from gradelab.authoring.settings import Settings
from gradelab.errors import UserError

_FOR_UPLOADS = ("course_id", "assignment_id", "token")
_UNUSABLE = {
    "assignment_name": "Otter would reject every handout, since none carries that name",
    "grade_from_log": "the handouts keep no Otter log to grade from",
}


def valid_config(settings: Settings) -> str:
    for name in settings.config:
        if name not in settings.otter:  # those are checked already, and Otter is slow to import
            _check(name, settings)
    return json.dumps(settings.config, indent=1)


def _check(name: str, settings: Settings) -> None:
    from otter.plugins import PluginCollection
    from otter.run import AutograderConfig

    config, value, place = settings.config, settings.config[name], settings.place(name)
    known = [name for name in vars(AutograderConfig) if not name.startswith("_")]
    if name not in known:
        cure = "".join(f"Did you mean {each}?" for each in get_close_matches(name, known, 1))
        raise UserError(f"{place}: Otter has no setting {name}. {cure or 'Remove it.'}")
    try:
        with warnings.catch_warnings(action="ignore"):
            AutograderConfig({name: value})
        if name == "plugins":
            PluginCollection(value, None, {})
    except Exception as error:
        raise UserError(f"{place}: {error}. Correct or remove {name}.") from None
    if value and name in _UNUSABLE:
        raise UserError(f"{place}: {_UNUSABLE[name]}. Remove {name}.")
    if name == "lang" and value != "python":
        raise UserError(f"{place}: a lab is in Python. Remove lang.")
    # Without a token, Otter would ask for a Gradescope password at every build.
    if name in _FOR_UPLOADS[:2] and not all(map(config.get, _FOR_UPLOADS)):
        raise UserError(
            f"{place}: {name} is for Otter's upload of PDFs, which needs all of "
            f"{', '.join(_FOR_UPLOADS)}. Add the others, or remove it: "
            "`gradelab export gradescope` needs none."
        )
