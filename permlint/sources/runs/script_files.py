"""Reads the files that hold shell text: scripts, Makefiles, `package.json` and CI files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

lazy from ruamel.yaml.error import YAMLError

from permlint.sources import limits
from permlint.sources.reading import Reading, Unexamined
from permlint.sources.runs.placed import UNKNOWN_WORDS, Placed, TextBudget, placed_value
from permlint.sources.runs.run import FACTS, reading_of
from permlint.sources.spans import Node, read_tree
lazy from permlint.sources.runs.command_lines import ShellText
lazy from permlint.sources.yaml_nodes import yaml_tree

_LINE = r"(?:\\\n|.)*+"
_DEFINITION = rf"(?m)^(?:export +)?(\w+) *[:?+]*= *({_LINE})"
_RULE_OR_RECIPE = rf"(?m)^(?:([\w./%-]++)[^\n:=]*+:(?!=)|[ \t]++[@+-]*+({_LINE}))"
_REFERENCE = r"\$\$|\$\((?:[^()\n]|\([^()\n]*+\))*+\)|\$\{\w+\}|\{\{[^{}\n]*+\}\}|\$[@<^*?]"
NOT_YAML = Unexamined("it is not valid YAML")


def read_script(text: str) -> Reading:
    return _reading([("", _with_line_feeds(text))])


def read_makefile(text: str) -> Reading:
    """Or a justfile. A variable is followed if it is defined just once."""
    whole = _with_line_feeds(text)
    definitions = list(re.finditer(_DEFINITION, whole.text))
    times = Counter(found[1] for found in definitions)
    variables: dict[str, Placed] = {}
    budget = TextBudget()

    def value(reference: Placed) -> Placed:
        if reference.text == "$$":
            return reference[1:]
        known = variables.get(reference.text.strip("$(){} "))
        known = known and budget.spend(known)
        if known and reference.text.startswith("{{"):  # just's values are quoted
            return known.replaced(r"""\A["']|["']\Z""", lambda quote: quote[:0])
        return known or reference.standing_for(UNKNOWN_WORDS)

    for found in definitions:
        expanded = whole[found.start(2) : found.end(2)].replaced(_REFERENCE, value)
        if times[found[1]] == 1 and len(expanded.text) < limits.MAX_VARIABLE:
            variables[found[1]] = expanded

    def recipes() -> Iterator[tuple[str, Placed]]:
        target = ""
        for found in re.finditer(_RULE_OR_RECIPE, whole.text):
            target = found[1] or target
            if found[2]:
                yield target, whole[found.start(2) : found.end(2)].replaced(_REFERENCE, value)

    return _reading(recipes())


def read_package(text: str) -> Reading:
    scripts = read_tree(text).child("scripts")
    members = (scripts.members or {}) if scripts else {}
    return _reading((name, placed_value(script, text)) for name, script in members.items())


def read_ci_file(text: str) -> Reading:
    if (tree := parsed_yaml(text)) is None:
        return reading_of((), [NOT_YAML])
    lines = {line.start: (name, line) for name, line in _shell_lines(tree, "", is_shell=False)}
    return _reading((name, placed_value(line, text)) for name, line in lines.values())


def parsed_yaml(text: str) -> Node | None:
    if len(text) > limits.MAX_WORKFLOW:
        raise limits.OverLimit(limits.TOO_LARGE_WORKFLOW)
    try:
        return yaml_tree(text)
    except YAMLError, ValueError:
        return None


def _shell_lines(node: Node, name: str, is_shell: bool) -> Iterator[tuple[str, Node]]:
    if is_shell and isinstance(node.scalar, str):
        yield name, node
    for child in node.children or ():
        holds_shell = is_shell if node.members is None else child.key in FACTS["script_keys"]
        yield from _shell_lines(child, name if holds_shell else child.key or name, holds_shell)


def _with_line_feeds(text: str) -> Placed:
    return Placed(text).replaced("\r\n", lambda end: end[1:])


def _reading(texts: Iterable[tuple[str, Placed]]) -> Reading:
    shells = [ShellText(text, name) for name, text in texts]
    return reading_of(
        (run for shell in shells for run in shell.runs), (gap for shell in shells for gap in shell.unexamined)
    )
