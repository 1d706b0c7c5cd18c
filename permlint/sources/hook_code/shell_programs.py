"""What the programs in a shell script take, print and return."""

import posixpath
import re
from collections.abc import Sequence

from permlint.model.hooks import FACTS
from permlint.model.shell.spelling import program_of, unwrapped
from permlint.sources.hook_code.shell_words import spaced
from permlint.sources.hook_code.values import (
    EMPTY,
    FALSE,
    HOLE,
    NOTHING,
    TRUE,
    UNKNOWN,
    ZERO,
    Constant,
    Encoded,
    Record,
    Spot,
    Value,
    filled,
    joined,
    text_of,
)
from permlint.sources.hook_code.world import World
lazy from permlint.sources.hook_code import jq
lazy from permlint.sources.hook_code.launch import Launcher

_FORMAT = r"%[-\d.]*[sdbq]"


def run_program(launcher: Launcher, words: Sequence[Value], spot: Spot) -> Value:
    world, texts = launcher.world, tuple(map(text_of, words))
    if texts[0] in ("which", "type", "hash") or texts[:2] == ("command", "-v"):
        world.emit(Constant(texts[-1]) if HOLE not in texts[-1] else UNKNOWN, spot)
        return world.test("missing", "", usually=False)
    if "xargs" not in texts[:1]:
        words = words[len(texts) - len(unwrapped(texts, "transparent", "followed", "opaque")) :]
    name, rest = program_of(text_of(words[0])), words[1:]
    operands = [word for word in rest if not re.match(r"-.", text_of(word))]
    match name:
        case "true" | ":" | "sleep" | "wait":
            return ZERO
        case "false":
            return TRUE
        case "echo" | "printf":
            _print(world, name, list(rest), spot)
            return ZERO
        case "cat" | "tee" | "head":
            files = [one for one in operands if name == "cat" and text_of(one) not in ("-", "/dev/stdin")]
            is_file = name == "head" and any(not text_of(one).isdecimal() for one in operands)
            given = launcher.content_of(files[0]) if files else UNKNOWN if is_file else world.stdin(spot)
            for file in operands if name == "tee" else ():
                world.state.variables[launcher.file_key(file)] = given
            world.emit(given, spot)
            return ZERO
        case "read" | "mapfile" | "readarray":
            given, names = world.stdin(spot), [one for one in map(text_of, operands) if one.isidentifier()]
            for variable in names or ["REPLY"]:
                world.state.variables[variable] = given if len(names) < 2 else world.output_of(spot, given)
            return world.test("error", "", usually=False)
        case "getopts" | "let":
            world.state.variables |= dict.fromkeys(re.findall(r"\w+", " ".join(texts[1:])), UNKNOWN)
            return UNKNOWN
        case "jq" | "jaq" | "gojq":
            return world.process(lambda: _jq(launcher, list(rest), spot))[0]
        case "grep" | "egrep" | "fgrep" | "rg" if rest:
            return _grep(launcher, rest, operands, spot)
        case "cd" | "pushd" | "mkdir" | "mktemp" | "touch" | "chmod":
            if name in ("cd", "pushd"):
                world.state.variables["PWD"] = (
                    Constant(launcher.path_of(operands[0])) if operands else UNKNOWN
                )
            world.emit(Value() if name == "mktemp" else EMPTY, spot)
            return world.test("error", "", usually=False)
        case "pwd" | "dirname" | "realpath" | "readlink":
            path = launcher.path_of(operands[0] if operands else Constant("."))
            known = Constant(posixpath.dirname(path) if name == "dirname" else path)
            world.emit(known if HOLE not in path else Value(*operands), spot)
            return ZERO
        case "git" if "--show-toplevel" in texts:
            world.emit(world.state.variables["CLAUDE_PROJECT_DIR"], spot)
            return ZERO
        case _ if name in FACTS["downloaders"]:
            _download(launcher, name, rest, spot)
            return world.test("error", "", usually=False)
        case _ if name in FACTS["verifiers"]:
            world.has_verified = True
    if (status := launcher.start(words, spot)) is not None:
        return status
    is_filter = name in FACTS["filters"] and len(operands) <= (2 if name == "tr" else 1)
    given = world.stdin(spot) if is_filter else world.streams.input or UNKNOWN
    result = world.output_of(spot, *words, given)
    if not is_filter and name not in FACTS["filters"]:
        result.intakes = frozenset(one for one in result.intakes if one.origin != "download")
    world.emit(result, spot)
    return result


def _print(world: World, name: str, words: list[Value], spot: Spot) -> None:
    variable = None
    while words and re.fullmatch(r"-[neE]+|--" if name == "echo" else "--|-v", flag := text_of(words[0])):
        del words[0]
        variable = text_of(words.pop(0)) if flag == "-v" and words else variable
    value = spaced(words, spot)
    if name == "printf" and words and isinstance(words[0], Constant):
        pattern = text_of(words[0]).replace("\\n", "\n").replace('\\"', '"').replace("%%", "%")
        value = filled(pattern.strip("\n"), _FORMAT, words[1:], spot)
        if len(words) - 1 > len(re.findall(_FORMAT, pattern)):
            value = Value(*words)
    if variable:
        world.state.variables[variable] = value
    else:
        world.emit(value, spot)


def _grep(launcher: Launcher, words: Sequence[Value], operands: Sequence[Value], spot: Spot) -> Value:
    world, flags = launcher.world, "".join(re.findall(r" -([a-zA-Z]+)", " " + " ".join(map(text_of, words))))
    operands = [one for one in operands if not text_of(one).isdecimal()]
    count = max(1, sum(text_of(word) == "-e" for word in words))
    if "--" in map(text_of, words):
        operands = words[list(map(text_of, words)).index("--") + 1 :]
    patterns, files = operands[:count] or words[-1:], operands[count:]
    subject = Value(*files, *map(launcher.content_of, files)) if files else world.stdin(spot)
    found = world.search(subject, patterns[0] if count == 1 and "i" not in flags else Value(*patterns))
    found = world.negated(found) if "v" in flags else found
    if "q" not in flags and "--quiet" not in map(text_of, words):
        lines = world.output_of(spot, subject)
        if "c" in flags or not subject.comes_from("stdin"):
            hit, miss = (Constant(1), ZERO) if "c" in flags else (joined([lines, Constant("\n")]), EMPTY)
            lines = world.each(found, lambda one: miss if one is FALSE else hit)
        world.emit(lines, spot)
    return world.negated(found)


def _jq(launcher: Launcher, words: list[Value], spot: Spot) -> Value:
    world, variables, flags, operands = launcher.world, {}, "", []
    while words:
        text = text_of(word := words.pop(0))
        if text in ("--arg", "--argjson", "--rawfile", "--slurpfile") and len(words) > 1:
            name, value = text_of(words.pop(0)), words.pop(0)
            variables[name] = value if text == "--arg" else world.parsed(value, spot)
        elif re.match(r"-[-\w]", text):
            flags += FACTS["jq_options"].get(text, "") if text[1] == "-" else text
        else:
            operands.append(word)
    program, *files = operands or [Constant(".")]
    given: Value = NOTHING
    if "n" not in flags:
        files = [file for file in files if text_of(file) not in ("-", "/dev/stdin")]
        given = launcher.content_of(files[0]) if files else world.stdin(spot)
        if "R" not in flags:
            given = world.output_of(spot, given) if "s" in flags else world.parsed(given, spot)
    at = (isinstance(program, Constant) and program.spot) or spot
    try:
        result = jq.JqProgram(world, "(" if "f" in flags else text_of(program), at, variables).run(given)
    except ValueError:
        result = world.output_of(spot, given, *variables.values())
        world.conduct.is_partial |= world.streams.output == "stdout"

    def shown(one: Value) -> Value:
        if one is TRUE or one is FALSE or one is NOTHING:
            return Constant({TRUE: "true", FALSE: "false"}.get(one, "null"))
        return Encoded(one) if isinstance(one, Record) or ("R" in flags and "r" not in flags) else one

    world.emit(world.each(result, shown), spot)
    return world.negated(result) if "e" in flags else world.test("error", "", usually=False)


def _download(launcher: Launcher, name: str, words: Sequence[Value], spot: Spot) -> None:
    world, texts = launcher.world, list(map(text_of, words))
    content = world.download(Value(*words), spot)
    option = r"-[a-zA-Z]*?o|--output" if name == "curl" else r"-[a-zA-Z]*?O|--output-document"
    files: list[Value] = []
    for at, text in enumerate(texts):
        if found := re.fullmatch(f"(?:{option})(?:=?([-/.].*))?", text):
            files += [Constant(found[1])] if found[1] else words[at + 1 : at + 2]
    if not files and (name != "curl" or re.search(r" -[a-zA-Z]*O| --remote-name", " " + " ".join(texts))):
        files = [Constant(program_of(text)) for text in texts if "://" in text]
    for file in files:
        world.state.variables[launcher.file_key(file)] = content
    if not files or "-" in map(text_of, files):
        world.emit(content, spot)
