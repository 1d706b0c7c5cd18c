"""The content of a Read or Edit rule: a gitignore pattern under an anchor, whatever the case."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from permlint.model.language import ANYTHING, Language, Letters, Skippable, State, Token, Tokens
from permlint.model.place import Scope, Site

Anchor = Literal["root", "home", "source", "relative"]
_ANCHORS: dict[str, Anchor] = {"//": "root", "~/": "home", "/": "source", "./": "relative"}
_ANY_FOLDERS: list[Token] = [Skippable(2), ANYTHING, "/"]
_INSIDE = "inside"  # the state below a matched folder
_TOKEN = r"\\.?|\[[^]/]+]|\*+|."


class PathPattern(NamedTuple):
    anchor: Anchor
    glob: str  # the text after the anchor


def path_pattern(content: str) -> PathPattern:
    mark = next((mark for mark in _ANCHORS if content.startswith(mark)), "")
    return PathPattern(_ANCHORS.get(mark, "relative"), content[len(mark) :])


def anchor_folder(anchor: Anchor, scope: Scope, site: Site) -> str:
    """The folder that a pattern starts from, with its final slash."""
    source = site.home.rstrip("/") + "/.claude" if scope == "user" else site.project
    folder = {"root": "", "home": site.home, "source": source, "relative": site.project}[anchor]
    return folder.rstrip("/") + "/"


def path_language(
    content: str, allows: bool, scope: Scope, site: Site, exemptions: tuple[str, ...] = ()
) -> Language:
    """The absolute paths that a rule matches, less those that the `!` rules after it take out."""
    anchor, subtree = _subtree(content, allows, exemptions)
    return _under(anchor_folder(anchor, scope, site).lower(), subtree)


def without_common_folder(languages: Sequence[Language]) -> Sequence[Language]:
    """Patterns that start from one folder compare alike wherever that is, so move them to the root."""
    paths = [one for one in languages if isinstance(one, Under)]
    if len(paths) < len(languages) or any(one.folder != paths[0].folder for one in paths):
        return languages
    return [_under("/", one.paths) for one in paths]


def without_common_exemptions(languages: Sequence[Language]) -> Sequence[Language] | None:
    """The entries that patterns name, if the same `!` rules follow each. A cover of those is one of these."""
    trees = [one.paths for one in languages if isinstance(one, Under) and one.folder == "/"]
    parts = [tree.parts for tree in trees if isinstance(tree, Subtree) and len(tree.parts) > 1]
    if len(parts) < len(languages) or any(own[1] is not parts[0][1] for own in parts):
        return None
    return [_under("/", own[0]) for own in parts]


@lru_cache(maxsize=1 << 15)
def _under(folder: str, paths: Language) -> Under:
    return Under(folder, paths)


@lru_cache(maxsize=1 << 15)
def _subtree(content: str, allows: bool, exemptions: tuple[str, ...]) -> tuple[Anchor, Subtree]:
    anchor, glob = path_pattern(content)
    if anchor != "relative":
        return anchor, Subtree(_entries("/" + glob, allows), None)
    return anchor, Subtree(_entries(glob, allows), _any_entry(exemptions, allows) if exemptions else None)


@lru_cache(maxsize=1 << 8)
def _any_entry(globs: tuple[str, ...], allows: bool) -> Tokens:
    """One automaton for all the exemptions, which the rules before them share."""
    return Tokens([token for glob in globs for token in _entries(glob, allows).tokens][:-1])


@lru_cache(maxsize=1 << 12)
def _entries(glob: str, allows: bool) -> Tokens:
    """The files and folders that a pattern names itself. A folder is followed by its slash."""
    glob = re.sub("//+", "/", glob.lower() if glob.endswith("\\ ") else glob.lower().rstrip(" "))
    whole_folder = glob.endswith(("/**", "/**/")) and glob.strip("/") != "**"
    if whole_folder:
        # This loses the inner slash that would anchor it. Claude Code puts the anchor back for allows only.
        glob = ("/" if allows else "") + glob.rstrip("/").removesuffix("/**")
    tokens = [] if "/" in glob.rstrip("/") else list(_ANY_FOLDERS)
    segments = glob.strip("/").split("/")
    example = ""
    for number, segment in enumerate(segments, start=1):
        if segment == "**" and number < len(segments):
            tokens += _ANY_FOLDERS
            continue
        parts = [_token(text) for text in re.findall(_TOKEN, segment, re.DOTALL)]
        if all(isinstance(part, Letters) and part.repeats for part in parts):
            tokens += [Letters("/", negated=True)] if parts else [Letters("")]
        tokens += [*parts, "/"]
        example += "".join(map(_example, parts)) + "/"
    if glob.endswith("/") and not whole_folder:
        return Tokens(tokens, [example + "*"])
    examples = [example + "*", example[:-1]]
    return Tokens([*tokens[:-1], Skippable(1), "/"], examples if whole_folder else examples[::-1])


def _token(text: str) -> Token:
    if text[0] == "*" or text == "?":
        return Letters("/", negated=True, repeats=text != "?")
    if text[0] == "[":  # an unclosed bracket matches nothing, and `[!a]` is no negation
        negated = text.startswith("[^")
        members = re.sub(r"(.)-(.)", _letter_range, text[1 + negated : -1])
        return Letters(members + "/", negated=True) if negated else Letters(members.replace("/", ""))
    return text[-1]


def _letter_range(match: re.Match[str]) -> str:
    return "".join(map(chr, range(ord(match[1]), ord(match[2]) + 1)))


def _example(token: Token) -> str:
    if isinstance(token, Letters):
        return "*" if token.repeats else "x" if token.negated else token.members[:1]
    return str(token)


class Subtree(Language):
    """Named entries and all that lies below them. As in gitignore, nothing below a match can be exempted."""

    def __init__(self, named: Tokens, exempt: Tokens | None) -> None:
        self.parts = [named, exempt] if exempt else [named]
        self.prefix, self.needle = named.prefix, named.needle
        self.start = tuple(part.start for part in self.parts)
        self.matches = lru_cache(maxsize=64)(self.matches)  # type: ignore[method-assign]

    def step(self, state: State, letter: str) -> State:
        if state is _INSIDE:
            return state
        after = tuple([at and part.step(at, letter) for part, at in zip(self.parts, state, strict=True)])
        if letter == "/" and self.accepts(after):
            return _INSIDE
        return after if after[0] else None

    def accepts(self, state: State) -> bool:
        if state is _INSIDE:
            return True
        named, *exempt = (bool(at) and part.accepts(at) for part, at in zip(self.parts, state, strict=True))
        return named and not any(exempt)

    def accepts_all(self, state: State) -> bool:
        return state is _INSIDE

    def letters(self, state: State) -> str:
        if state is _INSIDE:
            return ""
        return "/" + "".join(part.letters(at) for part, at in zip(self.parts, state, strict=True) if at)

    def instances(self, filler: str) -> Sequence[str]:
        return self.parts[0].instances(filler)


class Under(Language):
    """The paths of a language, under a folder. States are offsets in the folder's name, then boxed."""

    def __init__(self, folder: str, paths: Language) -> None:
        self.folder, self.paths = folder, paths
        self.prefix, self.needle = folder + paths.prefix, paths.needle
        self.start = 0

    def step(self, state: State, letter: str) -> State:
        if isinstance(state, tuple):
            after = self.paths.step(state[0], letter)
            return None if after is None else (after,)
        if letter != self.folder[state]:
            return None
        return state + 1 if state + 1 < len(self.folder) else (self.paths.start,)

    def accepts(self, state: State) -> bool:
        return isinstance(state, tuple) and self.paths.accepts(state[0])

    def accepts_all(self, state: State) -> bool:
        return isinstance(state, tuple) and self.paths.accepts_all(state[0])

    def letters(self, state: State) -> Iterable[str]:
        return self.paths.letters(state[0]) if isinstance(state, tuple) else self.folder[state]

    def instances(self, filler: str) -> Sequence[str]:
        return [self.folder + path for path in self.paths.instances(filler)]

    def matches(self, text: str) -> bool:
        return text.startswith(self.prefix) and self.paths.matches(text[len(self.folder) :])
