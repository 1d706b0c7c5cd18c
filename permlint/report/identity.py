"""How CI services know a file and a finding from one run to the next."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from hashlib import sha256

from permlint.folders import is_within, repository_of
from permlint.report.result import Result


class RepositoryPaths(dict[str, str]):
    """Maps a path as typed to the path from its repository's root, with symlinks resolved.

    The repository is the one around the working directory (which stands in where there is none), else the
    one around the file. A file in neither keeps its absolute path.
    """

    def __missing__(self, path: str) -> str:
        real, here = os.path.realpath(os.path.expanduser(path)), os.path.realpath(os.curdir)
        roots = (repository_of(here), repository_of(os.path.dirname(real)), here)
        root = next((root for root in roots if root and is_within(real, root)), None)
        self[path] = (os.path.relpath(real, root) if root else real).replace(os.sep, "/")
        return self[path]


def fingerprints(results: Iterable[Result], paths: RepositoryPaths) -> list[str]:
    """A distinct name for each result, which survives a move to another line and a reworded message."""
    seen: Counter[tuple[str, str, str]] = Counter()
    names = []
    for result in results:
        key = result.check, paths[result.location.path], result.subject
        seen[key] += 1
        names.append(sha256(json.dumps([*key, seen[key]]).encode()).hexdigest()[:32])
    return names
