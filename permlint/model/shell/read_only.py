"""The built-in list of commands that run without a rule."""

import re
from typing import Any

from permlint import data
from permlint.model.language import FRESH
from permlint.model.shell.line import QUOTED, Command, Line, without_quoted
from permlint.model.shell.spelling import Words, unwrapped

_LONGEST_NAME = 4  # words, as in `git remote show -n`
_ORNATE = r"[^ -~\t]|[!{}\[\]$`']|(?:^|[\s=])[~#]|\s==|<<|&>|\|&|>\||[;|]\s*$"


def is_plain(line: Line) -> bool:
    """Whether the line is only words, pipes and lists. In any other line no command counts as read-only."""
    keywords = data.load("rules/shell.yaml")["ornate_words"]
    if any(command.assignments or command.text.partition(" ")[0] in keywords for command in line.commands):
        return False
    double_quoted = "".join(quoted for quoted in re.findall(QUOTED, line.text) if quoted[0] == '"')
    return line.operators <= {"&&", "||", ";", "|", "&"} and not (
        re.search(_ORNATE, without_quoted(line.text))
        or re.search(r"(?<!\\)(\$[\w({?!#$@*-]|`)", double_quoted)
    )


def is_read_only(command: Command) -> bool:
    known = data.load("rules/shell-read-only.yaml")
    words = _behind_wrappers(command.words, known["wrappers"])
    for length in range(min(len(words), _LONGEST_NAME), 0, -1):
        if (form := known["commands"].get(" ".join(words[:length]))) is not None:
            return (words[0] in known["with_globs"] or not command.has_glob) and _fits(form, words[length:])
    return False


def takes_any_arguments(name: str) -> bool:
    return not data.load("rules/shell-read-only.yaml")["commands"][name].keys() - {"literal"}


def rules_out(name: str, program: str, word: str) -> bool:
    """Whether no command with this word is the read-only one of this name. FRESH counts as nothing."""
    form = data.load("rules/shell-read-only.yaml")["commands"][name]
    bare = word.replace(FRESH, "")
    if word in name.split(" ") or form.get("stops"):
        return False
    if "never" in form and re.search(form["never"], bare):
        return True
    if "flags" not in form or not bare.startswith("-"):
        return form.get("operands") == "" and not form.keys() & {"valued", "lists"} and word != "-" + FRESH
    is_open = word.endswith(FRESH) and word.count(FRESH) == 1
    return not is_open and _operands(form, (bare, "x")) is None


def _behind_wrappers(words: Words, names: list[str]) -> Words:
    inner = unwrapped(words, "transparent")
    outer = words[: len(words) - len(inner)]
    return inner if all(word in names or word[:1].isdigit() for word in outer) else words


def _fits(form: dict[str, Any], arguments: Words) -> bool:
    if not form.get("literal") and any(re.search(r"[$`]", word) for word in arguments):
        return False
    if "never" in form and any(re.search(form["never"], word) for word in arguments):
        return False
    has_numbers = arguments and "numeric" in form and re.search(form["numeric"], arguments[0])
    if has_numbers and not all(re.fullmatch(r"[-+]?([\d.]+|0x[\da-fA-F]+)", word) for word in arguments[1:]):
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
    operands: list[str] = []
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
        elif not _is_harmless(word, flags) and not re.fullmatch(form.get("attached", ""), word):
            return None
    return tuple(operands)


def _is_harmless(option: str, flags: list[str]) -> bool:
    return option in flags or all("-" + letter in flags for letter in option[1:])
