"""Follows every path through a hook's code at once: branches part the state, and joins merge it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy

from permlint.sources.hook_code.facts import Conduct, Printed, Unreadable
from permlint.sources.hook_code.values import (
    EMPTY,
    FALSE,
    TRUE,
    UNKNOWN,
    Constant,
    Either,
    Ground,
    Option,
    Route,
    Turn,
    Value,
)

type Step = Callable[[], Value]
type End = tuple[FlowState, Value]

_MOST_WORK = 150_000
_MOST_OPTIONS = 48
_FAILURES = ("error", "missing", "absent")


class FlowState:
    def __init__(self, route: Route) -> None:
        self.route = route
        self.variables: dict[Hashable, Value] = {}
        self.printed: tuple[Printed, ...] = ()  # what may be on stdout
        self.ruled_out: frozenset[Turn] = frozenset()
        self.has_read_stdin = False
        self.is_alive = True

    def fork(self) -> FlowState:
        state = copy(self)
        state.variables = dict(self.variables)
        return state


class Flow:
    def __init__(self, tools: frozenset[str]) -> None:
        self.tools, self.conduct = tools, Conduct()
        self.state = FlowState(Route((), tools))
        self.refusals = self.exits = self._departures = self._work = 0

    def truth(self, value: Value) -> Value:
        """The test of a value that is no constant."""
        raise NotImplementedError

    def spend(self, work: int = 1) -> None:
        self._work += work
        if self._work > _MOST_WORK:
            raise Unreadable("it has too many paths to follow")

    def options(self, value: Value) -> Sequence[Option]:
        if not isinstance(value, Either):
            return [(value, Route((), self.tools))]
        self.spend(len(value.options) // 4)
        possible = [one for one in value.options if self.state.ruled_out.isdisjoint(one[1].turns)]
        return possible or value.options

    def either(self, options: Iterable[Option], *sources: Value) -> Value:
        flat: list[Option] = []
        for value, route in options:
            self.spend(1 + len(route.turns) // 16)
            if isinstance(value, Either):
                flat += ((inner, route.through(own)) for inner, own in self.options(value))
            else:
                flat.append((value, route))
        if all(value is flat[0][0] for value, _ in flat) and not (flat and isinstance(flat[0][0], Constant)):
            return flat[0][0] if flat else UNKNOWN
        if len(flat) > _MOST_OPTIONS:
            flat = _merged(flat)
            if any(isinstance(one, Constant) and one.value == 2 for one, _ in flat):
                return Either(flat, *sources)  # an exit status that blocks must not be forgotten
        return Either(flat, *sources) if len(flat) <= _MOST_OPTIONS else Value(*(one for one, _ in flat))

    def each(self, value: Value, change: Callable[[Value], Value]) -> Value:
        """What becomes of a value, option by option."""
        if not isinstance(value, Either):
            return change(value)
        return self.either([(change(one), route) for one, route in self.options(value)], value)

    def test(self, true: Ground, false: Ground, *sources: Value, usually: bool | None = None) -> Value:
        """A test that can go both ways. `usually` is how it goes for a usual call, if that is known."""
        yes, no = (self.tools if usually is side else frozenset[str]() for side in (True, False))
        return Either([(TRUE, Route((Turn(true),), yes)), (FALSE, Route((Turn(false),), no))], *sources)

    def negated(self, value: Value) -> Value:
        return self.each(self.each(value, self.truth), lambda one: FALSE if one is TRUE else TRUE)

    def branch(self, test: Value, then: Step, otherwise: Step = lambda: UNKNOWN) -> Value:
        before, departures, refusals = self.state, self._departures, self.refusals
        if not before.is_alive:
            return UNKNOWN
        outcomes = self.options(self.each(test, self.truth))
        yes, no = ([route for one, route in outcomes if one is not side] for side in (FALSE, TRUE))
        if not yes or not no:
            return then() if yes else otherwise()
        self.state = self._turned(before, yes, no)
        ends = [self._end(then())]
        self.state = self._turned(before, no, yes)
        if self.refusals > refusals:  # a test that leads to a refusal does not usually hold
            rest = before.route.usual.difference(*(route.usual for route in yes))
            is_open = not any(route.usual for route in (*yes, *no))
            self.state.route = self.state.route._replace(usual=rest) if is_open else self.state.route
        ends.append(self._end(otherwise()))
        return self.join(ends, before.route, is_whole=self._departures == departures)

    def _end(self, value: Value) -> End:
        return self.state, value

    def _turned(self, before: FlowState, own: Sequence[Route], other: Sequence[Route]) -> FlowState:
        self.spend(
            1
            + (len(before.variables) + 8 * len(before.route.turns)) // 64
            + sum(len(route.turns) for route in (*own, *other)) // 32
        )
        state = before.fork()
        passed = {turn for route in (before.route, *own) for turn in route.turns}
        state.ruled_out |= {route.turns[-1] for route in other if route.turns} - passed
        telling = [route for route in own if not any(turn.ground in _FAILURES for turn in route.turns)] or own
        shared = set(before.route.turns).union(set.intersection(*(set(route.turns) for route in other)))
        turns = dict.fromkeys(turn for route in telling for turn in route.turns if turn not in shared)
        usual = before.route.usual & frozenset[str]().union(*(route.usual for route in own))
        said = " ".join(dict.fromkeys(route.said for route in telling))[-600:]
        state.route = Route((*before.route.turns, *turns, Turn()), usual, said.strip())
        return state

    def leave(self, ends: list[End], value: Value = UNKNOWN) -> Value:
        """End this path, as `return`, `break` and `exit` do. It goes on where `ends` are joined."""
        if self.state.is_alive:
            ends.append((self.state.fork(), value))
            self.state.is_alive = False
            self._departures += 1
        return UNKNOWN

    def enclosed(self, ends: list[End], body: Step) -> Value:
        """Run a function or a loop, whose paths may leave it for `ends`."""
        route, exits, departures = self.state.route, self.exits, self._departures
        last = body()
        self._departures -= len(ends)
        is_whole = self.exits == exits and self._departures == departures
        return self.join([*ends, (self.state, last)], route, is_whole)

    def join(self, ends: Sequence[End], before: Route, is_whole: bool = False) -> Value:
        """`is_whole`: every path that started at `before` is among the ends."""
        alive = [(state, value) for state, value in ends if state.is_alive]
        if len(alive) < 2:
            self.state, value = (alive or ends)[0]
            return value
        states = [state for state, _ in alive]
        self.state = merged = states[0].fork()
        merged.ruled_out = frozenset.intersection(*(state.ruled_out for state in states))
        self.spend(len(states) * (1 + len(merged.variables) // 32))
        first = merged.variables.items()
        for name in {name for state in states[1:] for name, _ in state.variables.items() ^ first}:
            merged.variables[name] = self.either(
                (state.variables.get(name, EMPTY), state.route) for state in states
            )
        merged.printed = tuple({id(one): one for state in states for one in state.printed}.values())
        merged.has_read_stdin = all(state.has_read_stdin for state in states)
        usual = frozenset[str]().union(*(state.route.usual for state in states))
        merged.route = before if is_whole else before._replace(usual=usual)
        return self.either((value, state.route) for state, value in alive)


def _merged(options: Sequence[Option]) -> list[Option]:
    """With one option for each value."""
    found: dict[Value, Route] = {}
    for value, route in options:
        known = found.get(value, route)
        turns = tuple(dict.fromkeys((*known.turns, *route.turns)))
        found[value] = Route(turns, known.usual | route.usual, route.said)
    return list(found.items())
