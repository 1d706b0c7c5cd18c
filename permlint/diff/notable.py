"""The files of a tree that can matter to discovery, and the gaps that could hide more."""

import os
import posixpath
import re
import sys
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress

from permlint.diff.gaps import Gap, GapError, gap_of
from permlint.errors import PermlintError
from permlint.lint.setup import CONFIG
from permlint.sources.document import Document
from permlint.sources.elsewhere import SETTINGS_NAME, Declared
from permlint.sources.kinds import ENDINGS, kind_of, signs_of
lazy from permlint.diff.trees import Tree
lazy from permlint.sources import plugin_layout

# Every path that can matter to discovery, and some more.
_NOTABLE = (
    r"(?:^|/)(?:\.claude(?:ignore|-plugin)?|\.claude(?:-plugin)?/[^/]+|hooks/hooks\.json"
    r"|\.lsp\.json|monitors/monitors\.json|skills(?:/[^/]+(?:/SKILL\.md)?)?|(?:commands|agents)(?:/.+\.md)?"
    r"|managed-settings\.(?:json|d(?:/.+)?)|SKILL\.md|" + SETTINGS_NAME + ")$"
)
# Those whose content matters to it, beside the files that bear a sign.
_READ = (
    r"(?:^|/)(?:\.claude-plugin/[^/]+|hooks/hooks\.json|\.permlint\.yaml|SKILL\.md|" + SETTINGS_NAME + ")$"
)
_KNOWN_BY_LOOKS = ("SKILL.md", "settings.json")
_MOST_LINKS = 3  # `.claude`, `skills` and one skill
_MOST_LINKED_FILES = 200_000


def notable_files(tree: Tree, named: set[str], declared: Declared) -> tuple[dict[str, bytes], dict[str, Gap]]:
    """Each file has its content if discovery reads that, and else none."""
    names, gaps = _notable_names(tree, named | _declared_names(tree, declared))
    names, gaps = (
        _notable_names(tree, names | more) if (more := _named_by_manifests(tree, names)) else (names, gaps)
    )
    files = {}
    for name in names:
        try:
            content = (
                (tree.read(tree.path_of(name)) or b"") if signs_of(name) or re.search(_READ, name) else b""
            )
        except PermlintError as error:
            content = b""  # loading it makes the gap, if its place alone makes it count
            if not re.search(r"(?:^|/)\.claude/", name):
                gaps[name] = gap_of(error)
                continue
        if not signs_of(name) or re.search(_READ, name) or kind_of(name, content):
            files[name] = content
    return files, gaps


def _declared_names(tree: Tree, declared: Declared) -> set[str]:
    """The settings files that configs list, and the configs, where a search asks about them."""
    names = list(tree)
    configs = [name for name in names if posixpath.basename(name) == CONFIG]
    lists = list(filter(None, (declared(tree.path_of(posixpath.dirname(name))) for name in ("", *configs))))
    candidates = (name for name in names if ".json" in name) if lists else ()
    return {
        *configs,
        *(name for name in candidates if any(scope_of(tree.path_of(name)) for scope_of in lists)),
    }


def _named_by_manifests(tree: Tree, files: set[str]) -> set[str]:
    places: set[str] = set()
    for name in (
        name for name in files if re.search(r"(?:^|/)\.claude-plugin/(?:plugin|marketplace)\.json$", name)
    ):
        with suppress(PermlintError):
            value = Document(name, tree.read(tree.path_of(name)), kind="plugin-settings").value
            for source, entry in ((".", value), *plugin_layout.listed_plugins(value)):
                paths = (
                    posixpath.join(name, "../..", source, path)
                    for path, _ in plugin_layout.named_paths(entry)
                )
                places.update(posixpath.normpath(path) + "/" for path in paths)
    starts = tuple("" if place == "./" else place for place in places)
    candidates = (name for name in tree if name.endswith((".md", ".json"))) if starts else ()
    return {name for name in candidates if f"{name}/".startswith(starts)} - files


def _notable_names(tree: Tree, named: set[str]) -> tuple[set[str], dict[str, Gap]]:
    """What a link leads to is listed under the link's name."""
    is_notable, names = re.compile(_NOTABLE).search, sorted(tree)
    files, gaps = set(), dict(tree.gaps)
    linked_to: set[str] = set()
    pending, linked = [(name, 0) for name in named.union(_candidates(names))], 0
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
            linked_to.update([target] if target != name and ".claude/" in name else ())
        elif os.path.isabs(target):
            gaps[name] = Gap("link", "it leads out of the repository", target, is_error=False)
        elif target != name and links < _MOST_LINKS:
            prefix = "" if target == "." else target + "/"
            gaps |= _gaps_behind(name, prefix, tree)
            below = names[bisect_left(names, prefix) : bisect_left(names, prefix + chr(sys.maxunicode))]
            pending += ((f"{name}/{each.removeprefix(prefix)}", links + 1) for each in below)
            if (linked := linked + len(below)) > _MOST_LINKED_FILES:
                raise PermlintError(f"the links under {name} lead to too many files")
    # What is seen through a link is not found a second time by its looks.
    repeats = {
        name for name in linked_to - named if ".claude/" not in name and name.endswith(_KNOWN_BY_LOOKS)
    }
    return files - repeats, gaps


def _candidates(names: list[str]) -> Iterator[str]:
    """A quick sieve, ahead of the patterns."""
    endings = (*ENDINGS, ".md", ".json", ".tmpl", "skills", "commands", "agents", ".d")
    return (name for name in names if name.endswith(endings) or ".claude" in name or "skills/" in name)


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
