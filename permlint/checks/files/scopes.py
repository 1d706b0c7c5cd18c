"""Real settings that do not count where, or when, they are written; and files in the wrong place."""

import os
from collections.abc import Iterator

from permlint import data
from permlint.checks.api import Finding, Fix, check, rules, settings
from permlint.checks.files.losses import key_name, written
from permlint.model.place import Place
from permlint.phrases import listed
from permlint.sources.document import Document
from permlint.sources.edit import Remove
from permlint.sources.layout import LOCAL
from permlint.sources.project import Project
from permlint.sources.schema import Setting
from permlint.sources.tracked import is_tracked
lazy from permlint.model.servers import servers_in

_HOMES = {
    "local": "`.claude/settings.local.json`",
    "user": "`~/.claude/settings.json`",
    "managed": "managed settings",
    "flag": "a file given with `--settings`",
    "global": "`~/.claude.json`",
}
_PERSONAL = {f".claude/{LOCAL}": {"permissions": {"allow": ["Bash(make test)"]}}}
_REPOSITORY_WITH_IT = {
    ".git/HEAD": "ref: refs/heads/main\n",
    ".git/index": "DIRC\0\0\0\2\0\0\0\1" + "\0" * 61 + "\x1b.claude/settings.local.json" + "\0" * 27,
    ".git/objects/.keep": "",
    ".git/refs/.keep": "",
}


@check(
    "ignored-in-scope",
    "warning",
    bad=rules(defaultMode="bypassPermissions"),
    good=rules(defaultMode="acceptEdits"),
)
def ignored_in_scope(project: Project) -> Iterator[Finding]:
    """A setting that Claude Code does not honour in this kind of file.

    A repository cannot set what only an administrator or the user may, such as
    `allowManagedPermissionRulesOnly`, or start a session in the `bypassPermissions` or `auto` mode. A plugin
    cannot set permissions, and its subagents have no hooks, mode or servers of their own.
    """
    for document in project.settings_files:
        ignored = {setting.keys for setting in document.out_of_scope}
        for setting in document.out_of_scope:
            inherited = any(setting.keys[:depth] in ignored for depth in range(len(setting.keys)))
            if document.keeps(setting.keys) and not inherited:
                yield _ignored(document, setting)
    for document in project.documents:
        yield from _ignored_beside_settings(document)


def _ignored_beside_settings(document: Document) -> Iterator[Finding]:
    if document.kind == "plugin-settings":
        for key in (key for key in ("permissions", "hooks", "sandbox", "env") if document.get(key)):
            help = (
                "move it to `hooks/hooks.json`"
                if key == "hooks"
                else "it must go in each user's or project's settings"
            )
            yield Finding(document.place.child(key).key, f"`{key}` is ignored in a plugin's settings", help)
    elif document.kind == "agent" and document.plugin:
        for key in (
            key
            for key in ("hooks", "permissionMode", "mcpServers")
            if document.get(key) not in (None, "default")
        ):
            is_mention = key == "mcpServers" and not any(servers_in(document.get(key), document.place))
            help = "remove it, or keep the subagent in `.claude/agents`, where it counts"
            yield Finding(
                document.place.child(key).key,
                f"`{key}` is ignored in a plugin's subagent",
                help,
                "note" if is_mention else None,
            )
    elif document.kind == "agent" and document.get("permissionMode") == "bypassPermissions":
        message = "`bypassPermissions` is ignored in a subagent, unless the session has it already"
        yield Finding(document.place.child("permissionMode"), message, "remove it, and allow what it needs")


def _ignored(document: Document, setting: Setting) -> Finding:
    schema = setting.schema or {}
    by_value = "x-in-repository" in schema and document.scope != "user"
    scopes = schema.get("x-scopes", ("user", "managed"))
    homes = listed([home for scope, home in _HOMES.items() if scope in scopes], "or")
    subject = key_name(setting.keys) + (f" set to {written(setting.value)}" if by_value else "")
    # On macOS, a repository whose sandbox covers everything may set more of it.
    exception = setting.keys[0] == "sandbox" and document.get("sandbox", "network", "covers") == "everything"
    return Finding(
        Place(document.path, setting.keys, on_key=not by_value),
        f"{subject} is ignored in {document.scope} settings",
        f"remove it, or set it in {homes}",
        "note" if exception else None,
    )


@check(
    "deprecated-setting",
    "note",
    bad=settings(includeCoAuthoredBy=False),
    good=settings(attribution={"commit": "", "pr": ""}),
    yields_to=("ignored-in-scope",),
)
def deprecated_setting(project: Project) -> Iterator[Finding]:
    """A setting that has a successor, or no longer has an effect."""
    for document in project.settings_files:
        for keys, _, schema, _ in document.settings:
            if schema and schema.get("deprecated") and document.keeps(keys):
                place, name = Place(document.path, keys, on_key=True), key_name(keys)
                if schema.get("x-no-effect"):
                    fix = Fix("remove it", True, (Remove(place),))
                    yield Finding(place, f"{name} no longer has an effect", "remove it", fix=fix)
                else:
                    successor = schema.get("x-successor")
                    help = f"use `{successor}`" if successor else "it still works, but plan to do without it"
                    yield Finding(place, f"{name} is deprecated", help)


@check(
    "unread-file",
    "warning",
    security=5.0,
    bad={".claudeignore": "secrets/\n"},
    good=rules(deny=["Read(./secrets/**)"]),
)
def unread_file(project: Project) -> Iterator[Finding]:
    """A file that looks like configuration, but that Claude Code never opens.

    There is no `.claudeignore`, settings are never read from `settings.jsonc`, and only a plugin has a
    `hooks.json`. `~/.claude/settings.local.json` counts only in a session started in the home folder.
    """
    for document in project.documents:
        if document.kind != "unread":
            continue
        name = os.path.basename(document.path)
        if name == LOCAL:
            message = f"Claude Code reads `~/.claude/{LOCAL}` only in a session started in the home folder"
            yield Finding(document.place, message, "move the settings to `~/.claude/settings.json`")
        else:
            advice = {
                os.path.basename(path): text for path, text in data.load("rules/keys.yaml")["unread"].items()
            }
            yield Finding(document.place, f"Claude Code never reads this `{name}`", advice[name])


@check("tracked-local-settings", "warning", bad={**_PERSONAL, **_REPOSITORY_WITH_IT}, good=_PERSONAL)
def tracked_local_settings(project: Project) -> Iterator[Finding]:
    """A `settings.local.json` that git tracks.

    Claude Code saves each "always allow" answer there, with any secret that the command held. Once the file
    is committed, one person's answers apply to everyone who trusts the repository.
    """
    for document in project.settings_files:
        if document.scope == "local" and is_tracked(document.path):
            yield Finding(
                document.place,
                "git tracks this personal file, so every permission saved in it is shared",
                "run `git rm --cached`, list it in `.gitignore` and share through `settings.json`",
            )
