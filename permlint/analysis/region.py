"""A piece of a set of calls, in the shape that the search takes."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from permlint.model import tools
from permlint.model.call import Call
from permlint.model.language import Language
from permlint.model.permissions import Permissions
from permlint.model.rule import Rule
lazy from permlint.knowledge.spellings import Spellings
lazy from permlint.model.hook_approval import Approval

type Access = Literal["Read", "Edit"]
# What lets a call run: an allow rule, a hook, or a default or setting as `Decision.cause` names it.
type Grant = Rule | Approval | Literal["default", "read-only", "mode", "sandbox"]
type Veto = Callable[[str, str], bool]  # whether a word rules out every command that starts with another
type Languages = tuple[Language, ...]
type Automata = tuple[Spellings, ...]


class Region(NamedTuple):
    """The calls of one tool whose subject is in every `inside` language and in no `outside` one."""

    tool: str = ""  # empty for every tool
    inside: Languages = ()
    outside: Languages = ()
    permissions: Permissions | None = None  # whose folders the paths are in
    parameter: tuple[str, str] | None = None  # another input, and the pattern of its value
    grant: Grant | None = None
    call: Call | None = None  # if given, the region is this call alone
    # For a path:
    is_redirected: bool = False  # it is reached by the shell's `<` or `>`
    # For a command:
    guards: Languages = ()  # like `outside`, and they see through wrappers
    spelled: Automata = ()
    unspelled: Automata = ()
    vetoes: tuple[Veto, ...] = ()
    file: tuple[Access, Language] | None = None  # one of its operands is one of these paths
    needle: str = ""  # a text that it is sure to hold
    checked_by: Permissions | None = None  # its files must pass Claude Code's checks under these
    hints: tuple[str, ...] = ()  # operands that do

    def within(self, *languages: Language) -> Region:
        return self._replace(inside=(*self.inside, *languages))

    def without(self, languages: Iterable[Language]) -> Region:
        return self._replace(outside=(*self.outside, *languages))

    @property
    def governed_as(self) -> str:
        """The tool whose rules apply."""
        return tools.governing(self.tool)

    @property
    def is_command(self) -> bool:
        return tools.syntax_of(self.governed_as) == "command"

    @property
    def narrowest(self) -> Language | None:
        """The `inside` language to look rules up by."""
        return max(self.inside, key=lambda language: len(language.prefix), default=None)


EVERY_CALL = Region()
