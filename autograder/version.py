"""The version that a build gets: the release, then the commit's day, time (UTC) and hash.

Tags and commit counts would not do: a shallow clone and a source archive have neither.
"""

import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

RELEASE = "0.2"
_ARCHIVED = "$Format:%ct %H$"  # which `git archive` fills in


def version() -> str:
    commit, root = _ARCHIVED, Path(__file__).parents[1]
    with suppress(OSError, subprocess.CalledProcessError):
        # With --git-dir, a copy that lies in another repository does not take that one's commit.
        log = ["git", f"--git-dir={root / '.git'}", "log", "-1", "--no-show-signature"]
        commit = subprocess.check_output([*log, "--format=%ct %H"], text=True)
    seconds, name = commit.split()
    if not seconds.isdigit():
        return RELEASE
    when = datetime.fromtimestamp(int(seconds), UTC)
    return f"{RELEASE}.{when:%Y%m%d}.{int(f'{when:%H%M%S}')}+g{name[:7]}"
