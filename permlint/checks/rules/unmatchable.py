"""Why a pattern that loads can match no real call, and what was meant. One function for each syntax."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from permlint.checks.rules.inert import mistakes
from permlint.levels import Level
from permlint.model import tools
from permlint.model.command_pattern import command_pattern
from permlint.model.path_pattern import path_pattern


class Flaw(NamedTuple):
    cause: str
    meant: Sequence[str] = ()  # contents, not whole rules
    sure: bool = False
    help: str = "remove it"
    level: Level | None = None


def unquoted(command: str) -> str:
    """A command with the text of its quotes and escapes blanked out."""
    return re.sub(r"""\\.|'[^']*'?|"(?:[^"\\]|\\.)*"?""", "_", command, flags=re.DOTALL)


@lru_cache(maxsize=1 << 15)
def flaw_in(tool: str, content: str, guards: bool) -> Flaw | None:
    """A repair is not sure if it leads to a flaw whose own repair is a guess."""
    flaw = _first_flaw(tool, content, guards)
    if not flaw or not flaw.sure:
        return flaw
    for meant in flaw.meant:
        if (further := _first_flaw(tool, meant, guards)) and not further.sure:
            if further.level == "note":
                return flaw._replace(sure=False)
            return Flaw(flaw.cause, help=f"write it anew, and mind that {further.cause}")
    return flaw


def _first_flaw(tool: str, content: str, guards: bool) -> Flaw | None:
    syntax = tools.syntax_of(tool)
    if (
        listed := re.fullmatch(rf"([^()]*)\)(?:[ ,|]*{re.escape(tool)}\((.*))", content)
        if ")" in content
        else None
    ):
        return Flaw("each rule needs a string of its own", [listed[1], listed[2]], sure=True)
    if syntax in ("command", "path") and (field := re.match(r"(command|\w*path)[:=] *(?!\*$)(.+)", content)):
        return Flaw(f"the pattern stands alone, without `{field[1]}`", [field[2]], sure=True)
    if not content.isascii() and (flaw := _pasted(content, syntax == "command")):
        return flaw
    match syntax:
        case "command":
            return _in_command(content, guards)
        case "path":
            return _in_path(content)
        case "domain":
            return _in_domain(content.removeprefix("domain:"))
        case "skill" if "*" in content.removesuffix(":*").removesuffix(" *"):
            prefix = content.removesuffix("*")
            meant = [prefix + ":*"] if "*" not in prefix else []
            return Flaw("a skill's name takes a wildcard only as a final `:*`", meant, sure=True)
    if syntax is None and not (guards and ":" in content):
        return Flaw(f"{tool} takes no pattern", help=f"write `{tool}`", level=None if guards else "note")
    return None


def _pasted(content: str, is_command: bool) -> Flaw | None:
    """What a web page or a word processor puts in the place of plain characters."""
    for slip in mistakes("pasted"):
        if (is_command or slip.get("anywhere")) and re.search(slip["pattern"], unquoted(content)):
            return Flaw(
                f"it holds {slip['what']}", [re.sub(slip["pattern"], slip["plain"], content)], sure=True
            )
    return None


def _in_command(content: str, guards: bool) -> Flaw | None:
    form, literal, _ = command_pattern(content)
    text = unquoted(content if literal is None else literal)
    if form == "exact" and content != content.strip():
        return Flaw("a command never starts or ends with a blank", [content.strip()], sure=True)
    if re.match(r"[^*,]+\*, *[a-z]", text) and not re.search(r"[{(]", text):
        return Flaw(
            "a comma is plain text, so each command needs a rule of its own", re.split(", *", content)
        )
    if form == "prefix" and text.endswith(" "):
        cause = "with a blank before `:*`, it needs two blanks in the command"
        if text.split() and text.split()[-1] in mistakes("before_colon"):
            return Flaw(cause, [content + "*"])
        return Flaw(cause, [content[:-2] + "*"], sure=True)
    if form == "prefix" and "*" in text:
        return _star_in_prefix(content[:-2], guards)
    return _stray_colon(content, text, guards) if ":" in text else _regex_in_command(text)


def _star_in_prefix(prefix: str, guards: bool) -> Flaw:
    cause = "before a final `:*`, `*` is a plain star and no wildcard"
    meant = [prefix] if prefix.endswith("*") else [prefix, prefix + " *"]
    if "@" in prefix.rpartition(" ")[2]:  # `scp * user@host:*`
        return Flaw(cause, [prefix + ":**"])
    # `rm -rf /*:*` does match the glob as people type it, which may be all that was meant.
    _, *operands = prefix.split()
    if any("*" in word and re.search(r"[/.]", word) for word in operands) or re.search(r" -\w+ \*$", prefix):
        return Flaw(cause, meant, level="note")
    if not guards and "*" in prefix.split()[:-1]:  # as a wildcard it would let any words in
        return Flaw(cause, help="write one rule for each word that the `*` stands for")
    return Flaw(cause, meant, sure=True)


def _stray_colon(content: str, text: str, guards: bool) -> Flaw | None:
    program, colon, rest = text.split()[0].partition(":")
    if program in mistakes("shell_parameters") and colon:
        return None if guards else Flaw("only deny and ask rules can test a parameter")
    cause = "only a final `:*` is syntax, and any other colon is plain text"
    if colon and re.fullmatch(r"[a-z][\w-]+", program) and not rest.startswith("//"):
        head, blank, tail = content.strip().partition(" ")
        head = re.sub(r":\*(?=\w)", " *", head)
        head = re.sub(r":(?!//|\d)", " ", head)
        return Flaw(cause, [re.sub(r" *:\*$", " *", head + blank + tail).replace("  ", " ")])
    takes_colons = program.rpartition("/")[2] in mistakes("colon_programs")
    if re.search(r" :\*( |$)", text) and not re.search(r"\*.* :\*", text):
        return Flaw(cause, [content.replace(" :*", " *").strip()], sure=content.endswith(":* "))
    if not takes_colons and re.match(r"[a-z][\w -]*:\*( |$)", text):
        return Flaw(cause, [content.replace(":*", " *", 1).strip()])
    return None


def _regex_in_command(text: str) -> Flaw | None:
    if re.match(r"\^|[a-z]+\.\*|\.\*[a-z]|[a-z]+\\s", text):
        return Flaw("a rule is no regular expression", help="use `*`, the only wildcard")
    if choice := re.fullmatch(r"([a-z][\w-]* )[({]([\w-]+(?:[|,][\w-]+)+)[)}](.*)", text):
        meant = [choice[1] + word + choice[3] for word in re.split("[|,]", choice[2])]
        return Flaw("brackets and braces are plain text, not a choice", meant)
    return None


def _in_path(content: str) -> Flaw | None:
    anchor, glob = path_pattern(content)
    if variable := re.match(r"(?:\$\{?(?:env:)?|%)([A-Z_]{3,}|workspaceFolder)[}%]?[/\\]?(.*)", glob):
        start = mistakes("path_variables").get(variable[1])
        meant = [start + variable[2].replace("\\", "/")] if start and variable[2] else []
        return Flaw(
            "variables are not expanded in paths", meant, True, "start the path with `~/`, `//` or `/`"
        )
    if drive := re.match(r"([A-Za-z]):[/\\]+(.*)", glob):
        meant = [f"//{drive[1].lower()}/" + re.sub(r"\\+", "/", drive[2])]
        return Flaw("a Windows path is written as `//c/folder`", meant, sure=True)
    if _has_windows_separator(content):
        return Flaw(
            "a backslash is an escape, and folders are parted by `/`", [re.sub(r"\\+/?", "/", content)]
        )
    if ".." in glob.split("/"):
        return Flaw(
            "a pattern cannot leave its folder by `..`", help="name the folder from `~/` or from `//`"
        )
    if content.strip() in (".", "./", "/", "//", "~", "~/"):
        return Flaw("it names no file", [content.strip() + ("**" if content.endswith("/") else "/**")])
    if anchor == "relative" and content[0] in " \"'":
        return Flaw(
            "quotes and leading blanks are part of the name",
            [re.sub(r"(?<=\*) +", "", content.strip(" \"'"))],
        )
    return _list_in_path(content)


def _has_windows_separator(content: str) -> bool:
    """An escaped dot is a dot, so `*\\.pem` works. In `config\\.env` it was hardly meant as one."""
    if "\\" not in content:
        return False
    after_folder = re.findall(r"(?:[\w.~]|\*\*)\\(\.\w+)", content)
    return bool(re.search(r"\\(?:[\w/]|\*\*|\*$)", content) or {*after_folder} & {*mistakes("dot_names")})


def _list_in_path(content: str) -> Flaw | None:
    if braces := re.fullmatch(r"([^{]*)\{([^{}]*,[^{}]*)}(.*)", content):
        meant = [braces[1] + choice.strip() + braces[3] for choice in braces[2].split(",")]
        return Flaw("braces are plain text, not a choice", meant, sure=True)
    if re.search(r"(?:^|[/.*])[!@+?*]\([^()]*\)", content):
        return Flaw("gitignore patterns have no `!(…)` or `@(…)` groups", help="write one rule for each name")
    pieces = [piece.strip() for piece in re.split("[,|]", content)]
    if len(pieces) > 1 and all("*" in piece or piece.startswith((".", "~/")) for piece in pieces):
        return Flaw("each path needs a rule of its own", pieces, sure=True)
    return None


def _in_domain(pattern: str) -> Flaw | None:
    if re.fullmatch(r"[\w*.-]+|\[[0-9a-fA-F:]+]", pattern) and not pattern.startswith("."):
        return None
    hosts = [re.split("[/:]", piece)[0] for piece in re.split(r"[,|\s]+", pattern.strip())]
    meant = [f"domain:{'*' * host.startswith('.')}{host}" for host in hosts if host]
    return Flaw(
        "only the host name is compared, without port, path or blanks", meant, not re.search("[/:]", pattern)
    )
