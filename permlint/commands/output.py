"""Where a report goes: standard output, or the file that `--output` names."""

import os
import sys

from permlint.errors import PermlintError
from permlint.lint.setup import BASELINE, CONFIG
from permlint.sources.layout import is_named_as_settings
lazy from permlint.sources.named import SCRIPT_ENDINGS
lazy from permlint.sources.writer import refuse_planted_link

_INPUT_NAMES = (
    CONFIG,
    BASELINE,
    "SKILL.md",
    "hooks.json",
    "plugin.json",
    "marketplace.json",
    ".mcp.json",
    "package.json",
    "Makefile",
    ".gitignore",
)


def vet_output(output: str, paths: list[str]) -> None:
    """Before any fix is written. The lint itself refuses the other files that it finds to be inputs."""
    given, real = os.path.abspath(output), os.path.realpath(output)
    refuse_planted_link(given)
    if os.path.isdir(real) or not os.path.isdir(os.path.dirname(real)):
        raise PermlintError(f"cannot write {output}: --output must name a file in a folder that exists")
    if os.path.isfile(real) and (real in map(os.path.realpath, paths) or any(map(_is_input, (given, real)))):
        raise PermlintError(f"--output would replace {output} with the report; name another file")


def _is_input(path: str) -> bool:
    """Whether a file is of a kind that a lint reads, even if this one does not."""
    name = os.path.basename(path)
    return is_named_as_settings(path) or name in _INPUT_NAMES or name.endswith(SCRIPT_ENDINGS)


def emit(text: str, output: str | None) -> None:
    if output is None:
        sys.stdout.write(text)
        return
    with open(output, "w", encoding="utf-8", errors="backslashreplace") as file:
        file.write(text)
