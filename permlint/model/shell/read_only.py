"""The built-in list of commands that run without a rule."""

import re
from typing import Any

from permlint import data
from permlint.model.shell.line import Command, Line, without_quoted
from permlint.model.shell.spelling import Words, unwrapped

_LONGEST_NAME = 4  # words, as in `git remote show -n`
_ORNATE = r"[^ -~\t]|[!{}\[\]$`]|(?:^|[\s=])[~#]|<<|&>|[;|]\s*$"


def is_plain(line: Line) -> bool:
    """Whether the line is only words, pipes and lists. In any other line no command counts as read-only."""
    facts = data.load("rules/shell.yaml")
    unquoted = re.sub(r"(?s)\\.|'[^']*+'|(\"(?:[^\"\\]++|\\.)*+\")", lambda m: m[1] or "_", line.text)
    return not (
        re.search(_ORNATE, without_quoted(line.text))
        or re.search(r"(?<!\\)(\$[\w({?!#$@*-]|`)", unquoted)
        or any(piece.split()[0] in facts["ornate_words"] for piece in _pieces(line) if piece.strip())
        or any(command.assignments for command in line.commands)
    )


def _pieces(line: Line) -> list[str]:
    return re.split(r"[;&|]", without_quoted(line.text))


def is_read_only(command: Command) -> bool:
    known = data.load("rules/shell-read-only.yaml")
    words = _behind_wrappers(command.words, known["wrappers"])
    for length in range(min(len(words), _LONGEST_NAME), 0, -1):
        if (form := known["commands"].get(" ".join(words[:length]))) is not None:
            return (words[0] in known["with_globs"] or not command.has_glob) and _fits(form, words[length:])
    return False


def _behind_wrappers(words: Words, names: list[str]) -> Words:
    inner = unwrapped(words, "transparent")
    outer = words[: len(words) - len(inner)]
    return inner if all(word in names or word[:1].isdigit() for word in outer) else words


def _fits(form: dict[str, Any], arguments: Words) -> bool:
    if not form.get("literal") and any(re.search(r"[$`]", word) for word in arguments):
        return False
    if "never" in form and any(re.search(form["never"], word) for word in arguments):
        return False
    operands = _operands(form, arguments) if "flags" in form else arguments
    if operands is None:
        return False
    if any(flag in arguments for flag in form.get("lists", "").split()):
        return True
    return bool(re.fullmatch(form.get("operands", "(?s).*"), " ".join(operands)))


def _operands(form: dict[str, Any], arguments: Words) -> Words | None:
    """The arguments that are not options; None if an option is not among the harmless ones."""
    flags, valued = form["flags"].split(), form.get("valued", "").split()
    operands = []
    rest = iter(arguments)
    for word in rest:
        name, equals, _ = word.partition("=")
        if "{" in word and re.search(r",|\.\.", word):
            return None
        if word == "--":
            operands += rest
        elif not word.startswith("-") or word == "-":
            operands += [word, *rest] if form.get("stops") else [word]
        elif name in valued:
            if not equals and next(rest, "-").startswith("-"):
                return None
        elif word not in flags and not re.fullmatch(form.get("attached", ""), word):
            if not all("-" + letter in flags for letter in word[1:]):
                return None
    return tuple(operands)
