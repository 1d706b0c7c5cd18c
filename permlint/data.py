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


def compiled(name: str, suffix: str, translate: Callable[[str], str]) -> str:
    """The path of the quick-loading form of a data file, which `translate` makes from its text."""
    source, target = os.path.join(ROOT, name), os.path.join(COMPILED, name + suffix)
    if not _IN_WHEEL and not (os.path.exists(target) and os.path.getmtime(target) > os.path.getmtime(source)):
        os.makedirs(os.path.dirname(target), exist_ok=True)
        draft = f"{target}.{os.getpid()}"
        with open(source, encoding="utf-8") as original, open(draft, "w", encoding="utf-8") as copy:
            copy.write(translate(original.read()))
        os.replace(draft, target)
    return target


def _yaml_to_json(text: str) -> str:
    return json.dumps(YAML(typ="safe").load(text), separators=(",", ":"))
