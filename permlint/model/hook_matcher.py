"""A hook's matcher: everything, a list of names, or a JavaScript regex that is not anchored."""

import json
import re
import sys
import time
from functools import lru_cache
lazy import subprocess

lazy import regress

from permlint.model import tools

_REPEATED_BOUNDARY = r"\\[bB](?=[*+?]|\{\d+(?:,\d*)?\})"
_TOKEN = r"\\.|\[(?:\\.|[^]\\]){0,200}]|."
_TRIAL = """
import json, sys
from permlint.model.hook_matcher import _search
print(json.dumps(_search(*json.load(sys.stdin))))
"""
_seconds_left = 4.0  # for all trials of a run, so that no number of wild regexes can stall it


def matches_everything(matcher: str) -> bool:
    return matcher in ("", "*")


def listed_names(matcher: str, narrow: bool = False) -> list[str] | None:
    """The names that a plain matcher lists; None for a regex."""
    if not re.fullmatch(r"[A-Za-z0-9_|]*" if narrow else r"[A-Za-z0-9_|, -]*", matcher):
        return None
    return [name.strip() for name in matcher.replace(",", "|").split("|") if name.strip()]


def selects_tool(matcher: str, tool: str) -> bool | None:
    """Whether a matcher fires for a tool, under its name or a former one. None if that cannot be settled."""
    if matches_everything(matcher):
        return True
    current = tools.ALIASES.get(tool, tool)
    spellings = (current, *(former for former, name in tools.ALIASES.items() if name == current))
    names = listed_names(matcher)
    if names is not None:
        return not set(names).isdisjoint(spellings)
    found = search(matcher, spellings)
    return None if found is None else bool(found)


def is_broken(regex: str) -> bool:
    """Whether it surely does not compile. The empty alternative in front matches unless it does not."""
    return search("|" + regex, ("",)) == []


def alternatives(regex: str, separators: str = "|") -> list[str]:
    """A regex, split at the separators that are outside all brackets."""
    pieces: list[list[str]] = [[]]
    for token, depth in tokens(regex):
        if depth == 0 and token in separators:
            pieces.append([])
        else:
            pieces[-1].append(token)
    return ["".join(piece) for piece in pieces]


def tokens(regex: str) -> list[tuple[str, int]]:
    """Each letter, escape or class, with the number of groups around it. A group holds its own brackets."""
    found, depth = [], 0
    for token in re.findall(_TOKEN, regex, re.DOTALL):
        depth += token == "("
        found.append((token, depth))
        depth -= token == ")" and depth > 0
    return found


@lru_cache(maxsize=1 << 10)
def search(regex: str, subjects: tuple[str, ...]) -> list[str] | None:
    """The subjects that a regex is found in, which is none if it is broken. None if it takes too long."""
    if _is_tame(regex) and all(len(subject) < 130 and subject.isascii() for subject in subjects):
        return _search(regex, subjects)
    return _search_apart(regex, subjects)


def _is_tame(regex: str) -> bool:
    """Whether there are so few ways to match that backtracking through all of them is quick."""
    return (
        len(regex) < 4000
        and not re.search(r"\)[*+{]|[\ud800-\udfff]|\{\d{3}", regex)
        and sum(map(_ways, alternatives(regex))) < 100_000
    )


def _ways(piece: str) -> int:
    # A name has no blanks and few slashes to repeat, so the stars in `git * main` and `src/*` cost nothing.
    repeats = len(re.findall(r"(?<![ /])[*+{]", piece))
    choices = 1
    for group in piece.split("("):
        choices *= group.count("|") + 1
    return int(choices * 25**repeats * 2 ** (piece.count("?") + piece.count("(")))


def _search(regex: str, subjects: tuple[str, ...]) -> list[str]:
    try:
        compiled = regress.Regex(_as_javascript_reads(regex))
    except regress.RegressError:
        return []
    return [subject for subject in subjects if compiled.find(subject)]


def _as_javascript_reads(regex: str) -> str:
    r"""Unlike the engine, JavaScript refuses to repeat `\b`, as it does `^`, and reads `\u{2}` as `uu`."""
    regex = re.sub(r"(?s)(\\u(?=\{))|\\.", lambda escape: "u" if escape[1] else escape[0], regex)
    return re.sub(
        f"({_REPEATED_BOUNDARY})|{_TOKEN}",
        lambda token: "^" if token[1] else token[0],
        regex,
        flags=re.DOTALL,
    )


def _search_apart(regex: str, subjects: tuple[str, ...]) -> list[str] | None:
    """The regex engine cannot be interrupted, but a process can."""
    global _seconds_left
    if _seconds_left <= 0:
        return None
    command = [sys.executable, "-P", "-c", _TRIAL]  # -P: import nothing from the folder being linted
    asked, started = json.dumps([regex, subjects]).encode(), time.monotonic()
    try:
        answer = subprocess.run(command, input=asked, capture_output=True, timeout=1.5, check=True)
    except subprocess.SubprocessError, OSError:
        return None
    finally:
        _seconds_left -= time.monotonic() - started
    return list(json.loads(answer.stdout))
