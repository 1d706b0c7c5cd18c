"""Command lines that may start scripts: those that are typed, and those inside a script."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from itertools import pairwise

from permlint.knowledge.commands import Layer
from permlint.knowledge.forms import is_text
from permlint.knowledge.lines import Effects, LineEffects, joined
from permlint.knowledge.scripts.runners import FACTS, RUNNERS, Invocation, Runner
from permlint.knowledge.scripts.script import UNFOLLOWED, Deed, ScriptKey
from permlint.knowledge.words import is_flag
from permlint.model.shell.line import PARSE_ERROR, TOO_LONG, Redirect
from permlint.model.shell.syntax import parse
lazy from permlint.knowledge.scripts.graph import ScriptGraph

_SHELLS = ("sh", "bash", "zsh", "dash", "source", ".")


def is_kind(kind: str, text: str) -> bool:
    return re.fullmatch(FACTS[kind], text) is not None


class TypedLine(LineEffects):
    """Judges one line, and a script that it starts by what the script does."""

    def __init__(self, graph: ScriptGraph, folder: str = ".") -> None:
        super().__init__(graph.knowledge)
        self.graph, self._folders, self._has_subshell = graph, [folder], False
        self.keys: list[ScriptKey] = []  # the scripts that it starts

    def of_line(self, text: str, depth: int = 0) -> Effects:
        self._has_subshell |= re.search(r"\(\s*+cd ", text) is not None
        return super().of_line(text, depth)

    def of_program(self, layer: Layer, words: Sequence[str]) -> Effects:
        name, own = self.knowledge.commands.name_of(words[0]), super().of_program(layer, words)
        if name in ("cd", "pushd"):  # where a subshell ends is not known, so the earlier folders stay
            target = self._inside(words[-1] if words[1:] else "~")[-1]
            self._folders = [*self._folders[:3], target] if self._has_subshell else [target]
        runner = RUNNERS.get(name)
        call = runner.invocation(words[1:]) if runner else None
        if runner is None or call is None:
            return own
        if self._is_tool(runner, call):
            return self.of_words(words[words.index(call.names[0]) :], 1)
        return joined(self._of_call(runner, call, folder, own) for folder in self._inside(call.folder))

    def _is_tool(self, runner: Runner, call: Invocation) -> bool:
        """Whether it starts a package's program for want of a script, as `yarn tsc` does."""
        if not runner.runs_tools or call.is_hook or not call.names or is_kind("conventional", call.names[0]):
            return False
        is_script = any(self.graph.started(runner, call, one)[0] for one in self._inside(call.folder))
        return not is_script and self.knowledge.commands.program(call.names[0]) is not None

    def _of_call(self, runner: Runner, call: Invocation, folder: str, own: Effects) -> Effects:
        keys, undefined = self.graph.started(runner, call, folder)
        if call.is_hook:
            return joined([own, self.of_scripts(keys)])
        parts = [self.of_scripts(keys)]
        if own and "runs-code-indirectly" in own:  # a flag has other code run in the script's place
            parts.append(("runs-code-indirectly",))
        if undefined is None:
            parts.append(None)
        elif not all(is_kind("conventional", name) for name in undefined):
            # It may be a subcommand that the knowledge base describes.
            parts.append(None if keys or own is None or UNFOLLOWED in own else own)
        return joined(parts)

    def of_scripts(self, keys: Sequence[ScriptKey]) -> Effects:
        self.keys += keys
        deeds = self.graph.deeds(keys)
        return joined(None if deed.effect == UNFOLLOWED else (deed.effect,) for deed in deeds)

    def _inside(self, path: str) -> list[str]:
        return [posixpath.normpath(posixpath.join(folder, path)) for folder in self._folders]


class ScriptLine(TypedLine):
    """Takes down what one line of a script does itself, and the scripts that it starts."""

    def __init__(self, graph: ScriptGraph, key: ScriptKey, path: str, folder: str, text: str) -> None:
        super().__init__(graph, folder)
        self.deeds: list[Deed] = []
        self.commands: list[str] = []  # without those that only clear or place build output
        self._blank = Deed(UNFOLLOWED, "", path, key.name)
        self._functions = set(re.findall(r"(?m)^\s*+(?:function\s++)?([\w-]++)\s*+(?:\(\)|\{)", text))
        self._finds_disposable = False
        effects, obstacle = self.of_line(text), parse(text).obstacle
        if (effects is None and not self.deeds) or obstacle in (PARSE_ERROR, TOO_LONG):
            self.deeds.append(self._blank._replace(what=text.partition("\n")[0]))

    def of_scripts(self, keys: Sequence[ScriptKey]) -> Effects:
        self.keys += keys
        return ()

    def of_redirect(self, redirect: Redirect) -> Effects:
        """To write a file of the project is how a script keeps its output."""
        if redirect.writes and (is_text("ordinary-file", redirect.target) or redirect.target[0] == "$"):
            return ()
        return self._noted(super().of_redirect(redirect), redirect.target)

    def of_words(self, words: Sequence[str], depth: int = 0) -> Effects:
        if words[:1] and words[0] == "find":
            self._finds_disposable = _finds_disposable(words[1:])
        layers, before = self.knowledge.commands.layers(words), len(self.commands)
        effects = super().of_words(words, depth)
        if len(layers) > 1:  # what the wrappers add, such as `sudo`
            is_whole = len(self.commands) > before and " " not in words[layers[-1].start]
            self.commands.append(shlex.join(words if is_whole else [*words[: layers[-1].start], "true"]))
            known = {deed.effect for deed in self.deeds}
            added = (one for one in effects or () if one not in known and one != "runs-code")
            self._noted(tuple(added), words[layers[0].start])
        return effects

    def of_program(self, layer: Layer, words: Sequence[str]) -> Effects:
        name, operands = self.knowledge.commands.name_of(words[0]), [*filter(_is_operand, words[1:])]
        if name in self._functions or is_kind("shell-words", name) or self._is_chore(name, words, operands):
            return ()
        if name in ("concurrently", "conc"):
            return joined(
                self.of_line(re.sub(r"^(npm|pnpm|yarn):", r"\1 run ", one), 1) for one in _texts(words)
            )
        if keys := self._shell_files(operands[0] if name in _SHELLS and operands else words[0]):
            return self.of_scripts(keys)
        self.commands.append(command := shlex.join(words))
        effects = super().of_program(layer, words)
        if is_kind("deleting", name) and all(_may_be_disposable(operand) for operand in operands):
            self.commands.pop()
            effects = None
        usual = {entry.effect for entry in layer.entries if not entry.is_incidental}
        incidental = {entry.effect for entry in layer.entries} - usual
        is_plain = name in RUNNERS or (effects and "runs-code" not in effects)
        what = self.knowledge.group(command) if is_plain and effects else " ".join([words[0], *operands[:2]])
        return self._noted(effects, what, incidental)

    def _noted(self, effects: Effects, what: str, incidental: set[str] | None = None) -> Effects:
        """Code that a script runs from a file or a text is not followed."""
        for effect in (UNFOLLOWED,) if effects is None else effects:
            own = UNFOLLOWED if effect == "runs-code" else effect
            self.deeds.append(
                self._blank._replace(effect=own, what=what, is_incidental=own in (incidental or ()))
            )
        return effects

    def _shell_files(self, word: str) -> list[ScriptKey]:
        paths = self._inside(word) if "/" in word or word.endswith(".sh") else []
        keys = (ScriptKey("file", folder, path) for folder, path in zip(self._folders, paths, strict=False))
        return [key for key in keys if self.graph.script(key)]

    def _is_chore(self, name: str, words: Sequence[str], operands: Sequence[str]) -> bool:
        """Whether a command only deletes build output, or copies files within the project."""
        if name == "find":
            return self._finds_disposable and "-delete" in words
        if is_kind("copying", name):
            return all(is_text("ordinary-file", one) or is_kind("disposable", one) for one in operands)
        if not is_kind("deleting", name):
            return False
        if not operands or operands == ["{}"]:
            return self._finds_disposable
        paths = (self._inside(one)[-1] if one[0] != "$" else one for one in operands)
        return all(is_kind("disposable", path) for path in paths)


def _is_operand(word: str) -> bool:
    return not is_flag(word) and word not in ("--", "")


def _may_be_disposable(path: str) -> bool:
    return is_kind("disposable", path) or ("$" in path and not path.startswith("$HOME"))


def _texts(words: Sequence[str]) -> list[str]:
    """The commands that `concurrently` is given."""
    pairs = pairwise(words)
    return [
        word
        for before, word in pairs
        if not is_flag(word) and (not is_flag(before) or " " in word or ":" in word)
    ]


def _finds_disposable(arguments: Sequence[str]) -> bool:
    pairs = pairwise(arguments)
    names = [word for before, word in pairs if before in ("-name", "-iname")]
    is_named = bool(names) and "!" not in arguments and all(is_kind("disposable", name) for name in names)
    return is_named or any(is_kind("disposable", root) for root in arguments[:1])
