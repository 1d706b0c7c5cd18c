"""Finds and parses the modules of a Python or JavaScript hook."""

import ast
import posixpath
import sys
import warnings
from functools import lru_cache

from permlint.model.hook_input import PROTOCOL
from permlint.sources.hook_code.facts import Unreadable
from permlint.sources.hook_code.values import Constant, Listing
lazy from permlint.sources.hook_code.javascript import translate
lazy from permlint.sources.hook_code.launch import Launcher

_JAVASCRIPT_ENDINGS = ("", ".ts", ".js", ".mjs", ".cjs", "/index.ts", "/index.js")
_PYTHON_FOLDERS = (".", "..", "lib", "../lib", "utils")  # scripts put these on `sys.path`


@lru_cache(maxsize=32)
def tree_of(listing: Listing, is_javascript: bool) -> ast.Module:
    if is_javascript:
        return translate(listing)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(listing.text)
    except SyntaxError, ValueError, MemoryError:
        raise Unreadable("permlint cannot parse it as Python", listing.place) from None


def find_module(launcher: Launcher, importer: Listing, name: str, is_javascript: bool) -> Listing | None:
    """None for one that is not in the project."""
    folder = posixpath.dirname(importer.name) or "."
    if is_javascript:
        if name.removeprefix("node:").partition("/")[0] in PROTOCOL["node_modules"] or name.endswith(".json"):
            return None
        stems = dict.fromkeys((name, name.removesuffix(".js"))) if name.startswith(".") else ()
        paths = [f"{folder}/{stem}{ending}" for stem in stems for ending in _JAVASCRIPT_ENDINGS]
    elif name.partition(".")[0] in sys.stdlib_module_names:
        return None
    else:
        stem, level = name.lstrip(".").replace(".", "/"), len(name) - len(name.lstrip("."))
        starts = [f"{folder}/{one}" for one in (["../" * (level - 1)] if level else _PYTHON_FOLDERS)]
        paths = [f"{start}/{stem}{ending}" for start in (*starts, ".") for ending in (".py", "/__init__.py")]
    found = next(filter(None, (launcher.open(Constant(path)) for path in paths)), None)
    launcher.world.conduct.is_partial |= found is None
    return found
