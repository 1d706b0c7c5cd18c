"""The targets of a Makefile. Both branches of a conditional count."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from permlint.knowledge.scripts.script import ProjectScript
from permlint.model.language import has_pieces
from permlint.sources.scripts.make_variables import MakeVariables, pieces_of
from permlint.sources.scripts.reading import UNKNOWN, ScriptReading, joined

_ALWAYS = "(read)"  # what runs while make reads the file. No target has this name
_MODIFIERS = r"(?:(?:export|override|private)\s++)*+"
_ASSIGNMENT = re.compile(rf"(?s){_MODIFIERS}([^\s:=+?!#]++)\s*+(:{{1,3}}=|[+?!]?=)\s*+(.*)")
_DEFINE = re.compile(rf"{_MODIFIERS}define\s++([^\s:=+?]++)")
_CONDITIONALS = {"ifeq": 1, "ifneq": 1, "ifdef": 1, "ifndef": 1, "else": 0, "endif": -1}


class _Rule(NamedTuple):
    path: str
    prerequisites: list[str]
    recipe: list[str]


def read_makefile(reading: ScriptReading, path: str) -> dict[str, ProjectScript]:
    reader = _Reader(reading)
    reader.read(path, reading.text(path) or "")
    return reader.scripts(path)


class _Reader:
    def __init__(self, reading: ScriptReading) -> None:
        self._reading, self._variables = reading, MakeVariables(reading)
        self._rules: dict[str, list[_Rule]] = {}
        self._local: dict[str, dict[str, str]] = {}  # the variables that a target sets for itself
        self._patterns: list[str] = []
        self._conditions = 0

    def read(self, path: str, text: str) -> None:
        lines = iter(re.sub(r"\\\n[ \t]*+", " ", text).split("\n"))
        recipe: list[str] | None = None
        for raw in lines:
            if raw.startswith("\t") and recipe is not None:
                recipe.append(raw[1:])
                continue
            line = re.split(r"(?<!\\)#", raw, maxsplit=1)[0].strip()
            first = re.split(r"[\s(]", line, maxsplit=1)[0]
            if first in _CONDITIONALS:
                self._conditions += _CONDITIONALS[first]
            elif line:
                recipe = self._statement(path, line, lines)

    def _statement(self, path: str, line: str, rest: Iterator[str]) -> list[str] | None:
        """Returns the recipe that the next lines belong to, if this starts a rule."""
        variables, first = self._variables, line.split(maxsplit=1)[0]
        if define := _DEFINE.match(line):
            body = "\n".join(takewhile(lambda one: one.strip() != "endef", rest))
            variables.assign(define[1], "=", body, self._conditions > 0)
        elif assignment := _ASSIGNMENT.fullmatch(line):
            variables.assign(assignment[1], assignment[2], assignment[3], self._conditions > 0)
            self._reading.is_partial |= assignment[1] == ".RECIPEPREFIX"
        elif first in ("include", "-include", "sinclude"):
            for name in variables.expand(line).split()[1:]:
                self._include(name, is_optional=first != "include")
        elif any(":" in piece for piece, is_reference in pieces_of(line) if not is_reference):
            return self._rule(path, line)
        elif first not in ("export", "unexport", "vpath", "undefine"):
            self._reading.is_partial |= bool(variables.expand(line).strip())  # such as `$(eval …)`
        return None

    def _include(self, name: str, is_optional: bool) -> None:
        path = joined(self._reading.folder, name)
        is_plain = not re.search(r"[$*?]", name)
        if is_plain and (text := self._reading.text(path)) is not None:
            self.read(path, text)
        elif not (is_optional and is_plain):
            self._reading.is_partial = True

    def _rule(self, path: str, line: str) -> list[str]:
        head, _, inline = line.partition(";")
        targets, _, after = self._variables.expand(head).partition(":")
        names, after = targets.rstrip("&").replace("%", "*").split(), after.lstrip(": \t")
        if assignment := _ASSIGNMENT.fullmatch(after):
            for name in names if assignment[2] != "+=" else ():
                self._local.setdefault(name, {})[assignment[1]] = assignment[3]
            return []
        rule = _Rule(path, after.rpartition(":")[2].replace("|", " ").split(), [inline] if inline else [])
        for name in names:
            self._rules.setdefault(name, []).append(rule)
        return rule.recipe

    def scripts(self, path: str) -> dict[str, ProjectScript]:
        self._patterns = [name for name in self._rules if "*" in name and name != "*"]
        found = {_ALWAYS: ProjectScript(path, tuple(self._variables.commands), is_private=True)}
        found |= {name: self._script(name, rules) for name, rules in self._rules.items() if name != ".PHONY"}
        goal = self._variables.expand("$(.DEFAULT_GOAL)").strip()
        first = next((name for name in self._rules if name[0] != "." and "*" not in name), None)
        if default := first if goal == UNKNOWN else goal:
            found[""] = ProjectScript(path, needs=(default,))
        return found

    def _script(self, name: str, rules: list[_Rule]) -> ProjectScript:
        variables = self._variables
        variables.commands, variables.is_unsure = [], False
        prerequisites = self._reading.spend(" ".join(one for rule in rules for one in rule.prerequisites))
        needs = prerequisites.replace("%", "*").split()
        local = {"@": name, "^": prerequisites, "<": prerequisites.partition(" ")[0]}
        local |= self._local.get(name, {})
        recipe = (variables.expand(line, local) for rule in rules for line in rule.recipe)
        lines = [line.lstrip("@-+ \t") for text in recipe for line in text.split("\n")]
        if ".ONESHELL" in self._rules:
            lines = ["\n".join(lines)]
        # A prerequisite without a rule is a file, unless a part that was not read has its rule.
        is_unread = self._reading.is_partial and any(
            re.fullmatch(r"[\w-]+", need) and need not in self._rules for need in needs
        )
        return ProjectScript(
            next((rule.path for rule in rules if rule.recipe), rules[0].path),
            (*filter(None, lines), *variables.commands),
            (_ALWAYS, *(need for need in needs if self._has_rule(need))),
            is_opaque=variables.is_unsure or is_unread or UNKNOWN in needs,
            is_private=name[0] in ".*" or "$" in name,
        )

    def _has_rule(self, prerequisite: str) -> bool:
        if prerequisite in self._rules:
            return prerequisite != "*"
        return any(has_pieces(self._reading.spend(prerequisite), one.split("*")) for one in self._patterns)
