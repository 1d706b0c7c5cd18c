"""From a command with free parts to commands that a person might type."""

import re
from collections.abc import Iterator

from permlint.knowledge.words import unquote
from permlint.model.language import FRESH

# A wildcard may have to give a wrapper its operand, hold a command of its own, or be no word that a rule has.
# Only on a line with a substitution does a guard's wildcard span `&&`.
_FILLERS = ("example", "--verbose", "src", "5", "ls", "5 ls", "5 example", "example example", "zq7", "--zq7")
_LAST_RESORT = "$(pwd)"
_QUOTED = r"""(?<!\\)(?:'[^']*'|"(?:[^"\\]|\\.)*")"""


def examples(command: str) -> Iterator[str]:
    if FRESH not in command:
        yield command
        return
    command = re.sub(f"{FRESH}+", FRESH, command)
    # Between quotes, `.*` was meant as a regex.
    as_regex = re.sub(_QUOTED, lambda quoted: quoted[0].replace("." + FRESH, ".*"), command)
    before, _, after = command.rpartition(FRESH)
    closed = before + FRESH + unquote(command)[1] + after
    seen = set()
    for filler in (*_FILLERS, _LAST_RESORT):
        for pattern in (as_regex if as_regex != command else closed, closed):
            for text in (" ".join(_filled(word, filler) for word in pattern.split(" ")), pattern):
                if (text := text.replace(FRESH, filler)) not in seen:
                    seen.add(text)
                    yield text


def _filled(word: str, filler: str) -> str:
    is_plain = filler != "zq7"
    if word == f"{FRESH}={FRESH}":
        return "DEBUG=1"
    if word == "-" + FRESH:
        return {"example": "--verbose", "src": "-v", "5": "-q"}.get(filler, word)
    if re.fullmatch(rf"-[A-Za-z{FRESH}]+", word) and word.count(FRESH) > 1:  # flags that are joined
        letter = "v" if is_plain and "v" not in word else "z"
        if filler in ("example", "--verbose"):  # one more letter in front, or behind
            return (
                word.replace(FRESH, letter, 1).replace(FRESH, "")
                if filler == "example"
                else word.replace(FRESH, "") + letter
            )
        return word.replace(FRESH, letter)
    return re.sub(rf"(?<=[^\W_]){FRESH}$", "-" + FRESH, word) if is_plain else word
