"""The recipes of a justfile, with its imports and modules."""

import posixpath
import re
from textwrap import dedent
from typing import NamedTuple

from permlint.knowledge.scripts.script import ProjectScript
from permlint.sources.scripts.reading import UNKNOWN, ScriptReading, is_for_shell, is_shell, joined

_ALWAYS = "(read)"  # what runs while just reads the file. No recipe has this name
_NAME = r"[A-Za-z_][\w-]*+"
_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|`[^`]*+`)"""
_RECIPE = re.compile(rf"""@?({_NAME})((?:{_STRING}|[^:"'`])*+):(?!=)(.*)""")
_PARAMETER = re.compile(rf"({_NAME})(?:\s*+=\s*+({_STRING}|\([^)]*+\)|\S++))?")
_ASSIGNMENT = re.compile(rf"(?s)(?:(export|alias|set)\s++)?({_NAME})\s*+:=\s*+(.*)")
_INCLUSION = re.compile(rf"""(?:import\??|mod\??\s++({_NAME}))\s*+(?:["']([^"']++)["'])?\s*+(?:#.*)?""")


class _Recipe(NamedTuple):
    path: str
    attributes: str
    parameters: str
    dependencies: str
    body: str


def read_justfile(reading: ScriptReading, path: str) -> dict[str, ProjectScript]:
    module = _Module(reading)
    module.read(path, reading.text(path) or "")
    return module.scripts(path)


class _Module:
    def __init__(self, reading: ScriptReading) -> None:
        self._reading = reading
        self._recipes: dict[str, _Recipe] = {}
        self._values: dict[str, dict[str, str]] = {"": {}, "alias": {}, "set": {}}
        self._inner: dict[str, ProjectScript] = {}  # those of its modules

    def read(self, path: str, text: str) -> None:
        attributes = ""
        for block in re.split(r"\n(?=[^\s#])", re.sub(r"\\\n[ \t]*+", " ", text)):
            head, _, body = re.sub(r"(?m)^#.*+\n?", "", block).strip().partition("\n")
            if head.startswith("["):
                attributes += head
                continue
            if assignment := _ASSIGNMENT.fullmatch(f"{head}\n{body}".strip()):
                kind = assignment[1] if assignment[1] in self._values else ""
                self._values[kind][assignment[2]] = assignment[3]
            elif inclusion := _INCLUSION.fullmatch(head):
                self._include(posixpath.dirname(path), inclusion[1], inclusion[2], "?" in head)
            elif recipe := _RECIPE.fullmatch(head):
                name, body = recipe[1], dedent(body).strip()
                if twin := self._recipes.get(name):  # one for each operating system
                    body = self._reading.spend(f"{twin.body}\n{body}")
                needs = f"{twin.dependencies} {recipe[3]}" if twin else recipe[3]
                self._recipes[name] = _Recipe(path, attributes, recipe[2], needs, body)
            attributes = ""

    def _include(self, folder: str, module: str | None, written: str | None, is_optional: bool) -> None:
        usual = [f"{module}.just", *(f"{written or module}/{one}" for one in ("mod.just", "justfile"))]
        path = self._reading.first([*usual[1:], written] if written else usual, folder)
        text = self._reading.text(path) if path else None
        if path is None or text is None:
            self._reading.is_partial |= not is_optional
        elif module is None:
            self.read(path, text)
        else:
            inner = _Module(self._reading)
            inner.read(path, text)
            folder = posixpath.relpath(posixpath.dirname(path) or ".", self._reading.folder)
            for name, script in inner.scripts(path).items():
                needs = tuple(f"{module}::{need}" for need in script.needs)
                self._inner[f"{module}::{name}".removesuffix("::")] = script._replace(
                    needs=needs, folder=joined(folder, script.folder)
                )

    def scripts(self, path: str) -> dict[str, ProjectScript]:
        backticks = re.findall(r"`([^`]++)`", " ".join(self._values[""].values()))
        found = {_ALWAYS: ProjectScript(path, tuple(backticks), is_private=True), **self._inner}
        found |= {name: self._script(recipe) for name, recipe in self._recipes.items()}
        chosen = (
            name for name, recipe in self._recipes.items() if re.search(r"\bdefault\b", recipe.attributes)
        )
        default = next(chosen, next((name for name, one in self._recipes.items() if one.path == path), ""))
        for alias, name in {**self._values["alias"], "": default}.items():
            if target := found.get(name := name.partition("#")[0].strip()):
                found[alias] = ProjectScript(path, needs=(name,), takes_arguments=target.takes_arguments)
        return found

    def _script(self, recipe: _Recipe) -> ProjectScript:
        parameters = dict(_PARAMETER.findall(recipe.parameters))

        def value_of(name: str) -> str | None:
            if name in ("just_executable()", "justfile_directory()"):
                return "just" if name == "just_executable()" else "."
            return _literal(parameters.get(name, self._values[""].get(name, ""))) or None

        body = self._reading.filled(recipe.body, value_of)
        interpreter = re.search(r"\bscript\b(\([^)]*+\))?", recipe.attributes)
        is_whole = body.startswith("#!") or interpreter is not None
        shell = (interpreter and interpreter[1]) or self._values["set"].get("shell", "sh")
        is_read = is_for_shell(body) and is_shell(shell)
        lines = [body] if is_whole else [line.lstrip("@- \t") for line in body.split("\n")]
        lines += re.findall(r"\{\{\s*+`([^`]++)`", recipe.body)
        bare = re.sub(_STRING, "", recipe.dependencies).partition("#")[0]
        needs = re.findall(r"\(\s*+([\w:-]++)[^)]*+\)?|([\w:-]++)", bare)
        moved = re.search(rf"working-directory\W+?({_STRING})", recipe.attributes)
        folder = moved[1] if moved else self._values["set"].get("working-directory", "'.'")
        return ProjectScript(
            recipe.path,
            tuple(filter(None, lines)) if is_read else (),
            (_ALWAYS, *map("".join, needs)),
            _literal(folder) or UNKNOWN,
            is_opaque=not is_read,
            takes_arguments=bool(parameters),
        )


def _literal(expression: str) -> str:
    """The text of a string; nothing for any other expression."""
    match = re.fullmatch(rf"({_STRING})\s*+(?:#.*)?", expression)
    return match[1][1:-1] if match and expression[0] != "`" else ""
