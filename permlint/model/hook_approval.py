"""A hook that answers allow is a grant, like an allow rule."""

from typing import NamedTuple

from permlint.model import tools
from permlint.model.call import Call
from permlint.model.place import Place
lazy from permlint.model.hook_condition import holds
lazy from permlint.model.hook_matcher import selects_tool
lazy from permlint.model.permissions import Permissions

OTHER_TOOLS = "mcp__"  # stands for the tools that are not built in


class Approval(NamedTuple):
    """A hook that approves every call of some tools, but for those that it blocks."""

    place: Place  # its command
    tools: frozenset[str]
    matcher: str = ""
    condition: str = ""  # its `if`

    def approves(self, permissions: Permissions, call: Call) -> bool:
        name = tools.ALIASES.get(call.tool, call.tool)
        if name in tools.NAMES:
            is_selected = name in self.tools
        else:
            is_selected = OTHER_TOOLS in self.tools and selects_tool(self.matcher, name) is not False
        return is_selected and (not self.condition or holds(self.condition, permissions, call))
