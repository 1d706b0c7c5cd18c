"""What a project is made of, and which of a stack's rules it has a use for."""

import re
from contextlib import suppress
from fnmatch import fnmatchcase

from permlint import data
from permlint.config.presets import preset
from permlint.errors import PermlintError
from permlint.sources.scripts.source import ProjectDisk

FACTS = data.load("rules/stacks.yaml")

_MOST_FOLDERS = 200
_NOT_OURS = ("node_modules", "vendor", "third_party", "examples", "tests", "docs")


class Stacks:
    def __init__(self, root: str) -> None:
        files = ProjectDisk(root)
        below = [name for name in files.names(".") if name[0] != "." and name not in _NOT_OURS]
        listed = [(folder, name) for folder in (".", *below[:_MOST_FOLDERS]) for name in files.names(folder)]
        manifests = {
            f"{folder}/{name}": stack
            for stack, patterns in FACTS["stacks"].items()
            for folder, name in listed
            if any(fnmatchcase(name, pattern) for pattern in patterns)
        }
        self.names = list(dict.fromkeys(manifests.values()))
        self.files = {name for _, name in listed}
        signs = sorted(self.files)
        for path in manifests:
            with suppress(PermlintError):
                signs.append((files.read(path) or b"").decode(errors="replace"))
        text = "\n".join(signs)
        unused = (tools for tools, sign in FACTS["tools"].items() if not re.search(sign, text, re.MULTILINE))
        self._unused = {tool for tools in unused for tool in tools.split("|")}

    def uses(self, command: str) -> bool:
        """Whether the project uses every tool that a command names."""
        return self._unused.isdisjoint(command.split())

    def grave_commands(self) -> list[str]:
        """Those that publish what the stacks build."""
        return [
            command for name in self.names for command in FACTS["grave"].get(name, ()) if self.uses(command)
        ]

    def rules(self, kind: str) -> list[str]:
        """One list of the stacks' presets."""
        texts = (text for name in self.names for text in preset(name)["permissions"].get(kind, ()))
        return [text for text in texts if self.uses(text.removeprefix("Bash(").removesuffix(")"))]
