"""The commands that read or write the files of a path pattern."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import product

from permlint.analysis.calls import Calls
from permlint.analysis.region import Access, Region
from permlint.analysis.sets import Typed, with_scripts
from permlint.knowledge.base import Knowledge
from permlint.knowledge.forms import Word
from permlint.knowledge.spellings import Spellings
from permlint.model import tools
from permlint.model.call import Call
from permlint.model.language import FRESH, Language
from permlint.model.path_pattern import path_pattern
from permlint.model.permissions import Permissions
from permlint.model.place import Place, Site
from permlint.model.rule import Rule, parse_rule, write_rule
from permlint.model.shell.syntax import parse
from permlint.model.subjects import typed_path

_MOST_PATTERNS = 40
_ANY_SITE = Site("/project", "/home/user")


def touching(
    knowledge: Knowledge, permissions: Permissions, rule: Rule, wrapped: bool = True, but: Sequence[Rule] = ()
) -> Calls:
    """The commands whose everyday purpose is to read a file of a Read rule, or write one of an Edit rule.

    An operand that a rule in `but` matches does not count.
    """
    operands = _Operands(knowledge.shared, permissions, rule, wrapped, tuple(but))
    return (with_scripts(knowledge, operands) if wrapped else operands) | redirecting(permissions, rule)


def redirecting(permissions: Permissions, rule: Rule) -> Calls:
    """The commands that reach such a file through `<` or `>`."""
    return _Redirections(permissions, rule)


def _access(rule: Rule) -> Access:
    return "Read" if rule.tool == "Read" else "Edit"


class _Redirections(Calls):
    def __init__(self, permissions: Permissions, rule: Rule) -> None:
        self._permissions, self._access = permissions, _access(rule)
        self._paths, self._deny = permissions.reach(rule)[rule.tool], parse_rule(rule.text, "deny")

    def has(self, call: Call) -> bool:
        commands = parse(str(call.input["command"])).commands if "command" in call.input else ()
        return any(
            writes == (self._access == "Edit")
            and self._paths.matches(self._permissions.absolute(target).lower())
            for command in commands
            for writes, target in command.redirects
        )

    def within(self, region: Region) -> Iterator[Region]:
        if not region.tool:
            yield Region(self._access, (self._paths,), permissions=self._permissions, is_redirected=True)
        elif region.is_command or region.is_redirected:
            yield region

    def without(self, region: Region) -> Iterator[Region]:
        is_own = region.is_redirected and region.tool == self._access
        yield region.without([self._paths]) if is_own else region

    def closers(self, call: Call) -> Iterator[Sequence[Rule]]:
        yield [self._deny]


class _Operands(Typed):
    def __init__(
        self, knowledge: Knowledge, permissions: Permissions, rule: Rule, wrapped: bool, but: tuple[Rule, ...]
    ) -> None:
        paths = permissions.reach(rule)[rule.tool]
        self._file = (_access(rule), paths)
        site = permissions.site if _depends_on_site(permissions, rule, paths) else _ANY_SITE
        word, spellings = _operands(knowledge, site, rule._replace(place=Place("")), wrapped, but)
        name = max(word.patterns[0].removeprefix("~/").split(FRESH), key=len).strip("/")
        self._name = name if all(name in pattern for pattern in word.patterns) else ""
        self._here = partial(
            _operands, knowledge, permissions.site, rule._replace(place=Place("")), wrapped, but
        )
        super().__init__(spellings)

    def has(self, call: Call) -> bool:
        """Only a path that is written in full depends on where the project lies."""
        is_in_full = " /" in str(call.input.get("command"))
        return Typed(self._here()[1]).has(call) if is_in_full else super().has(call)

    def closers(self, call: Call) -> Iterator[Sequence[Rule]]:
        """Ask for the commands that hold the longest stretch which all the paths share."""
        if self.has(call):
            name = self._name
            program = str(call.input["command"]).partition(" ")[0]
            for content in (f"{program} *{name}*", f"*{name}*") if name else (f"{program} *",):
                yield [parse_rule(write_rule(tools.governing(call.tool), content), "ask")]

    def within(self, region: Region) -> Iterator[Region]:
        return (part._replace(file=self._file, needle=self._name) for part in super().within(region))


def _depends_on_site(permissions: Permissions, rule: Rule, paths: Language) -> bool:
    """Unless a rule spells out the way to the project, its files are typed alike wherever it lies."""
    project = permissions.site.project.lower() + "/"
    if path_pattern(rule.content or "//").anchor in ("root", "home") and project.startswith(paths.prefix):
        return True
    tops = [folder[: (folder + "/").index("/", 1)] for folder in permissions.site if folder != "/"]
    contents = " ".join(
        own.content or "" for own in permissions.rules if (own.kind, own.tool) == ("allow", "Bash")
    )
    return paths.prefix.startswith(project) != (
        path_pattern(rule.content or "//").anchor in ("relative", "source")
    ) or any(mark in contents for mark in (*tops, " /*", "../"))


@lru_cache(maxsize=1 << 8)
def _operands(
    knowledge: Knowledge, site: Site, rule: Rule, wrapped: bool, but: tuple[Rule, ...]
) -> tuple[Word, Spellings]:
    permissions = Permissions([], site)
    word = _file_word(permissions, rule, but)
    return word, knowledge.file_spellings(_access(rule), word, wrapped)


def _file_word(permissions: Permissions, rule: Rule, but: Sequence[Rule]) -> Word:
    """The paths as they are typed: from the project, from the home folder, and in full."""
    paths, *spared = (permissions.reach(one)[one.tool] for one in (rule, *but))
    anchor, glob = path_pattern(rule.content or "//**")
    base = paths.prefix[: len(getattr(paths, "folder", "/"))]
    names = _globs(glob, floats=anchor == "relative" and "/" not in glob.rstrip("/*").rstrip("/"))
    real = next((folder + "/" for folder in permissions.site if folder.lower() + "/" == base), base)
    project = permissions.site.project + "/"
    typed = [typed_path(permissions, real + name) for name in names]
    typed += [f"./{name}" for name in typed if name[0] not in f"/~{FRESH}"] + [real + name for name in names]
    if real != project and project.startswith(real):  # the project lies inside the pattern's folder
        typed += [name.removeprefix(FRESH + "/") for name in names if name.startswith(FRESH)] + [
            name for name in names if name.startswith(FRESH)
        ]

    def is_named(word: str) -> bool:
        if word.startswith("-") or not paths.matches(path := permissions.absolute(word).lower()):
            return False
        return not any(one.matches(path) for one in spared)

    return Word(tuple(dict.fromkeys(typed)), typed[0].replace(FRESH, "example"), is_named)


def _globs(glob: str, floats: bool) -> list[str]:
    """Star-only patterns that together cover a gitignore pattern: the file first, then what lies below."""
    choices: list[list[str]] = [["", FRESH + "/"]] if floats else []
    for token in re.findall(r"\*\*/|\*+|\[[^]/]+]|\\.|.", glob.strip("/")):
        if token == "**/":
            choices.append(["", FRESH + "/"])
        elif token[0] == "[" and token[1:-1].isalnum():
            choices.append(list(token[1:-1]))
        elif token[0] == "[" and len(token) > 1:
            choices.append([FRESH, *(letter for letter in token[1:-1] if letter not in "^-")])
        else:
            choices.append([FRESH if token[0] in "*?" else token[-1]])
    names = ["".join(parts) for parts, _ in zip(product(*choices), range(_MOST_PATTERNS), strict=False)]
    return [*names, *(f"{name}/{FRESH}" for name in names if not name.endswith(FRESH))]
