"""What a hook's code prints, as Claude Code would read it."""

import json
import re
from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from permlint.model.hook_reply import DECIDING_KEYS, Reply, read_reply
from permlint.sources.hook_code.facts import Conduct, Printed
from permlint.sources.hook_code.values import (
    HOLE,
    Constant,
    Either,
    Encoded,
    Record,
    Route,
    Spot,
    Template,
    Value,
    text_of,
)

type _Variant = tuple[
    Any, tuple[Route, ...], tuple[Spot, ...]
]  # plain data, with `...` for what is not known

_MOST_VARIANTS = 64
_MARK = "\ue000"
_DECISION = r"""(?i)(?:decision|behavior)\\?["']?\s*:\s*\\?["']?(deny|block|ask)\b"""


class Answered(NamedTuple):
    reply: Reply
    route: Route
    printed: Printed
    spots: tuple[Spot, ...]  # the code that wrote its parts, innermost first
    is_json: bool = True
    beside: Printed | None = None  # other output that spoils it

    @property
    def verdict(self) -> str | None:
        """What Claude Code takes from it."""
        is_read = self.is_json and self.printed.stream == "stdout" and not self.beside
        return self.reply.verdict if is_read else None


def replies_of(conduct: Conduct, event: str) -> list[Answered]:
    found = []
    for printed in conduct.printed:
        value = printed.value
        is_json = not isinstance(value, Record)
        if isinstance(value, Constant | Template):
            text = text_of(value)
            value = _from_text(value) or value
            if (
                not isinstance(value, Record)
                and (meant := re.search(_DECISION, text))
                and "{" in text
                and (text.strip()[0] != HOLE and (HOLE not in text or "'" in text or text.strip()[0] != "{"))
            ):
                found.append(
                    Answered(
                        Reply(meant="ask" if meant[1] == "ask" else "deny"), printed.route, printed, (), False
                    )
                )
        value = value.value if isinstance(value, Encoded) else value
        for answer, routes, spots in _variants(value, 0) if isinstance(value, Record | Either) else ():
            if isinstance(answer, dict):
                route = printed.route
                for inner in routes:
                    route = route.through(inner)
                beside = _spoiler(conduct, printed, route) if printed.stream == "stdout" else None
                found.append(Answered(read_reply(event, answer), route, printed, spots, is_json, beside))
    return found


def _spoiler(conduct: Conduct, printed: Printed, route: Route) -> Printed | None:
    """Other text that is sure to be on stdout whenever this is."""
    later = (one for one in conduct.printed if any(each is printed for each in one.earlier))
    turns = set(route.turns)
    for other in (*printed.earlier, *later):
        is_text = isinstance(other.value, Encoded) or bool(text_of(other.value).replace(HOLE, "").strip())
        is_text = is_text or other.value.comes_from("stdin")
        if (
            other.stream == "stdout"
            and is_text
            and all(one in turns for one in other.route.turns if one.ground)
        ):
            return other
    return None


def _from_text(value: Constant | Template) -> Value | None:
    """The JSON object that a text spells, with a value for each part that is not constant."""
    pieces, text, holes = value.pieces if isinstance(value, Template) else [value], "", list[Value]()
    for piece in pieces:
        if isinstance(piece, Constant):
            text += text_of(piece)
            continue
        is_quoted = re.sub(r"\\.", "", text).count('"') % 2
        text += f"{_MARK}{len(holes)}" if is_quoted else f'"{_MARK}{len(holes)}"'
        holes.append(piece)

    def rebuilt(item: Any) -> Value:
        if isinstance(item, dict):
            is_open = any(_MARK in key for key in item)
            return Record({key: rebuilt(member) for key, member in item.items()}, value.spot, is_open)
        if isinstance(item, str) and _MARK in item:
            is_whole = item[1:].isdecimal() and int(item[1:]) < len(holes)
            hole = holes[int(item[1:])] if is_whole else Value()
            return hole.value if isinstance(hole, Encoded) else hole
        return Value() if isinstance(item, list) else Constant(item, value.spot)

    try:
        return rebuilt(json.loads(text, strict=False)) if text.lstrip().startswith("{") else None
    except ValueError, RecursionError:
        return None


def _variants(value: Value, depth: int) -> Iterator[_Variant]:
    if isinstance(value, Constant):
        yield value.value, (), (value.spot,) if value.spot else ()
    elif isinstance(value, Either):
        for option, route in value.options:
            yield from ((data, (route, *routes), spots) for data, routes, spots in _variants(option, depth))
    elif isinstance(value, Record) and depth < 3:
        choices = [
            list(islice(_variants(member, depth + 1), _MOST_VARIANTS))
            if key in DECIDING_KEYS or not isinstance(member, Either)
            else [(..., (), ())]
            for key, member in value.members.items()
        ]
        for chosen in islice(product(*choices), _MOST_VARIANTS):
            data: dict[Any, Any] = {key: one[0] for key, one in zip(value.members, chosen, strict=True)}
            routes = tuple(route for one in chosen for route in one[1])
            spots = (*(spot for one in chosen for spot in one[2]), *filter(None, [value.spot]))
            yield data | ({...: ...} if value.is_open else {}), routes, spots
    else:
        yield ..., (), ()
