"""The kinds of file: how those outside Claude Code's own folders are recognised, and what reads each.

A new kind needs its name in `FileKind`, a row in `SIGNS` and in `READERS`, and a branch in `contexts_of`.
"""

import os
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Literal, NamedTuple

lazy from permlint.sources import frontmatter, plugin_files
lazy from permlint.sources.reading import Reading
lazy from permlint.sources.runs import script_files, workflows

FileKind = Literal[
    "settings",
    "skill",
    "command",
    "agent",
    "plugin",  # a manifest
    "marketplace",
    "plugin-hooks",
    "plugin-settings",
    "plugin-programs",  # its language servers or monitors
    "template",  # of settings
    "mcp",
    "workflow",  # GitHub's, or a composite action
    "ci-file",
    "script",
    "makefile",
    "package",
    "hook-script",  # read when a hook names it: it has no value
    "unread",  # it looks like configuration, but Claude Code never opens it: it has no value
]
MARKDOWN_KINDS = ("skill", "command", "agent")
RUN_KINDS = ("workflow", "ci-file", "script", "makefile", "package")  # these start Claude Code


class Sign(NamedTuple):
    """How a search knows a file that can be anywhere. It joins the nearest project above it."""

    kind: FileKind
    path: str  # a regex for the end of its path, from the start of a name, with forward slashes
    endings: tuple[str, ...]  # every such path ends in one of these, which is far quicker to test
    concerns: Callable[[bytes], bool]  # by its content. Look for a keyword before parsing


def _may_start_claude(content: bytes) -> bool:
    """Whether a line that is no comment names the program, its package or its action."""
    if b"\0" in content[:4]:  # UTF-16
        content = content.replace(b"\0", b"")
    if b"claude" not in content.lower():
        return False
    lines = (line for line in content.splitlines() if not line.lstrip().startswith(b"#"))
    return any(map(re.compile(_STARTS_CLAUDE).search, lines))


_STARTS_CLAUDE = (
    rb"""(?<![\w.-])claude(?:-code(?:@|\s+-)|[\s"'`)};]|$)|(?i:/claude-code-(?:base-)?action)"""
    rb"|claude[_-]args|--dangerously-skip-permissions|--(?:dis)?allowedTools"
)
_YAML = (".yml", ".yaml")
_CI_FILES = (
    r"(?:\.gitlab-ci|\.travis|\.(?:gitlab|circleci|buildkite)/.+|(?:azure|bitbucket)-pipelines|Taskfile)"
)
_MAKEFILES = ("Makefile", "makefile", ".mk", "justfile", "Justfile")

SIGNS: tuple[Sign, ...] = (
    Sign("mcp", r"\.mcp\.json", (".mcp.json",), lambda _: True),
    Sign("workflow", r"(?:\.github/workflows/[^/]+|action)\.ya?ml", _YAML, _may_start_claude),
    Sign("ci-file", _CI_FILES + r"\.ya?ml", _YAML, _may_start_claude),
    Sign("script", r"[^/]*\.(?:ba|z)?sh", (".sh", ".bash", ".zsh"), _may_start_claude),
    Sign("makefile", r"(?:GNU)?[Mm]akefile|[^/]*\.mk|[Jj]ustfile", _MAKEFILES, _may_start_claude),
    Sign("package", r"package\.json", ("package.json",), _may_start_claude),
)
ENDINGS = tuple(ending for sign in SIGNS for ending in sign.endings)

# From a file's text. A reader may raise `OverLimit`. The lambdas keep the imports lazy.
READERS: Mapping[FileKind, Callable[[str], Reading]] = frozendict(
    {
        "skill": lambda text: frontmatter.read_skill(text),
        "command": lambda text: frontmatter.read_skill(text),
        "agent": lambda text: frontmatter.read_agent(text),
        "plugin": lambda text: plugin_files.read_manifest(text),
        "marketplace": lambda text: plugin_files.read_marketplace(text),
        "plugin-settings": lambda text: plugin_files.read_json(text),
        "plugin-programs": lambda text: plugin_files.read_programs(text),
        "template": lambda text: plugin_files.read_template(text),
        "mcp": lambda text: plugin_files.read_servers(text),
        "workflow": lambda text: workflows.read_workflow(text),
        "ci-file": lambda text: script_files.read_ci_file(text),
        "script": lambda text: script_files.read_script(text),
        "makefile": lambda text: script_files.read_makefile(text),
        "package": lambda text: script_files.read_package(text),
    }
)


def signs_of(path: str) -> list[Sign]:
    """Those that a file may bear, going by its path."""
    if not path.endswith(ENDINGS):
        return []
    return [sign for sign in SIGNS if _pattern(sign.path).search(path.replace(os.sep, "/"))]


def kind_of(path: str, content: bytes) -> FileKind | None:
    return next((sign.kind for sign in signs_of(path) if sign.concerns(content)), None)


@cache
def _pattern(path: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|/)(?:{path})\Z")
