"""Finding and masking secrets, in rules, commands, messages and raw source lines alike."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple
lazy from base64 import urlsafe_b64decode

from permlint import data

MASK = "•"  # not `*`, which would turn a masked rule into a wider one
_CLOSING = " \t\r\n\\*:,)}]"  # the syntax around a value, such as the `:*)` that ends a rule
_NEARBY = 200
_PIECES_PER_CHARACTER = 0.3  # about 0.2 in camel case, and 0.45 in random text


class Secret(NamedTuple):
    start: int
    end: int
    kind: str  # with its article: "a GitHub token"
    certain: bool  # false for what is worth masking but may be a throw-away or no secret at all


def mask(text: str) -> str:
    """`text` with its secrets blotted out. Length and line ends stay, so offsets remain valid."""
    pieces: list[str] = []
    done = 0
    for secret in find(text):
        pieces += text[done : secret.start], re.sub(r"[^\r\n]", MASK, text[secret.start : secret.end])
        done = secret.end
    return "".join(pieces) + text[done:]


def mask_as_in(whole: str, piece: str) -> str:
    """Blot out the secrets of a text in a piece of it, where what marked them may be missing."""
    for secret in find(whole):
        value = whole[secret.start : secret.end]
        piece = re.sub(rf"(?:(?<![^\W_])|(?<=-\w)){re.escape(value)}(?![^\W_])", MASK * len(value), piece)
    return piece


@lru_cache(maxsize=256)
def find(text: str) -> Sequence[Secret]:
    """The secrets in `text`, in order and without overlaps."""
    secrets: list[Secret] = []
    for secret in sorted(_candidates(text), key=lambda found: found.start):
        if secrets and secret.start < secrets[-1].end:
            first = secrets.pop()
            surest = secret if secret.certain and not first.certain else first
            secret = surest._replace(start=first.start, end=max(first.end, secret.end))
        secrets.append(secret)
    return secrets


def _candidates(text: str) -> Iterator[Secret]:
    text = text.replace("\\\n", "  ")  # a command that is continued on the next line
    for number, *stretch in _suspects(text):
        shape = _knowledge()["shapes"][number]
        for match in _regex(shape["pattern"]).finditer(text, *stretch):
            written = match[match.lastindex or 0]
            value = written.rstrip(_CLOSING)
            if value and _fits(value, shape):
                start = match.start(match.lastindex or 0)
                nearby = text[max(0, start - _NEARBY) : start + _NEARBY]
                yield Secret(
                    start, start + len(value), shape["kind"], _is_real(value, shape["grade"], nearby)
                )


def _fits(value: str, shape: Any) -> bool:
    if shape["grade"] == "jumble" and not _is_jumbled(value):
        return False
    if "values" in shape and not _regex(shape["values"]).match(value):
        return False
    return not _regex(_knowledge()["stand_in"]).search(value)


def _is_jumbled(value: str) -> bool:
    """Names fall into words and numbers. Random letters and digits give pieces of two or so."""
    if value.islower() or value.isupper():  # hashes and ids
        return False
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", value)
    separators = len(value) - sum(map(len, pieces))
    return len(pieces) - separators > len(value) * _PIECES_PER_CHARACTER


def _suspects(text: str) -> list[tuple[int, int, int]]:
    """Each shape with the start and end of a line that holds one of its triggers."""
    lowered = text.replace("\u0130", "I").lower()  # that one letter grows when it is lowered
    found = set()
    for trigger, number in [pair for pair in _triggers() if pair[0] in lowered]:
        at = lowered.find(trigger)
        is_multiline = "multiline" in _knowledge()["shapes"][number]
        while at >= 0:
            end = -1 if is_multiline else text.find("\n", at)
            end = len(text) if end < 0 else end
            found.add((number, text.rfind("\n", 0, at) + 1, end))
            at = lowered.find(trigger, end + 1)
    return sorted(found)


def _is_real(value: str, grade: str, nearby: str) -> bool:
    if grade in ("hint", "jumble") or _regex(_knowledge()["made_up"]).search(value):
        return False
    if value.startswith("eyJ"):
        return not _is_public_jwt(value)
    if grade == "password":
        return _is_chosen_password(value, nearby)
    return grade == "issued" or _looks_generated(value)


def _looks_generated(value: str) -> bool:
    """Names and words fall apart at their separators; a generated value has a long jumbled run."""
    return " " not in value and any(
        not run.isdigit() and (not run.isalpha() or 4 <= sum(map(str.isupper, run)) <= len(run) - 4)
        for run in re.findall(r"[A-Za-z0-9]{8,}", value)
    )


def _is_chosen_password(value: str, nearby: str) -> bool:
    if len(value) < 6 or " " in value or _regex(_knowledge()["default_password"]).fullmatch(value):
        return False
    is_local = "localhost" in nearby or "127.0.0.1" in nearby
    plain = r"[A-Za-z][a-z_-]*[\d!@]*" if is_local else r"[A-Za-z][a-z_.-]{0,14}"
    return not re.fullmatch(plain, value)


def _is_public_jwt(token: str) -> bool:
    """Supabase's anonymous keys are made to be published, and its local ones are the same everywhere."""
    encoded = re.sub(r"[^A-Za-z0-9_-]", "", token.partition(".")[2].partition(".")[0])
    claims = urlsafe_b64decode(encoded + "A" * (-len(encoded) % 4))
    return b'"anon"' in claims or b'"supabase-demo"' in claims


def _knowledge() -> Any:
    return data.load("rules/secrets.yaml")


@cache
def _triggers() -> list[tuple[str, int]]:
    return [
        (word, number) for number, shape in enumerate(_knowledge()["shapes"]) for word in shape["triggers"]
    ]


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    # A fragment may use those before it, so the last are spliced in first.
    for name, fragment in reversed(_knowledge()["fragments"].items()):
        pattern = pattern.replace(f"<{name}>", fragment)
    return re.compile(pattern)
