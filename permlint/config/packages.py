"""Policies from installed packages, which name them under the `permlint.policies` entry point."""

import os
from types import ModuleType

from permlint.entry_points import entry_points
from permlint.errors import PermlintError

_GROUP = "permlint.policies"
_USUAL_FILE = "policy.yaml"


def installed_names() -> list[str]:
    return [entry.name for entry in entry_points(_GROUP)]


def installed_policy(name: str) -> str | None:
    """The path of its file. An entry point names a package that holds `policy.yaml`, or a path."""
    entries = [entry for entry in entry_points(_GROUP) if entry.name == name]
    if not entries:
        return None
    if len(entries) > 1:
        values = " and ".join(entry.value for entry in entries)
        raise PermlintError(f"two packages offer the policy `{name}` ({values}); uninstall one")
    try:
        loaded = entries[0].load()
        if isinstance(loaded, ModuleType):
            folders = getattr(loaded, "__path__", None) or [os.path.dirname(loaded.__file__ or "")]
            loaded = os.path.join(next(iter(folders)), _USUAL_FILE)
        path: str = os.path.abspath(loaded)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise PermlintError(f"the policy `{name}` ({entries[0].value}) did not load: {cause}") from None
    if not os.path.isfile(path):
        raise PermlintError(f"the package of the policy `{name}` lacks {path}; include it in the wheel")
    return path
