"""The files of a tree that can matter to discovery, and the gaps that could hide more."""

import os
import re
import sys
from bisect import bisect_left

from permlint.diff.gaps import Gap, GapError
from permlint.errors import PermlintError
from permlint.sources.kinds import signs_of
lazy from permlint.diff.trees import Tree

# Every path that can matter to discovery, and some more.
_NOTABLE = (
    r"(?:^|/)(?:\.claude(?:ignore|-plugin)?|\.claude(?:-plugin)?/[^/]+|hooks/hooks\.json"
    r"|skills(?:/[^/]+(?:/SKILL\.md)?)?|(?:commands|agents)(?:/.+\.md)?"
    r"|managed-settings\.(?:json|d(?:/.+)?)|settings(?:\.local)?\.json)$"
)
_MOST_LINKS = 3  # `.claude`, `skills` and one skill
_MOST_LINKED_FILES = 200_000


def notable_files(tree: Tree, named: set[str]) -> tuple[set[str], dict[str, Gap]]:
    """What a link leads to is listed under the link's name."""
    is_notable, names = re.compile(_NOTABLE).search, sorted(tree)
    files, gaps = set(), dict(tree.gaps)
    pending, linked = [(name, 0) for name in named.union(names)], 0
    while pending:
        name, links = pending.pop()
        if not (name in named or is_notable(name) or signs_of(name)) or _is_in_gap(name, tree):
            continue
        try:
            target = tree.resolve(name)
            is_file = tree.is_file(target)
        except GapError as error:
            gaps[name] = error.gap
            continue
        if is_file:
            files.add(name)
        elif os.path.isabs(target):
            gaps[name] = Gap("link", "it leads out of the repository", target, is_error=False)
        elif target != name and links < _MOST_LINKS:
            prefix = "" if target == "." else target + "/"
            gaps |= _gaps_behind(name, prefix, tree)
            below = names[bisect_left(names, prefix) : bisect_left(names, prefix + chr(sys.maxunicode))]
            pending += ((f"{name}/{each.removeprefix(prefix)}", links + 1) for each in below)
            if (linked := linked + len(below)) > _MOST_LINKED_FILES:
                raise PermlintError(f"the links under {name} lead to too many files")
    return files, gaps


def _is_in_gap(name: str, tree: Tree) -> bool:
    return any(f"{name}/".startswith(f"{hidden}/") for hidden in tree.gaps)


def _gaps_behind(link: str, prefix: str, tree: Tree) -> dict[str, Gap]:
    found = {}
    for hidden, gap in tree.gaps.items():
        if prefix.startswith(f"{hidden}/"):
            reason = f"it leads into the {gap.noun} `{hidden}`, and {gap.reason}"
            found[link] = Gap("link", reason, gap.version and f"{gap.version}:{prefix}", gap.is_error)
        elif hidden.startswith(prefix):
            found[f"{link}/{hidden.removeprefix(prefix)}"] = gap
    return found
