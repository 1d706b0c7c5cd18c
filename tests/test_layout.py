"""Imports point one way."""

import ast
from graphlib import TopologicalSorter

from support import REPOSITORY

# From the bottom up. The names in one layer do not import each other.
LAYERS = [
    "errors folders levels phrases",
    "git data entry_points",
    "model",
    "knowledge",
    "analysis",
    "sources",
    "config",
    "checks",
    "api report",
    "lint",
    "diff explain access tidy init sync suggest watch server",
    "cli",
    "commands action __main__",
]
HEIGHTS = {name: height for height, layer in enumerate(LAYERS) for name in layer.split()}
MODULES = {
    ".".join(file.relative_to(REPOSITORY).with_suffix("").parts): ast.parse(file.read_text(encoding="utf-8"))
    for file in REPOSITORY.glob("permlint/**/*.py")
    if file.stem != "__init__"
}


def imports(tree):
    """Each module of permlint that is imported, and whether lazily."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            names = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
            yield from ((name, node.is_lazy) for name in names if name in MODULES)


def test_a_package_imports_only_from_those_below_it():
    pairs = {
        (own.split(".")[1], other.split(".")[1]) for own in MODULES for other, _ in imports(MODULES[own])
    }
    assert not {(own, other) for own, other in pairs if own != other and HEIGHTS[other] >= HEIGHTS[own]}


def test_no_imports_go_in_a_circle():
    """A lazy import may point back, to name a type."""
    graph = {own: {other for other, is_lazy in imports(tree) if not is_lazy} for own, tree in MODULES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_no_two_classes_share_a_name():
    classes = [node for tree in MODULES.values() for node in tree.body if isinstance(node, ast.ClassDef)]
    names = [node.name for node in classes if not node.name.startswith("_")]
    assert {name for name in names if names.count(name) > 1} == set()
