"""The built-in checks."""

from functools import cache

from permlint.checks.api import Check
from permlint.checks.inert import nearest
from permlint.errors import PermlintError

# Modules of this package. Every check that one defines is picked up.
FAMILIES = (
    "file_syntax",
    "file_values",
    "file_keys",
    "file_scopes",
    "rule_syntax",
    "rule_patterns",
    "rule_tools",
    "rule_commands",
    "shadowing",
    "redundancy",
    "exposure",
    "sensitive",
    "risky_settings",
    "sandbox",
    "hook_matchers",
    "hook_fields",
    "hook_scripts",
    "hook_commands",
    "hook_dangers",
)


@cache
def builtin_checks() -> dict[str, Check]:
    modules = [__import__(f"permlint.checks.{name}", fromlist=["*"]) for name in FAMILIES]
    return {
        value.id: value for module in modules for value in vars(module).values() if isinstance(value, Check)
    }


def known_check(name: str) -> Check:
    checks = builtin_checks()
    if name not in checks:
        near = nearest(name, checks)
        hint = f"did you mean `{near}`?" if near else "`permlint rules` lists them"
        raise PermlintError(f"there is no check `{name}`; {hint}")
    return checks[name]
