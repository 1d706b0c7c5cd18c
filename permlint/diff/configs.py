"""What the configs of one side add: `knowledge` and `files`."""

from collections.abc import Callable

from permlint.errors import PermlintError
from permlint.knowledge.base import Knowledge, builtin_knowledge
lazy from permlint.config.config import knowledge_of
lazy from permlint.lint.setup import Setups


class Configs:
    """A fault in a config counts only if a project under it changed. `named` stands in for the nearest."""

    def __init__(self, read: Callable[[str], bytes | None], named: str | None = None) -> None:
        self._setups = Setups(named, read=read)
        self.declared = self._setups.declared
        self.errors: set[str] = set()

    def knowledge(self, root: str) -> Knowledge:
        try:
            config = self._setups.config_of(root)
        except PermlintError as error:
            self.errors.add(str(error))
            config = None
        return knowledge_of(config) if config else builtin_knowledge()
