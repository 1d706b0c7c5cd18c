"""Imports point one way."""

import re

from support import REPOSITORY

# From the bottom up. The names in one layer do not import each other.
LAYERS = [
    "errors folders phrases",
    "git workers",
    "data parallel",
    "model",
    "knowledge",
    "settings",
    "checks",
    "api report",
    "policy",
    "linter",
    "diff explain prompts",
    "cli",
    "commands action __main__",
]
HEIGHTS = {name: height for height, layer in enumerate(LAYERS) for name in layer.split()}


def test_a_package_imports_only_from_those_below_it():
    upward = set()
    for file in REPOSITORY.glob("permlint/**/*.py"):
        own = file.relative_to(REPOSITORY).parts[1].removesuffix(".py")
        for other in re.findall(r"from permlint\.(\w+)", file.read_text(encoding="utf-8")):
            if other != own and HEIGHTS[other] >= HEIGHTS[own]:
                upward.add(f"{file.relative_to(REPOSITORY)} imports {other}")
    assert not upward
