"""A project script, whichever kind of file defines it."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from permlint.knowledge.programs import Effect

UNFOLLOWED: Effect = "runs-project-script"  # the effect of what a script runs, where that is not known


class ProjectScript(NamedTuple):
    path: str  # of the file that defines it
    lines: tuple[str, ...] = ()  # each is the text of one shell. What only a run would tell is a `$variable`
    needs: tuple[str, ...] = ()  # the other scripts that run with it; `*` is a wildcard
    folder: str = ""  # where its lines run, from the runner's folder
    is_opaque: bool = False  # there is more to it than could be read
    is_private: bool = False  # only another script can start it
    takes_arguments: bool = False  # the words after its name are its own, and name no further script


class ScriptSet(NamedTuple):
    """The scripts of one kind in one folder. `*` in a name is a wildcard, and "" runs when none is named."""

    scripts: Mapping[str, ProjectScript] = frozendict()
    is_partial: bool = False  # the runner may know others
    path: str = ""  # of its main file, if there is one
    refusal: str = ""  # why that was not understood
    name: str = ""  # of a package
    members: tuple[str, ...] = ()  # the folders of a workspace's packages


class ScriptKey(NamedTuple):
    kind: str  # `file` for a shell script
    folder: str
    name: str


class Deed(NamedTuple):
    """Something risky or unknown that a script does."""

    effect: Effect
    what: str  # the words that say what the command is
    path: str  # of the file that says so
    script: str
    is_incidental: bool = False


class ScriptSource(Protocol):
    """Folders are relative to the project."""

    def has(self, kind: str) -> bool:
        """Whether the project's own folder has a file of this kind. It is not read."""

    def script_set(self, kind: str, folder: str) -> ScriptSet: ...

    def shell_file(self, path: str) -> ProjectScript | None:
        """None unless the project has such a file, and a shell runs it."""
