"""The checks, built in or from plug-ins."""

from collections.abc import Mapping
from functools import cache

from permlint.checks.api import Check
from permlint.checks.plugins import checks_in, plugin_checks
from permlint.errors import PermlintError
from permlint.phrases import nearest
from permlint.sources.project import Project

# Modules of this package. Every check that one defines is picked up.
FAMILIES = (
    "files.syntax",
    "files.values",
    "files.keys",
    "files.scopes",
    "files.unexamined",
    "rules.syntax",
    "rules.splitting",
    "rules.patterns",
    "rules.tools",
    "rules.commands",
    "rules.shadowing",
    "rules.redundancy",
    "rules.guards",
    "grants.wildcards",
    "grants.effects",
    "files.exposure",
    "grants.sensitive",
    "grants.risky_settings",
    "policy.checks",
)
# These are about one key, and are not even imported for a project whose files lack it.
FAMILIES_BY_KEY = {
    "runs": ("runs",),
    "mcpServers": ("files.servers", "hooks.dangers"),
    "tools": ("files.subagents",),
    "disallowedTools": ("files.subagents",),
    "sandbox": ("grants.sandbox",),
    "hooks": (
        "hooks.matchers",
        "hooks.fields",
        "hooks.scripts",
        "hooks.inputs",
        "hooks.refusals",
        "hooks.dangers",
    ),
}

# A file that was not examined must not pass as clean, so no selection or baseline hides this check.
ALWAYS = "oversized-file"
OVERRIDE = "policy-override"  # no config or baseline hides this one


@cache
def builtin_checks(keys: tuple[str, ...] = tuple(FAMILIES_BY_KEY)) -> dict[str, Check]:
    names = [*FAMILIES, *(name for key in keys for name in FAMILIES_BY_KEY[key])]
    modules = [__import__(f"permlint.checks.{name}", fromlist=["*"]) for name in names]
    return {check.id: check for module in modules for check in checks_in(module)}


@cache
def all_checks() -> dict[str, Check]:
    checks = dict(builtin_checks())
    for plugin, check in _plugin_checks():
        if check.id in checks:
            raise PermlintError(f"the plug-in {plugin} defines `{check.id}`, and another check has that id")
        checks[check.id] = check
    return checks


def checks_for(project: Project) -> dict[str, Check]:
    """The checks that can find anything in this project."""
    if _plugin_checks():
        return all_checks()
    written = {key for document in project.documents for key in document.value}
    written |= {"hooks" for document in project.documents if document.hook_groups}
    written |= {"mcpServers" for document in project.documents if document.kind == "mcp" or document.servers}
    return builtin_checks(tuple(key for key in FAMILIES_BY_KEY if key in written))


@cache
def _plugin_checks() -> list[tuple[str, Check]]:
    return list(plugin_checks())


def known_check(name: str, checks: Mapping[str, Check]) -> Check:
    if name not in checks:
        near = nearest(name, checks)
        hint = f"did you mean `{near}`?" if near else "`permlint rules` lists them"
        raise PermlintError(f"there is no check `{name}`; {hint}")
    return checks[name]
