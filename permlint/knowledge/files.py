"""Files that hold secrets, known by their names."""

import re
from functools import cache

from permlint import data


@cache
def sensitive_in_home() -> list[tuple[str, str]]:
    """What each file holds, and its path from the home folder."""
    listed = data.load("rules/risks.yaml")["sensitive_files"]
    return [(what, name) for what, names in listed.items() for name in names]


def secrets_in_home() -> list[str]:
    """The paths of keys and stored logins, from the home folder."""
    return [name for what, name in sensitive_in_home() if what != "shell profiles"]


def is_named_as_secret(name: str) -> bool:
    risks = data.load("rules/risks.yaml")
    return bool(re.fullmatch(risks["secret_file"], name.lower())) and not is_named_as_harmless(name)


def is_named_as_harmless(name: str) -> bool:
    """Of a file or a folder, such as `.env.example` or `fixtures`."""
    return bool(re.search(data.load("rules/risks.yaml")["harmless_file"], name.lower()))


def holds_secrets(path: str) -> bool:
    """Whether a path, as it is typed, is that of a key, a stored login or a project's secrets."""
    stored = tuple(f"/{name}" for name in secrets_in_home())
    return is_named_as_secret(path.rpartition("/")[2]) or path.endswith(stored)
