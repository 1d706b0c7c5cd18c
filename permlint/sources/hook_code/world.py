"""What code in any language can do to the world around a hook: take input, test it, print and exit."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple

from permlint.model import tools
from permlint.model.hook_approval import OTHER_TOOLS
from permlint.model.hook_input import PROTOCOL, instead_of_variable, tools_with
from permlint.sources.hook_code.facts import Ending, Printed
from permlint.sources.hook_code.flow import End, Flow, Step
from permlint.sources.hook_code.values import (
    EMPTY,
    FALSE,
    HOLE,
    NOTHING,
    TRUE,
    UNKNOWN,
    ZERO,
    Constant,
    Either,
    Encoded,
    Intake,
    Origin,
    Record,
    Route,
    Series,
    Spot,
    Taken,
    Template,
    Turn,
    Value,
    joined,
    text_of,
)

type Fits = Callable[[str], bool]


class Streams(NamedTuple):
    """An output is "stdout", "stderr", "nowhere", or the key of the variable that collects it."""

    input: Value | None = None  # None for the hook's own
    output: Hashable = "stdout"
    errors: Hashable = "stderr"


class World(Flow):
    def __init__(self, event: str, tools: frozenset[str], environment: Mapping[str, Value]) -> None:
        super().__init__(tools)
        self.event, self.streams = event, Streams()
        self.state.variables.update(environment.items())  # a shell's variables are these too
        self.ends: list[End] = []  # of the current process
        self.has_verified = False  # a digest or a signature has been checked
        self.may_set_anything = False  # unread code has run in the shell

    def take(self, origin: Origin, name: str, spot: Spot) -> Taken:
        taken, cause = Taken(Intake(origin, name, spot)), self.state.route.cause
        if self.state.is_alive:
            self.conduct.intakes[taken.intake] = None
        if cause and cause.ground in ("absent", "error"):
            self.conduct.optional.add(taken.intake)
        return taken

    def stdin(self, spot: Spot) -> Value:
        if self.streams.input is not None:
            return self.streams.input
        was_read, self.state.has_read_stdin = self.state.has_read_stdin, True
        return self.take("spent" if was_read else "stdin", "", spot)

    def variable(self, name: str, spot: Spot) -> Value:
        if name in self.state.variables:
            return self.state.variables[name]
        is_mistaken = instead_of_variable(name, self.event) and not self.may_set_anything
        return self.take("variable" if is_mistaken else "environment", name, spot)

    def parsed(self, text: Value, spot: Spot) -> Value:
        """The value that a JSON text stands for."""

        def parse(one: Value) -> Value:
            if isinstance(one, Encoded):
                return one.value
            if {intake.origin for intake in one.intakes} == {"stdin"}:
                return self.take("field", "", spot)
            self.conduct.tested |= one.intakes
            return one if isinstance(one, Taken) and one.intake.origin == "field" else Value(one)

        return self.each(text, parse)

    def member(self, holder: Value, key: str, spot: Spot, default: Value = NOTHING) -> Value:
        def member_of(one: Value) -> Value:
            match one:
                case Taken(Intake("field", path)) if HOLE not in key:
                    if (path, key) == ("", "hook_event_name"):
                        return Constant(self.event)
                    return self.fallback(self.take("field", f"{path}.{key}", spot), default)
                case Record() if HOLE not in key:
                    return one.members.get(key, Value(default) if one.is_open else default)
                case Constant(None | ""):
                    return default
            return Value(one)

        return self.each(holder, member_of)

    def fallback(self, first: Value, second: Value) -> Value:
        """The first value, or the second where that is empty."""
        if second.intakes:
            self.conduct.fallbacks.append(first.intakes | second.intakes)
        elif re.search(r"\w", second.words):
            self.conduct.optional |= {intake for intake in first.intakes if intake.origin != "field"}

        def chosen(one: Value) -> Value:
            match one:
                case Constant(value):
                    return one if value else second
                case Taken(Intake("variable" | "argument" | "environment")):
                    is_folder = isinstance(second, Constant) and str(second.value).startswith("@")
                    return second if second.has_input or is_folder else one
                case Taken(Intake("field", path)) if path in ("", ".tool_input", ".tool_name"):
                    return one
                case Taken() if isinstance(second, Taken) and second.intake.name in (
                    ".tool_input",
                    ".tool_name",
                ):
                    return second
                case Taken():
                    return one
            return Value(one, second) if type(one) is Value else one

        return self.each(first, chosen)

    def output_of(self, spot: Spot, *sources: Value) -> Value:
        """What an unknown program makes of its arguments and its input."""
        result = Value(*sources)
        if result.comes_from("stdin"):
            others = (intake for intake in result.intakes if intake.origin != "stdin")
            result.intakes = frozenset([*others, Intake("text", "", spot)])
        result.is_check = result.is_check or bool(re.search(PROTOCOL["checks"], result.words))
        result.words = ""
        return result

    def truth(self, value: Value) -> Value:
        match value:
            case Constant(known):
                return TRUE if known else FALSE
            case Series(items):
                return TRUE if items else FALSE
            case Record() if value.members or not value.is_open:
                return TRUE
            case Encoded():
                return TRUE
            case Template() if text_of(value).strip(HOLE):
                return TRUE
            case Taken(Intake("environment")):
                return self.test("other", "", value, usually=False)
            case Taken(Intake("field", path)):
                return self._by_tool(tools_with(path, self.tools), Turn(), Turn("absent"), value)
            case Taken():
                return self.test("", "absent", value, usually=True)
        if value.is_check:
            return self.test("failed", "failed", value)
        if value.has_input:
            return self.test("input", "input", value, usually=value.comes_from("text") or None)
        return self.test("other", "other", value)

    def _by_tool(self, chosen: frozenset[str], yes: Turn, no: Turn, source: Value) -> Value:
        return Either([(TRUE, Route((yes,), chosen)), (FALSE, Route((no,), self.tools - chosen))], source)

    def match(self, subject: Value, pattern: Value, fits: Fits | None = None) -> Value:
        """Whether a text fits a pattern. `fits` tells that for a known text."""

        def matched(one: Value) -> Value:
            match one:
                case Constant(known) if fits:
                    return TRUE if fits(str(known)) else FALSE
                case Constant(None | "") if not pattern.has_input:
                    return FALSE
                case Taken(Intake("field", ".tool_name") as intake) if fits:
                    return self._is_tool(one, pattern, fits, intake.spot)
            both = Value(one, pattern)
            if not pattern.words.startswith("-") or not one.comes_from("argument"):
                self.conduct.tested |= both.intakes
            if both.has_input and not both.is_check:
                return self.test("hit", "miss", both, usually=False)
            if both.comes_from("environment") and not both.is_check:
                return self.test("other", "other", both, usually=False)
            return self.truth(both)

        return self.each(subject, matched)

    def search(self, subject: Value, regex: Value) -> Value:
        """Whether a regex is found in a text. It is tried on a known text only if it just lists words."""
        text = text_of(regex)
        if re.fullmatch(r"\^?(?:\([\w| -]{1,200}\)|[\w| -]{1,200})\$?", text):
            return self.match(subject, regex, lambda one: bool(re.search(text, one)))
        return self.match(subject, regex)

    def _is_tool(self, name: Value, pattern: Value, fits: Fits, spot: Spot) -> Value:
        chosen = frozenset(filter(fits, self.tools - {OTHER_TOOLS}))
        self.conduct.tested |= name.intakes
        for word in re.findall(r"\w+", pattern.words):
            if word.lower() in map(str.lower, tools.NAMES):
                self.take("tool", word, (isinstance(pattern, Constant) and pattern.spot) or spot)
        if OTHER_TOOLS not in self.tools and (not chosen or chosen == self.tools):
            return TRUE if chosen else FALSE
        return self._by_tool(chosen, Turn("other"), Turn("other"), name)

    def equal(self, left: Value, right: Value) -> Value:
        if isinstance(left, Constant) and not isinstance(right, Constant):
            left, right = right, left

        def compare(one: Value, other: Value) -> Value:
            match one, other:
                case Constant(own), Constant(known):
                    return TRUE if own == known or str(own) == str(known) else FALSE
                case _, Constant(None | "" | "null" | 0 | "0"):
                    return self.negated(one)
                case _, Constant(True):
                    return self.truth(one)
                case Record() | Series(), Constant():
                    return FALSE
                case _, Constant(known):
                    return self.match(one, other, str(known).__eq__)
            return self.match(one, other) if not isinstance(one, Constant) else self.match(other, one)

        return self.each(right, lambda other: self.each(left, lambda one: compare(one, other)))

    def exceeds(self, left: Value, right: Value, or_equals: bool = False) -> Value:
        def compare(one: Value) -> Value:
            try:
                return TRUE if float(text_of(one)) + or_equals / 2 > float(text_of(right)) else FALSE
            except ValueError:
                if text_of(right) == str(int(or_equals)):
                    return self.truth(one)
                return self.truth(Value(one, right))

        return self.each(left, compare)

    def say(self, words: str) -> None:
        if words and self.state.is_alive:
            route = self.state.route
            self.state.route = route._replace(said=f"{route.said} {words}"[-600:])
            self.refusals += bool(re.search(r"""["' ](deny|block|ask)\b""", f" {words}"))

    def emit(self, value: Value, spot: Spot, to_errors: bool = False) -> None:
        stream, state = self.streams.errors if to_errors else self.streams.output, self.state
        if not state.is_alive:
            return
        if not isinstance(stream, str):
            state.variables[stream] = self.each(
                state.variables.get(stream, EMPTY), lambda old: joined([old, value], spot)
            )
            return
        for one, route in self.options(value):
            own = state.route.through(route)._replace(said=one.words)
            self.conduct.printed.append(Printed(one, stream, own, spot, state.printed[-20:]))
        if stream == "stdout":
            state.printed += tuple(self.conduct.printed[-len(self.options(value)) :])
        self.say(Value(*(one for one, _ in self.options(value))).words)

    @contextmanager
    def redirected(self, streams: Streams) -> Iterator[None]:
        before, self.streams = self.streams, streams
        try:
            yield
        finally:
            self.streams = before

    def status(self, value: Value, spot: Spot, how: Literal["status", "message", "exception"]) -> Value:
        """Note a value as the status that the code means to end with."""

        def noted(one: Value, route: Route) -> Value:
            match one:
                case Constant(None | ""):
                    return ZERO
                case Constant(known) if how == "status" and re.fullmatch(r"-?\d{1,9}|True|False", str(known)):
                    number, at = int(known or 0) % 256, one.spot or spot
                    ending = Ending(number, Constant(number, at), route, at)
                case _ if how != "status" or isinstance(one, Constant | Template):
                    way = "message" if how == "status" else how
                    route = route._replace(said=f"{route.said} {one.words}")
                    ending = Ending(1, Constant(1, spot), route, spot, way)
                case _:
                    return one
            if self.state.is_alive and not any(known.value is one for known in self.conduct.endings[-200:]):
                self.conduct.endings.append(ending)
                self.refusals += ending.status == 2
                return ending.value
            return one

        here = self.state.route
        if not isinstance(value, Either):
            return noted(value, here)
        return self.either((noted(one, here.through(route)), route) for one, route in self.options(value))

    def exit(self, status: Value) -> Value:
        self.exits += self.state.is_alive
        return self.leave(self.ends, status)

    def process(self, body: Step, captures: bool = False) -> tuple[Value, Value]:
        """Run a subshell or a program: its status, and what it has printed if that is captured."""
        before, outer, exits, key = self.state, self.ends, self.exits, object()
        if not before.is_alive:
            return UNKNOWN, UNKNOWN
        self.state, self.ends = before.fork(), []
        self.state.variables[key] = EMPTY

        def run() -> Value:
            last = body()
            self.exits = exits
            return last

        try:
            with self.redirected(self.streams._replace(output=key) if captures else self.streams):
                status = self.enclosed(self.ends, run)
        finally:
            self.ends = outer
        after = self.state.variables
        kept = {stream: after[stream] for stream in self.streams[1:] if stream in after}
        self.state.variables, self.state.is_alive = before.variables | kept, True
        self.state.route = before.route._replace(said=self.state.route.said)
        self.state.ruled_out = before.ruled_out
        return status, after.get(key, UNKNOWN)

    def execute(self, code: Value, spot: Spot) -> None:
        """Code that is not known is run."""
        self.conduct.is_partial = True
        if code.comes_from("download") and self.state.is_alive and not self.has_verified:
            self.conduct.remote_code.append(spot)

    def download(self, address: Value, spot: Spot) -> Value:
        is_local = re.search(r"(?:localhost|127\.0\.0\.1|\[::1])(?![\w.-])", address.words)
        return UNKNOWN if is_local else Value(self.take("download", "", spot))
