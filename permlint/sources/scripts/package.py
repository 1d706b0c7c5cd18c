"""The scripts of a package.json, and the packages of its workspace."""

import json
from collections.abc import Iterator
from typing import Any

from permlint.knowledge.scripts.script import ProjectScript, ScriptSet
from permlint.model.language import has_pieces
from permlint.sources import limits
from permlint.sources.scripts.reading import ScriptReading, exists, joined, table, texts, yaml_value

_ANY_DEPTH = ("*", "*/*", "*/*/*")


def read_package(reading: ScriptReading, path: str) -> ScriptSet:
    package = table(json.loads(reading.text(path) or "{}"))
    written = {name: text for name, text in table(package.get("scripts")).items() if isinstance(text, str)}
    scripts = {
        name: ProjectScript(
            path, (text,), tuple(hook for hook in (f"pre{name}", f"post{name}") if hook in written)
        )
        for name, text in written.items()
        if name
    }
    members = tuple(dict.fromkeys(_members(reading, package.get("workspaces"))))
    return ScriptSet(scripts, name="".join(texts(package.get("name"))), members=members)


def _members(reading: ScriptReading, workspaces: Any) -> Iterator[str]:
    if text := reading.text(joined(reading.folder, "pnpm-workspace.yaml"), limits.MAX_TASKFILE_BYTES):
        workspaces = table(yaml_value(text))
    for pattern in texts(workspaces.get("packages") if isinstance(workspaces, dict) else workspaces):
        for glob in {pattern.replace("**", depth): None for depth in _ANY_DEPTH}:
            found = _folders(reading, glob.split("/"))
            yield from (folder for folder in found if exists(reading.files, f"{folder}/package.json"))


def _folders(reading: ScriptReading, steps: list[str]) -> list[str]:
    folders = [reading.folder]
    for step in steps:
        folders = [
            reading.spend(joined(folder, name))
            for folder in folders
            for name in (reading.files.names(folder) if "*" in step else [step])
            if name != "node_modules" and has_pieces(name, step.split("*"))
        ]
    return folders
