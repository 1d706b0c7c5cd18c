"""`only`: allow-lists of MCP servers, plugins, marketplaces and hooks."""

from collections.abc import Iterator, Sequence

from permlint.checks.policy.breach import Breach
from permlint.checks.policy.inventory import NOUNS, Item, items_of, marketplace_name
from permlint.checks.policy.places import is_managed, place_of_setting
from permlint.config.config import Policy
from permlint.phrases import shorten, some
from permlint.sources.project import Project
lazy from permlint.checks.policy.managed import with_locks_set

_MARKETPLACES = "strictKnownMarketplaces"


def unlisted(policy: Policy, project: Project) -> Iterator[Breach]:
    for kind, patterns in policy.only.items():
        noun = NOUNS[kind]
        demand = f"only the {noun}s {some(patterns)}" if patterns else f"no {noun}s"
        place = policy.place.child("only", kind).key
        blank = Breach(policy.id, place, None, f"the policy allows {demand}", "", kind)
        for item in items_of(project, kind):
            if not item.is_among(patterns):
                is_helper = item.place.keys[-1:] == ("headersHelper",) and item.is_shell
                verb, culprit = ("runs", "`headersHelper`") if is_helper else ("is", noun)
                yield blank._replace(
                    cause=item.place,
                    message=f"{blank.message}, yet this one {verb} `{shorten(item.name, 200)}`",
                    help=f"remove this {culprit}, or have it added to the policy's list",
                    subject=item.name,
                )
        if is_managed(project) and "*" not in patterns:
            yield from _left_open(blank, project, kind, patterns)


def _left_open(blank: Breach, project: Project, kind: str, patterns: Sequence[str]) -> Iterator[Breach]:
    """What managed settings leave a project free to add."""
    setting = project.permissions.setting
    file = ".mcp.json" if kind == "mcp-servers" else ".claude/settings.json"
    breach = blank._replace(message=f"{blank.message}, yet a project can add any in its `{file}`")
    if kind == "hooks":
        if not setting("allowManagedHooksOnly") and not setting("disableAllHooks"):
            yield with_locks_set(breach, project, {("allowManagedHooksOnly",): True})
        return
    key = "allowedMcpServers" if kind == "mcp-servers" else _MARKETPLACES
    entries, place = setting(key), place_of_setting(project, (key,))
    if not isinstance(entries, list):
        lock = ", and set `allowManagedMcpServersOnly` to `true`" * (kind == "mcp-servers")
        yield breach._replace(cause=place, help=f"list what may be used under `{key}`{lock}")
        return
    if kind == "plugins":
        if entries and not (patterns and all(pattern.startswith("*@") for pattern in patterns)):
            message = f"{blank.message}, yet a project can enable any plugin of a marketplace in `{key}`"
            yield blank._replace(
                cause=place, message=message, help="allow whole marketplaces, as `*@company` does"
            )
        return
    if kind == "mcp-servers" and not setting("allowManagedMcpServersOnly"):
        yield with_locks_set(breach, project, {("allowManagedMcpServersOnly",): True})
    for entry in entries:
        name = marketplace_name(entry) if key == _MARKETPLACES else _server_name(entry)
        if not Item(name, blank.demanded).is_among(patterns):
            message = f"{blank.message}, yet `{key}` lets a project add `{name}`"
            yield blank._replace(
                cause=place, message=message, help="narrow or remove that entry", subject=name
            )


def _server_name(entry: dict[str, str]) -> str:
    """A project chooses its servers' names, so an entry with just a name lets any server in."""
    return (
        entry.get("serverUrl")
        or " ".join(entry.get("serverCommand", ()))
        or f"any server called {entry.get('serverName')}"
    )
