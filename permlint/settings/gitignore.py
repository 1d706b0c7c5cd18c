"""Whether git would ignore a path, going by `.gitignore` files alone. The path need not exist."""

import os

from permlint.errors import PermlintError
from permlint.folders import is_repository
from permlint.model.path_pattern import path_language
from permlint.model.place import Site
from permlint.settings.disk import read_bytes

_MOST_LINES = 2000


def is_ignored(path: str) -> bool:
    folder = path
    while not is_repository(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        patterns = _patterns(folder)
        site = Site(folder.replace(os.sep, "/"), "")
        exemptions: tuple[str, ...] = ()
        for pattern in reversed(patterns):
            if pattern.startswith("!"):
                exemptions += (pattern[1:],)
            elif path_language("./" + pattern, True, "project", site, exemptions).matches(
                path.replace(os.sep, "/").lower()
            ):
                return True
    return False


def _patterns(folder: str) -> list[str]:
    try:
        lines = read_bytes(os.path.join(folder, ".gitignore")).decode(errors="replace").splitlines()
    except PermlintError:
        return []
    return [line.strip() for line in lines[:_MOST_LINES] if line.strip() and not line.startswith("#")]
