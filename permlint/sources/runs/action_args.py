"""What claude-code-action makes of `claude_args`: shell-like words, regrouped into flags."""

import re
from collections.abc import Iterator

from permlint.model.rule import Kind
from permlint.phrases import shorten
from permlint.sources.reading import Split
from permlint.sources.runs.placed import UNKNOWN_WORDS, Placed, joined
from permlint.sources.runs.run import FACTS, RULE_FLAGS, Run

# A quote that is never closed belongs to no word.
_WORD = r"""(?:\\['" \t]|[^\s'"]|"(?:\\"|[^"])*+"|'[^']*+')++"""
_VARIABLE = r"\$(?:\{[^}]*+\}?|[*@#?$!_-].?|\w++)"
_BARE_PART = rf"""(?s)\\.?|"(?:\\.|[^"])*+"?|'[^']*+'?|{_VARIABLE}|#.*"""
_QUOTED_PART = rf"""(?s)\\.|{_VARIABLE}"""
_PERMISSION_FLAG = r"--(?:(?:dis)?allowed(?:Tools|-tools)|permission-mode|settings|setting-sources|tools)\b"
_LONGEST_QUOTE = 60


class _BadSubstitution(Exception):
    """The action stops at a `${` that is not closed."""


def passed_on(arguments: Placed, run: Run) -> list[Placed]:
    """The arguments that Claude Code gets. What is lost on the way joins the run's `splits`."""
    try:
        words = list(_words(arguments, run))
    except _BadSubstitution:
        message = "the action fails on this `${` without a name and a `}`"
        run.splits.append(Split(message, "put the text in single quotes", arguments.span, "allow"))
        return []
    passed: list[Placed] = []
    for flag, values in _flags(words, run).values():
        name = _usual_name(flag.text)
        if name == "mcp-config" and any('"mcpServers"' in value.text for value in values):
            values = [one for one in values if "{" in one.text or not one.is_known]  # files are dropped
        if name in RULE_FLAGS and values:
            passed += (flag, joined(_rule_pieces(values, name, run), ","))
        elif values or name not in (*FACTS["list_flags"], *FACTS["valued_flags"]):
            passed += (flag, *values)
    return passed


def _usual_name(flag: str) -> str:
    return str(FACTS["flag_aliases"].get(flag[2:], flag[2:]))


def _words(arguments: Placed, run: Run) -> Iterator[Placed]:
    text = arguments.replaced(r"(?m)^[^\S\n]*+#.*\n?", lambda line: line[:0])
    comment: list[Placed] = []
    variables: list[Placed] = []

    def value(part: Placed, is_quoted: bool = False) -> Placed:
        match part.text[0]:
            case "\\":
                return part if is_quoted and part.text[1] not in '"\\$' else part[1:]
            case "'":
                return part[1:-1]
            case '"':
                return part[1:-1].replaced(_QUOTED_PART, lambda inner: value(inner, is_quoted=True))
            case "#":
                comment.append(part)
            case _ if part.text.startswith("${") and not re.fullmatch(r"(?s)\$\{.+\}", part.text):
                raise _BadSubstitution
            case _:
                variables.append(part)
        return part[:0]

    kind: Kind | None = None  # of the rules that the latest flag takes
    for match in re.finditer(_WORD, text.text):
        word = text[match.start() : match.end()].replaced(_BARE_PART, value)
        if word.text.startswith("--"):
            kind = RULE_FLAGS.get(_usual_name(word.text.partition("=")[0]))
        if kind and variables:
            variable = variables[0]
            message = (
                f"the action replaces `{variable.text}` with nothing, so this is another rule than it seems"
            )
            run.splits.append(Split(message, "write the value out", variable.span, kind))
        variables.clear()
        yield from [word] if word.text or not comment else []
        if comment:
            _note_dropped(comment[0], text.text[match.start() :], kind, run)
            return


def _note_dropped(comment: Placed, rest: str, kind: Kind | None, run: Run) -> None:
    later = rest.partition("\n")[2]
    flags = list(dict.fromkeys(re.findall(_PERMISSION_FLAG, rest)))
    if flags or (kind and re.match(r"\s*+[^\s-]", later)):
        lost = ", ".join(f"`{flag}`" for flag in flags) or "the later lines"
        message = f"the action drops all that follows this `#`, {lost} included"
        help = "put a comment on a line of its own, and quote any other `#`"
        is_deny = any(flag.startswith("--dis") for flag in flags) or (kind == "deny" and not flags)
        run.splits.append(Split(message, help, comment[:1].span, "deny" if is_deny else "allow"))


def _flags(words: list[Placed], run: Run) -> dict[str, tuple[Placed, list[Placed]]]:
    """By name. A flag without a value forgets the values that it had."""
    found: dict[str, tuple[Placed, list[Placed]]] = {}
    at = 0
    while at < len(words):
        word, start = words[at], at + 1
        at = start
        if not word.text.startswith("--"):
            if UNKNOWN_WORDS in word.text:
                run.leave_out("some of its arguments are", word)
            continue
        is_joined = word.text[2:] in FACTS["action"]["joined_flags"]
        if at < len(words) and words[at].text:
            while at < len(words) and not words[at].text.startswith("--") and (is_joined or at == start):
                at += 1
        earlier = found[word.text][1] if is_joined and at > start and word.text in found else []
        earlier += words[start:at]
        found[word.text] = (word, earlier)
    return found


def _rule_pieces(values: list[Placed], flag: str, run: Run) -> Iterator[Placed]:
    """The action cuts at each comma and between words, trims, and drops repeats, even inside a rule."""
    seen: set[str] = set()
    is_told = False
    for value in values:
        opening = re.search(r"[\w-]*+\([^()]*+\Z", value.text[-1000:])
        if opening and not is_told:
            _note_unquoted(value[-len(opening[0]) :], flag, run)
            is_told = True  # one pair of quotes mends them all
        for piece in value.pieces(r"[^,\s](?:[^,]*[^,\s])?"):
            if piece.text not in seen or not piece.is_known:
                seen.add(piece.text)
                yield piece


def _note_unquoted(start: Placed, flag: str, run: Run) -> None:
    kind, shown = RULE_FLAGS[flag], shorten(start.text, _LONGEST_QUOTE)
    verb = "blocks" if kind == "deny" else "allows"
    message = f"the rule that starts `{shown}` {verb} nothing: the action cuts it at a blank outside quotes"
    run.splits.append(
        Split(message, f'put the whole list in double quotes: `--{flag} "…"`', start.span, kind)
    )
