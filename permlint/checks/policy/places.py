"""Where in a project a finding about the policy points."""

import os
from itertools import takewhile

from permlint.folders import is_within
from permlint.model.context import Context
from permlint.model.hook_approval import Approval
from permlint.model.place import Keys, Place
from permlint.model.rule import Rule
from permlint.sources.locate import shown_path
from permlint.sources.project import Project
from permlint.sources.schema import aliases

_SETTINGS = {"mode": ("permissions", "defaultMode"), "sandbox": ("sandbox", "autoAllowBashIfSandboxed")}


def is_plugin(project: Project) -> bool:
    """A plugin can grant, but has no settings of its own in which to guard."""
    folder = os.path.join(project.root, ".claude")
    return bool(project.documents) and all(
        (document.plugin or document.is_markdown) and not is_within(document.path, folder)
        for document in project.documents
    )


def is_managed(project: Project) -> bool:
    return bool(project.settings_files) and all(file.scope == "managed" for file in project.documents)


def place_of_setting(project: Project, keys: Keys) -> Place | None:
    """Where the value that won the merge is written, or else where it would go."""
    names = [str(key) for key in takewhile(lambda key: isinstance(key, str), keys)]  # merging moves items
    names[:1] = [aliases().get(name, name) for name in names[:1]]
    merged = project.permissions.setting(*names)
    files = [each for each in (*project.documents, *project.background) if each.kind == "settings"]
    values = {file: file.get(*file.spelling(tuple(names))) for file in files if names and not file.dropped}
    setters = [file for file, value in values.items() if value is not None]
    file = max(setters, key=lambda file: values[file] == merged, default=project.main_settings)
    return file.place.child(*file.spelling(tuple(names))) if file else None


def cause_of_grant(project: Project, context: Context, grant: Rule | Approval | str) -> Rule | Place | None:
    """The rule, or the place where the mode, the sandbox or the hook is set."""
    if isinstance(grant, Rule):
        return grant
    if isinstance(grant, Approval):
        return grant.place
    keys = _SETTINGS.get("mode" if grant == "classifier" else grant)
    if keys is None:
        return None
    return (context.mode_place if grant != "sandbox" else None) or place_of_setting(project, keys)


def without_settings(project: Project) -> str:
    """The start of a message that points at the config, for want of a file."""
    folder = shown_path(os.path.join(project.root, ".claude", "settings.json"))
    return f"there is no `{folder}`"
