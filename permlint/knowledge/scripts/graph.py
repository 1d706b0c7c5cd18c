"""A project's scripts, followed through one another. Each is read once, when it is first reached."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from permlint.knowledge.scripts.lines import ScriptLine
from permlint.knowledge.scripts.runners import Invocation, Runner
from permlint.knowledge.scripts.script import UNFOLLOWED, Deed, ProjectScript, ScriptKey, ScriptSource
from permlint.model.language import has_pieces
lazy from permlint.knowledge.base import Knowledge

_COMMENT = re.compile(r"(?m)^[ \t]*+#.*+")
_MOST_SCRIPTS = 5_000  # that are followed in one project


class ScriptBody(NamedTuple):
    """What a script does itself, and the scripts that it starts."""

    deeds: Sequence[Deed]
    commands: Sequence[str] = ()
    keys: Sequence[ScriptKey] = ()


class ScriptGraph:
    def __init__(self, knowledge: Knowledge, source: ScriptSource) -> None:
        self.knowledge = knowledge
        self.script_set, self._shell_file = cache(source.script_set), cache(source.shell_file)
        self._wildcards = cache(self._wildcard_names)
        self._bodies: dict[ScriptKey, ScriptBody] = {}

    def script(self, key: ScriptKey) -> ProjectScript | None:
        if key.kind == "file":
            return self._shell_file(key.name)
        return self.script_set(key.kind, key.folder).scripts.get(key.name)

    def named(self, kind: str, folder: str, name: str) -> list[ScriptKey]:
        """The scripts that a name stands for. Either it or theirs may hold a wildcard."""
        scripts = self.script_set(kind, folder).scripts
        if name in scripts:
            names = [name]
        elif "*" in name:
            names = [own for own in scripts if has_pieces(own, name.split("*"))]
        else:
            names = [own for own in self._wildcards(kind, folder) if has_pieces(name, own.split("*"))]
        return [ScriptKey(kind, folder, own) for own in names]

    def _wildcard_names(self, kind: str, folder: str) -> list[str]:
        return [name for name in self.script_set(kind, folder).scripts if "*" in name]

    def started(
        self, runner: Runner, call: Invocation, folder: str
    ) -> tuple[list[ScriptKey], list[str] | None]:
        """The scripts that a command starts, and the names that no file defines; None if one may do so."""
        found = self.script_set(runner.kind, folder)
        if call.is_elsewhere or "$" in folder:
            return [], None
        keys: list[ScriptKey] = []
        undefined: list[str] = []
        folders = self._members(runner.kind, folder, call.members) if call.members else [folder]
        for name in call.names:
            own = [key for place in folders for key in self.named(runner.kind, place, name)]
            keys += own
            undefined += [] if own else [name]
            if runner.kind == "just" and any(
                (script := self.script(key)) and script.takes_arguments for key in own
            ):
                break
        is_partial = found.is_partial or any(self.script_set(runner.kind, one).is_partial for one in folders)
        return keys, None if undefined and is_partial else undefined

    def _members(self, kind: str, folder: str, wanted: Sequence[str]) -> Sequence[str]:
        """Those that are named by package or by folder. For any other selector, all of them."""
        members = self.script_set(kind, folder).members
        names = {one: (self.script_set(kind, one).name, posixpath.basename(one), one) for one in members}
        chosen = [[one for one in members if name.removeprefix("./") in names[one]] for name in wanted]
        return [one for own in chosen for one in own] if all(chosen) else members

    def deeds(self, keys: Iterable[ScriptKey]) -> list[Deed]:
        """All that these scripts do, and those that they start."""
        return [deed for body in self.reached(keys).values() for deed in body.deeds]

    def those_that(self, keys: Sequence[ScriptKey], test: Callable[[ScriptBody], bool]) -> list[ScriptKey]:
        """Those of these scripts that pass a test, then those that lead to a script that does."""
        bodies = self.reached(keys)
        callers: dict[ScriptKey, list[ScriptKey]] = {}
        for key, body in bodies.items():
            for callee in body.keys:
                callers.setdefault(callee, []).append(key)
        found = [key for key, body in bodies.items() if test(body)]
        for key in found:
            found += callers.pop(key, ())
        wanted = set(keys)
        return [key for key in dict.fromkeys(found) if key in wanted]

    def reached(self, keys: Iterable[ScriptKey]) -> dict[ScriptKey, ScriptBody]:
        pending, found = list(keys), dict[ScriptKey, ScriptBody]()
        for key in pending:
            if key not in found:
                if key not in self._bodies:
                    self._bodies[key] = self._body(key)
                found[key] = self._bodies[key]
                pending += found[key].keys
        return found

    def _body(self, key: ScriptKey) -> ScriptBody:
        script = self.script(key)
        assert script
        unread = Deed(UNFOLLOWED, key.name, script.path, key.name)
        if len(self._bodies) > _MOST_SCRIPTS:
            return ScriptBody([unread])
        folder = posixpath.normpath(posixpath.join(key.folder, script.folder))
        texts = filter(None, dict.fromkeys(_COMMENT.sub("", text).strip() for text in script.lines))
        lines = [ScriptLine(self, key, script.path, folder, text) for text in texts]
        needs = {name: self.named(key.kind, key.folder, name) for name in script.needs}
        deeds = [deed for line in lines for deed in line.deeds] + [unread] * script.is_opaque
        deeds += (unread._replace(what=name) for name, own in needs.items() if not own)
        keys = [one for own in (*needs.values(), *(line.keys for line in lines)) for one in own]
        return ScriptBody(deeds, [command for line in lines for command in line.commands], keys)
