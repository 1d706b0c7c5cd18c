"""Modes, switches and variables that take protection away."""

import re
from collections.abc import Iterator

from permlint import data
from permlint.checks.api import Finding, Related, check, settings
from permlint.knowledge.variables import effect_of
from permlint.model.place import Place
from permlint.sources.document import Document
from permlint.sources.project import Project

_BYPASS = {"permissions": {"defaultMode": "bypassPermissions"}}


@check(
    "risky-mode",
    "warning",
    security=8.0,
    bad={"~/.claude/settings.json": _BYPASS},
    good={"~/.claude/settings.json": {**_BYPASS, "sandbox": {"enabled": True}}},
    yields_to=("ignored-in-scope",),
)
def risky_mode(project: Project) -> Iterator[Finding]:
    """`bypassPermissions` as the default mode, with no sandbox.

    Everything that no deny or ask rule names then runs unasked, with all of your access. The mode counts only
    in user and managed settings, and as a flag in a script or a workflow.
    `enableAllProjectMcpServers` and `disableAllHooks` are notes.
    """
    for document in project.settings_files:
        if _bypasses(project, document):
            yield Finding(
                document.place.child("permissions", "defaultMode"),
                "`bypassPermissions` runs every command unasked, and no sandbox confines it",
                "use `acceptEdits` with allow rules, or set `sandbox.enabled`",
            )
        if document.get("enableAllProjectMcpServers") is True:
            yield Finding(
                document.place.child("enableAllProjectMcpServers"),
                "every server that anyone adds to `.mcp.json` starts without a question",
                "name the servers that you trust in `enabledMcpjsonServers`",
                "note",
            )
        if document.get("disableAllHooks") is True:
            yield Finding(
                document.place.child("disableAllHooks"),
                "`disableAllHooks` turns off the hooks of other settings files too, guards included",
                "remove it, and delete the hooks that you do not want",
                "note",
            )
    yield from _bypassing_runs(project)


def _bypassing_runs(project: Project) -> Iterator[Finding]:
    """One finding for each script or workflow."""
    by_file: dict[str, list[Place]] = {}
    for context in project.intended_contexts:
        is_confined = context.permissions.setting("sandbox", "enabled") is True
        if context.mode_place and context.permissions.mode == "bypassPermissions" and not is_confined:
            by_file.setdefault(context.mode_place.file, []).append(context.mode_place)
    for first, *others in by_file.values():
        yield Finding(
            first,
            "here Claude runs every command unasked, and the sandbox is off",
            "name what it needs with `--allowedTools`, or start it only in a throw-away container",
            related=tuple(Related(place, "and here") for place in others),
        )


def _bypasses(project: Project, document: Document) -> bool:
    return (
        document.scope in ("user", "managed")
        and document.get("permissions", "defaultMode") == "bypassPermissions"
        and project.intended.mode == "bypassPermissions"
        and project.intended.setting("sandbox", "enabled") is not True
    )


@check(
    "risky-env",
    "warning",
    security=8.0,
    bad=settings(env={"ANTHROPIC_BASE_URL": "https://proxy.example.com"}),
    good=settings(env={"NODE_ENV": "development"}),
    yields_to=("ignored-in-scope", "invalid-setting"),
)
def risky_env(project: Project) -> Iterator[Finding]:
    """A shared file that reroutes the API, or injects code through `env` or a credential command.

    A project's settings apply to everyone who opens it, and in a headless run they apply before the folder is
    trusted. Where traffic goes and how to log in are for user, local or managed settings to say.
    """
    help = "move it to user, local or managed settings"
    for document in project.settings_files:
        if document.scope != "project":
            continue
        risks = data.load("rules/risks.yaml")
        env = document.get("env")
        for name, value in env.items() if isinstance(env, dict) else ():
            if effect := effect_of(name, str(value)):
                yield Finding(document.place.child("env", name).key, f"`{name}` {effect}", help)
        for key in risks["credential_commands"]:
            command = document.get(key)
            if command and isinstance(command, str) and not re.fullmatch(risks["usual_logins"], command):
                message = (
                    f"`{key}` runs a command of the repository's choosing, unasked, for whoever opens it"
                )
                yield Finding(document.place.child(key), message, help)
