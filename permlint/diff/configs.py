"""The `knowledge` that the configs of one side add."""

from collections.abc import Callable

from permlint.errors import PermlintError
from permlint.knowledge.base import Knowledge, builtin_knowledge
lazy from permlint.config.config import knowledge_of
lazy from permlint.lint.setup import Setups


class Configs:
    """A config is read only when a project under it has changed. `named` stands in for the nearest."""

    def __init__(self, read: Callable[[str], bytes | None], named: str | None = None) -> None:
        self._setups = Setups(named, read=read)
        self.errors: set[str] = set()

    def knowledge(self, root: str) -> Knowledge:
        try:
            config = self._setups.config_of(root)
        except PermlintError as error:
            self.errors.add(str(error))
            config = None
        return knowledge_of(config) if config else builtin_knowledge()
