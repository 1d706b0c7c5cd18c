"""Sets of calls, joined by `&`, `|` and `-`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce

from permlint.analysis.region import Region
from permlint.model.call import Call
from permlint.model.rule import Rule


class Calls:
    """`has` says exactly which calls belong. `within` and `without` give regions that may hold more.

    A search runs from left to right, so put the smallest set first.
    """

    def has(self, call: Call) -> bool:
        raise NotImplementedError

    def within(self, region: Region) -> Iterable[Region]:
        """Regions that hold every call of `region` that belongs to this set."""
        return (region,)

    def without(self, region: Region) -> Iterable[Region]:
        """Regions that hold every call of `region` that does not."""
        return (region,)

    def closers(self, call: Call) -> Iterable[Sequence[Rule]]:
        """Lists of guards, of which each may stop this call of the set together with its like."""
        return ()

    @property
    def parts(self) -> Sequence[Calls]:
        """Sets that add up to this one, and that a remedy closes one by one."""
        return (self,)

    def __and__(self, other: Calls) -> Calls:
        return _Both(self, other)

    def __or__(self, other: Calls) -> Calls:
        return ~(~self & ~other)

    def __sub__(self, other: Calls) -> Calls:
        return self & ~other

    def __invert__(self) -> Calls:
        return _Others(self)


class _Both(Calls):
    def __init__(self, first: Calls, second: Calls) -> None:
        self._first, self._second = first, second

    def has(self, call: Call) -> bool:
        return self._first.has(call) and self._second.has(call)

    def within(self, region: Region) -> Iterator[Region]:
        for part in self._first.within(region):
            yield from [part] if part.call else self._second.within(part)

    def without(self, region: Region) -> Iterator[Region]:
        yield from self._first.without(region)
        yield from self._second.without(region)

    def closers(self, call: Call) -> Iterable[Sequence[Rule]]:
        return (*self._first.closers(call), *self._second.closers(call))


class _Others(Calls):
    def __init__(self, calls: Calls) -> None:
        self._calls = calls

    def has(self, call: Call) -> bool:
        return not self._calls.has(call)

    def within(self, region: Region) -> Iterable[Region]:
        return self._calls.without(region)

    def without(self, region: Region) -> Iterable[Region]:
        return self._calls.within(region)

    def closers(self, call: Call) -> Iterable[Sequence[Rule]]:
        return self._calls.closers(call)


class _Parts(_Others):
    def __init__(self, first: Calls, second: Calls) -> None:
        super().__init__(~first & ~second)
        self._parts = (*first.parts, *second.parts)

    @property
    def parts(self) -> Sequence[Calls]:
        return self._parts


class _Where(Calls):
    def __init__(self, test: Callable[[Call], bool]) -> None:
        self._test = test

    def has(self, call: Call) -> bool:
        return self._test(call)


class _Listed(Calls):
    def __init__(self, calls: Iterable[Call]) -> None:
        self._calls = list(calls)

    def has(self, call: Call) -> bool:
        return call in self._calls

    def within(self, region: Region) -> Iterable[Region]:
        return (region._replace(call=call) for call in self._calls)


def in_parts(first: Calls, *others: Calls) -> Calls:
    """The union of some sets, each of which keeps its own remedy."""
    return reduce(_Parts, others, first)


def where(test: Callable[[Call], bool]) -> Calls:
    """The calls that pass a test. It can turn a witness down, and never helps a proof."""
    return _Where(test)


def listed(calls: Iterable[Call]) -> Calls:
    return _Listed(calls)
