"""The data in `rules/` and `schemas/`.

Parsing YAML takes longer than a whole lint, so each file is read through a JSON copy. A wheel ships
the copies; a checkout remakes one whenever its source is newer.
"""

import json
import os
from collections.abc import Callable
from functools import cache
from typing import Any

lazy from ruamel.yaml import YAML

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
_IN_WHEEL = os.path.isdir(os.path.join(_PACKAGE, "rules"))
ROOT = _PACKAGE if _IN_WHEEL else os.path.dirname(_PACKAGE)
COMPILED = os.path.join(ROOT, ".compiled")


@cache
def load(name: str) -> Any:
    """The content of a data file such as `rules/tools.yaml`. It is shared: do not change it."""
    path = compiled(name, ".json", _yaml_to_json) if name.endswith(".yaml") else os.path.join(ROOT, name)
    with open(path, "rb") as file:
        return json.load(file)


@cache
def index(folder: str, summarise: Callable[[list[str]], Any]) -> Any:
    """What `summarise` makes of a folder of data files, given their names without `.yaml`."""
    source, target = os.path.join(ROOT, folder), os.path.join(COMPILED, folder + ".json")
    if not _IN_WHEEL:
        files = sorted(name for name in os.listdir(source) if name.endswith(".yaml"))
        if _is_stale(target, source, *(os.path.join(source, name) for name in files)):
            _write(target, json.dumps(summarise([name.removesuffix(".yaml") for name in files])))
    with open(target, "rb") as file:
        return json.load(file)


def compiled(name: str, suffix: str, translate: Callable[[str], str]) -> str:
    """The path of the quick-loading form of a data file, which `translate` makes from its text."""
    source, target = os.path.join(ROOT, name), os.path.join(COMPILED, name + suffix)
    if not _IN_WHEEL and _is_stale(target, source):
        with open(source, encoding="utf-8") as original:
            _write(target, translate(original.read()))
    return target


def _is_stale(target: str, *sources: str) -> bool:
    return not os.path.exists(target) or os.path.getmtime(target) <= max(map(os.path.getmtime, sources))


def _write(target: str, text: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    draft = f"{target}.{os.getpid()}"
    with open(draft, "w", encoding="utf-8") as copy:
        copy.write(text)
    os.replace(draft, target)


def _yaml_to_json(text: str) -> str:
    return json.dumps(YAML(typ="safe").load(text), separators=(",", ":"))
