"""The values that only Python and JavaScript have."""

from typing import Any

from permlint.sources.hook_code.values import Listing, Value


class Namespace(Value):
    """A module, a class, an object or one call of a function. Its members are variables of the flow."""

    def __init__(self, listing: Listing, outer: Namespace | None = None) -> None:
        super().__init__()
        self.listing, self.outer = listing, outer
        self.names: set[str] = set()
        self.shared: set[str] = set()  # declared global or nonlocal
        self.classes: tuple[Namespace, ...] = ()  # where a missing member is looked for
        self.kinds: tuple[str, ...] = ()  # the names of its class, and of those that this extends
        self.fields: list[str] = []  # of a data class
        self.is_class = self.is_captured = False


class Function(Value):
    def __init__(self, node: Any, scope: Namespace, receiver: Value | None = None) -> None:
        super().__init__()
        self.node, self.scope, self.receiver = node, scope, receiver


class External(Value):
    """Something from the language or from a library, by its dotted name."""

    __match_args__ = ("name",)

    def __init__(self, name: str, *sources: Value) -> None:
        super().__init__(*sources)
        self.name = name
