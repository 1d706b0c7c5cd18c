"""A policy's schema over the settings of each workflow step and `claude` command."""

from collections.abc import Container, Iterator
from typing import Any

from permlint.checks.policy.settings_schema import Shortfall, shortfalls
from permlint.model.place import Place
from permlint.sources.merge import merge
from permlint.sources.project import Project
from permlint.sources.runs.contexts import starts_in


def shortfalls_in_runs(
    schema: Any, project: Project, known: Container[Shortfall]
) -> Iterator[tuple[str, Place, Shortfall]]:
    """Those that a run adds to the `known` ones, each with the run's label and the place at fault."""
    files = [file for file in project.layers if not file.dropped]
    for start in (start for document in project.documents for start in starts_in(document)):
        layers = [layer for layer in start.layers(files) if layer is not start.layer("flags")]
        if layers == files:
            continue
        _, settings = merge(layers, start.layer("settings"))
        for found in shortfalls(schema, settings):
            if found not in known:
                given = (name for name in ("settings", "userSettings") if start.layer(name) in layers)
                at = next((start.place.child(name) for name in given), start.place)
                yield start.context(project.permissions).label, at, found
