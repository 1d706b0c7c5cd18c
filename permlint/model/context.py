"""One way in which Claude Code can run in a project."""

from typing import NamedTuple

from permlint.model.permissions import Permissions
from permlint.model.place import Place
from permlint.model.rule import Rule


class Context(NamedTuple):
    """The rules and the mode that hold in the main conversation, in a skill, or in a subagent."""

    permissions: Permissions
    kind: str = "main"  # or the kind of file that starts it
    name: str = ""
    place: Place | None = None  # that file
    mode_place: Place | None = None  # where it sets a mode of its own
    tools: tuple[Rule, ...] | None = None  # the only tools that it has, as bare names; None for all
    withheld: tuple[Rule, ...] = ()  # the tools that it lacks
    own_rules: tuple[Rule, ...] | None = None  # set if it is the main conversation with just these added
    skips_settings: bool = False  # it does not load the project's shared settings

    @property
    def noun(self) -> str:
        return {"main": "main conversation", "agent": "subagent"}.get(self.kind, self.kind)

    @property
    def label(self) -> str:
        return f"the {self.noun}" + (f" `{self.name}`" if self.name else "")
