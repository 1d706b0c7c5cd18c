"""The edits to workflow steps and `claude` command lines.

Both versions of a run are judged over the head's settings files, whose own changes are told elsewhere.
"""

import json
import os
from collections.abc import Iterator
from typing import override

from permlint.diff.change import OPPOSITE, AccessEdit, Version, opened_or_closed
from permlint.diff.contexts import in_words, main_agent_edits, matched, tool_edits
from permlint.diff.pair import Pair
from permlint.diff.rules import rule_edits
from permlint.diff.settings import setting_edits
from permlint.errors import PermlintError
from permlint.folders import is_within
from permlint.knowledge.base import Knowledge
from permlint.model.context import Context
from permlint.model.permissions import Permissions
from permlint.model.place import Keys, Place
from permlint.sources.limits import MAX_BYTES
from permlint.sources.project import Project
from permlint.sources.runs.contexts import Start, starts_in
from permlint.sources.runs.run import FACTS
lazy from permlint.diff.hooks import hook_edits

_CODE = "a stranger's code"
_MODE = ("permissions", "defaultMode")


def run_edits(pair: Pair, knowledge: Knowledge) -> Iterator[AccessEdit]:
    old, new = (
        {(role, start.key): start for role, file in files.items() for start in starts_in(file)}
        for files in (pair.old, pair.new)
    )
    return matched(old, new, _content, lambda was, now: list(_RunPair(pair, was, now).edits(knowledge)))


def named_file_edits(pair: Pair) -> Iterator[AccessEdit]:
    """A file that a run names is not understood, so any change to it is undecided."""
    for start in (start for file in pair.new.values() for start in starts_in(file)):
        for at, name in enumerate(start.get("files") or ()):
            if "\0" not in name and _has_changed(pair, name):
                text, effect = (
                    f"cannot examine `{name}`",
                    "it changed, and this run takes settings or servers from it",
                )
                yield AccessEdit("undecided", "medium", text, effect, start.place.child("files", at), "head")


def _has_changed(pair: Pair, name: str) -> bool:
    versions = []
    for side, project in pair.projects.items():
        if is_within(path := os.path.normpath(os.path.join(project.root, name)), project.root):
            try:
                versions.append((pair.other_files[side].read(path, MAX_BYTES) or b"").splitlines())
            except PermlintError:
                return True
    return versions[:1] != versions[1:]


def _content(start: Start) -> str:
    return json.dumps(start.get(), sort_keys=True)


class _RunPair(Pair):
    """Where one version is missing, a bare `claude` stands in. That nobody can answer is left out."""

    def __init__(self, whole: Pair, old: Start | None, new: Start | None) -> None:
        named = new or old
        assert named
        self._whole, self._named = whole, named
        self._starts: dict[Version, Start] = {
            "base": old or named._replace(key=None),
            "head": new or named._replace(key=None),
        }
        head = whole.projects["head"]
        self._files = [file for file in head.layers if not file.dropped]
        projects = (Project(head.root, start.layers(self._files)) for start in self._starts.values())
        super().__init__(next(projects), next(projects), whole.other_files)

    @override
    def _in_force(self, side: Version) -> Permissions:
        """A grant that the main conversation had is nothing new."""
        start = self._starts[side]
        own = start.permissions(self._files, self._whole.after.site, may_prompt=True)
        return (
            own.with_grants(self._whole.lost_allows) if self._starts["base"].get("sources") is None else own
        )

    @override
    def place_of(self, keys: Keys) -> tuple[Place, Version]:
        if keys != _MODE:
            return super().place_of(keys)
        places = ((self._starts[side].mode_place, side) for side in OPPOSITE)
        return next(((place, side) for place, side in places if place), self._own_place)

    @property
    def _own_place(self) -> tuple[Place, Version]:
        return self._named.place, "head" if self._named is self._starts["head"] else "base"

    def edits(self, knowledge: Knowledge) -> Iterator[AccessEdit]:
        old, new = self._starts.values()
        was, now = old.context(self.before), new.context(self.after)
        named = self._named.context(self.after)
        files = {file.path for file in self._files}
        edits = [*self._settings(was, now), *rule_edits(self.before, self.after, knowledge)]
        if old.key is not None and new.key is not None:
            edits += main_agent_edits(self._whole, self, knowledge)
        if any(file.hook_groups for file in self._files):  # the run's own hooks are compared with all others
            of_files = (
                edit
                for edit in hook_edits(self)
                if edit.place.file in files or "disableAllHooks" in edit.text
            )
            edits += of_files
        for edit in edits:
            edit = edit._replace(text=f"{edit.text} in {named.label}")
            if edit.place.keys[2:3] == ("implied",):
                edit = edit._replace(text=f"{edit.text} (the action brings this rule itself)")
            elif edit.place.file in files:  # one that it starts or ceases to read
                place, side = self._own_place
                text = f"changed which settings load, which {edit.text}"
                edit = edit._replace(text=text, place=place.child("sources"), side=side)
            yield in_words(self.after, named, edit)
        if old.key is not None and new.key is not None:
            yield from tool_edits(was, now, knowledge)
            yield from self._restraints(named)
        yield from self._admissions(named)

    def _settings(self, was: Context, now: Context) -> Iterator[AccessEdit]:
        """Nor is a mode that the main conversation had."""
        is_inherited = not was.mode_place and self.after.mode == self._whole.before.mode
        for edit in setting_edits(self):
            if not (is_inherited and edit.place == now.mode_place):
                yield edit

    def _restraints(self, named: Context) -> Iterator[AccessEdit]:
        for side, opposite in OPPOSITE.items():
            for flag in self._starts[side].get("restraints") or ():
                if not self._starts[opposite].get("restraints", flag):
                    text = f"{'removed' if side == 'base' else 'added'} `--{flag}` in {named.label}"
                    place, effect = (
                        self._starts[side].place.child("restraints", flag),
                        FACTS["restraining_flags"][flag],
                    )
                    yield opened_or_closed(side == "base", "high", text, effect, place, side)

    def _admissions(self, named: Context) -> Iterator[AccessEdit]:
        for side, opposite in OPPOSITE.items():
            own, other = _admitted(self._starts[side]), _admitted(self._starts[opposite])
            for who in (who for who in own if who not in other and ("anyone" not in other or who == _CODE)):
                if side == "head":
                    effect = "their text can steer Claude, in a job that holds secrets"
                    yield AccessEdit(
                        "widened", "high", f"opened {named.label} to {who}", effect, own[who], side
                    )
                else:
                    text, effect = f"closed {named.label} to {who}", "it can no longer be steered that way"
                    yield AccessEdit("narrowed", "high", text, effect, own[who], side)


def _admitted(start: Start) -> dict[str, Place]:
    found = {f"`{user}`": start.place.child("users", at) for at, user in enumerate(start.get("users") or ())}
    if starters := start.get("starters"):
        found[starters["who"]] = start.place.child("starters")
    if start.get("foreignCode"):
        found[_CODE] = start.place.child("foreignCode")
    return found
