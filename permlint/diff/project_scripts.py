"""The edits to project scripts that change what an allowed command does."""

import os
import posixpath
from collections.abc import Iterator
from typing import cast

from permlint.analysis.decisions import allowed, granted_by
from permlint.analysis.search import Found, Unknown, find
from permlint.analysis.sets import performing
from permlint.diff.change import OPPOSITE, AccessEdit, Version
from permlint.diff.pair import Pair
from permlint.diff.risk import rate_effect
from permlint.errors import PermlintError
from permlint.knowledge.base import Knowledge
from permlint.knowledge.programs import Program
from permlint.knowledge.scripts.knowing import ProjectKnowledge
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
from permlint.sources import limits
from permlint.sources.files import DiskFiles
from permlint.sources.scripts.source import FiledScripts, ProjectDisk
lazy from permlint.diff.trees import Tree
lazy from permlint.knowledge.scripts.runners import RUNNERS
lazy from permlint.knowledge.scripts.script import UNFOLLOWED, Deed, ScriptKey
lazy from permlint.sources.scripts.reading import ProjectFiles


class _TreeFiles:
    """The files around a project in a revision. One outside the repository is not there."""

    def __init__(self, tree: Tree, root: str) -> None:
        self._tree, self._root = tree, tree.name_of(root)

    def read(self, path: str) -> bytes | None:
        name = self._name(path)
        return (
            None
            if os.path.isabs(name)
            else self._tree.read(self._tree.path_of(name), limits.MAX_SCRIPT_BYTES)
        )

    def names(self, folder: str) -> list[str]:
        return self._tree.folders.get(self._name(folder), [])

    def _name(self, path: str) -> str:
        return path if posixpath.isabs(path) else self._tree.resolve(posixpath.join(self._root, path))


def _files(pair: Pair, side: Version) -> ProjectFiles:
    files, root = pair.other_files[side], pair.projects[side].root
    return ProjectDisk(root) if isinstance(files, DiskFiles) else _TreeFiles(cast("Tree", files), root)


def with_scripts_of(pair: Pair, side: Version, knowledge: Knowledge) -> ProjectKnowledge:
    return ProjectKnowledge(knowledge.shared, FiledScripts(_files(pair, side)))


def script_edits(pair: Pair, knowledge: Knowledge) -> Iterator[AccessEdit]:
    """One for each thing that a script does on one side alone, where both sides let it be started."""
    known = {side: with_scripts_of(pair, side, knowledge) for side in OPPOSITE}
    for side, other in OPPOSITE.items():
        allows: dict[Program, list[tuple[Rule, Permissions]]] = {}
        for rule, permissions in _bash_allows(pair, side).items():
            if start := known[side].start_of(rule.content or ""):
                allows.setdefault(start[0], []).append((rule, permissions))
        for program, own in allows.items():
            kind = RUNNERS[program.name].kind
            path, refusal = (found := known[side].graph.script_set(kind, ".")).path, found.refusal
            if side == "head" and refusal and _differs(pair, path):
                yield AccessEdit(
                    "undecided", "medium", f"cannot examine {path}", refusal, own[0][0].place, side
                )
            for deed, keys in _deeds_of_one(known[side], known[other], program).items():
                if side == "head" or deed.effect != UNFOLLOWED:
                    yield from _edit(pair, side, known[side], program, deed, keys, own)


def _differs(pair: Pair, path: str) -> bool:
    try:
        return _files(pair, "base").read(path) != _files(pair, "head").read(path)
    except PermlintError:
        return True


def _bash_allows(pair: Pair, side: Version) -> dict[Rule, Permissions]:
    return {
        rule: context.permissions
        for context in reversed(pair.contexts(side))
        for rule in (context.permissions.rules if context.own_rules is None else context.own_rules)
        if rule.kind == "allow" and rule.tool == "Bash"
    }


def _deeds_of_one(
    own: ProjectKnowledge, other: ProjectKnowledge, program: Program
) -> dict[Deed, list[ScriptKey]]:
    """What scripts do that their namesakes on the other side do not."""
    keys = own.entries.startable(program)
    namesakes = [key for key in keys if other.graph.script(key)]
    if own.graph.reached(keys) == other.graph.reached(namesakes):
        return {}
    found: dict[Deed, list[ScriptKey]] = {}
    for key in keys:
        had = {
            (deed.effect, deed.what) for deed in other.graph.deeds([key] if other.graph.script(key) else [])
        }
        for deed in dict.fromkeys(own.graph.deeds([key])):
            if (deed.effect, deed.what) not in had:
                found.setdefault(deed, []).append(key)
    return found


def _edit(
    pair: Pair,
    side: Version,
    knowledge: ProjectKnowledge,
    program: Program,
    deed: Deed,
    keys: list[ScriptKey],
    allows: list[tuple[Rule, Permissions]],
) -> Iterator[AccessEdit]:
    """A command that only one side allows is left to the comparison of rules."""
    calls = performing(knowledge.shared, knowledge.entries.starting(program, keys))
    kept = {rule.text for rule in _bash_allows(pair, OPPOSITE[side])}
    text = f"changed a script of {deed.path}"
    for rule, permissions in allows:
        granted = calls & granted_by(permissions, rule)
        answer = find(
            granted if rule.text in kept else granted & allowed(pair.before if side == "head" else pair.after)
        )
        if isinstance(answer, Unknown) and side == "head":
            yield AccessEdit("undecided", "medium", text, answer.reason, rule.place, side)
        elif isinstance(answer, Found):
            when = "now" if side == "head" else "no longer"
            effect = f"`{answer.call.input['command']}` needs no approval, and {when} runs `{deed.what}`"
            risk, what = rate_effect(deed.effect)
            if deed.effect == UNFOLLOWED:
                yield AccessEdit(
                    "undecided", "medium", text, f"{effect}, which permlint cannot follow", rule.place, side
                )
            elif side == "head":
                yield AccessEdit("widened", risk, text, f"{effect}: {what}", rule.place, side)
            else:
                yield AccessEdit("narrowed", risk, text, effect, rule.place, side)
            return
