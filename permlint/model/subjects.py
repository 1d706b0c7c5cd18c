"""From a call to the subject that rules are matched against, and back."""

import re

from permlint.model import tools
from permlint.model.call import Call
from permlint.model.language import EVERYTHING, Language, Segments
from permlint.model.permissions import Permissions

_SHAPES: dict[str | None, Language] = {
    "path": Segments("/", leading=True),
    "domain": Segments(".", never=" /:?#@\\"),
}
# What a person would write where a pattern has a wildcard.
_FILLERS = {"path": ("example", "notes.txt")}


def subject_of(permissions: Permissions, call: Call) -> tuple[str, str]:
    """The key that the call's rules are indexed under, and its subject."""
    name = tools.ALIASES.get(call.tool, call.tool)
    if "command" in call.input:
        name = tools.governing(name)
    if name not in tools.PATTERNED:
        return tools.BY_NAME, name
    tool = tools.PATTERNED[name]
    value = call.input.get(tool.field)
    text = value if isinstance(value, str) else ""
    match tool.syntax:
        case "path":
            return name, permissions.absolute(text)
        case "domain":
            return name, split_url(text)[0]
        case "skill":
            return name, text.strip().removeprefix("/")
        case "agent":
            return name, text or "general-purpose"
    return name, text


def split_url(url: str) -> tuple[str, str]:
    """The host, without port or final dot, and the path."""
    match = re.match(
        r"(?:[\w+.-]+:[/\\]+)?(?:[^/\\?#]*@)?(\[[^]]*]|[^/\\?#:]*)(?::\d*)?([^?#]*)", url.strip()
    )
    assert match  # every group can be empty
    return match[1].lower().removesuffix("."), match[2]


def call_for(permissions: Permissions, tool: str, subject: str) -> Call:
    if tool == tools.BY_NAME:
        return Call(subject, {})
    syntax, field = tools.PATTERNED[tool][:2]
    if syntax == "domain":
        subject = f"https://{subject}/"
    elif syntax == "path":  # patterns are in lower case, and the real folders may not be
        folders = (*permissions.directories, permissions.site.home)
        folder = next((folder for folder in folders if subject.startswith(folder.lower() + "/")), "")
        subject = folder + subject[len(folder.lower()) :]
    return Call(tool, {field: subject, **tools.sample_input(tool)})


def shape_of(tool: str) -> Language:
    """The subjects that a call of this tool can have."""
    return _SHAPES.get(tools.syntax_of(tool), EVERYTHING)


def fillers_for(tool: str) -> tuple[str, ...]:
    return _FILLERS.get(tools.syntax_of(tool) or "", ("example",))


def describe(permissions: Permissions, call: Call) -> str:
    """A call as `permlint explain` takes it: `git push`, `Read(.env)` or a tool's name."""
    tool, subject = subject_of(permissions, call)
    match tools.syntax_of(tool):
        case "path":
            subject = typed_path(permissions, subject)
        case "domain":
            subject = str(call.input.get("url"))
    tool = call.tool if tool == "Bash" else tool
    return subject if tool in ("Bash", tools.BY_NAME) else f"{tool}({subject})"


def typed_path(permissions: Permissions, path: str) -> str:
    """An absolute path as a person types it: from the project, or from the home folder."""
    for folder, start in zip(permissions.site, ("", "~/"), strict=True):
        folder = folder.rstrip("/") + "/"
        if path.lower().startswith(folder.lower()):
            return start + path[len(folder) :]
    return path
