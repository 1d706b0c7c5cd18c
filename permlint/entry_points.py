"""What installed packages offer to permlint."""

import os
import sys
from collections.abc import Iterator
lazy from importlib.metadata import Distribution, EntryPoint


def entry_points(group: str) -> list[EntryPoint]:
    found = (one for folder in _declaring(group) for one in Distribution.at(folder).entry_points)
    # A package can be on the path twice.
    return list(dict.fromkeys(one for one in found if one.group == group))


def _declaring(group: str) -> Iterator[str]:
    """The metadata folders that mention the group. Asking importlib.metadata would take 30 ms."""
    for folder in sys.path:
        # `python -m permlint` puts the working directory on the path, and that is the untrusted repository.
        if os.path.abspath(folder) == os.getcwd() or not os.path.isdir(folder):
            continue
        for name in sorted(name for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info"))):
            try:
                with open(os.path.join(folder, name, "entry_points.txt"), "rb") as file:
                    declares = f"[{group}]".encode() in file.read()
            except OSError:
                continue
            if declares:
                yield os.path.join(folder, name)
