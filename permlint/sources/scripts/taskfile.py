"""The tasks of a Taskfile, with those that it includes."""

import posixpath
from collections.abc import Mapping
from typing import Any

from permlint import data
from permlint.knowledge.scripts.script import ProjectScript
from permlint.sources import limits
from permlint.sources.scripts.reading import ScriptReading, items, joined, table, texts, yaml_value

_BUILT_IN = {".ROOT_DIR": ".", ".TASKFILE_DIR": ".", ".TASK_EXE": "task"}


def read_taskfile(reading: ScriptReading, path: str) -> dict[str, ProjectScript]:
    found = _tasks(reading, path, _BUILT_IN)
    return {
        name: script._replace(needs=tuple(need.lstrip(":") for need in script.needs))
        for name, script in found.items()
    }


def _tasks(reading: ScriptReading, path: str, outer: Mapping[str, str]) -> dict[str, ProjectScript]:
    """A need that starts with a colon names a task of the outermost file."""
    file = _merged(yaml_value(reading.text(path, limits.MAX_TASKFILE_BYTES) or ""))
    variables = {**outer, **_variables(file)}
    found: dict[str, ProjectScript] = {}
    for namespace, written in _merged(file.get("includes")).items():
        include = {"taskfile": written} if isinstance(written, str) else _merged(written)
        inner = _included(reading, path, include, variables)
        folder = "".join(texts(include.get("dir")))
        for prefix in [""] if include.get("flatten") else [namespace, *texts(include.get("aliases"))]:
            for name, script in inner.items():
                found[reading.spend(_within(prefix, name))] = script._replace(
                    needs=tuple(reading.spend(_within(prefix, need)) for need in script.needs),
                    folder=joined(folder, script.folder),
                )
    for name, written in _merged(file.get("tasks")).items():
        task = _merged(written) or {"cmds": written}
        found[name] = _script(reading, path, task, variables, _probes(file))
        for alias in (*texts(task.get("aliases")), *[""] * (name == "default")):
            found[alias] = ProjectScript(path, needs=(name,))
    return found


def _included(
    reading: ScriptReading, path: str, include: Mapping[str, Any], variables: Mapping[str, str]
) -> dict[str, ProjectScript]:
    name = reading.filled("".join(texts(include.get("taskfile"))), variables.get)
    usual = (f"{name}/{one}" for one in data.load("rules/scripts.yaml")["files"]["task"])
    target = reading.first([*usual, name], posixpath.dirname(path))
    reading.is_partial |= target is None and not include.get("optional")
    return _tasks(reading, target, {**variables, **_variables(include)}) if target else {}


def _within(namespace: str, name: str) -> str:
    return name if name.startswith(":") else ":".join(filter(None, (namespace, name)))


def _script(
    reading: ScriptReading, path: str, task: Mapping[str, Any], outer: Mapping[str, str], probes: list[str]
) -> ProjectScript:
    value_of = {**outer, **_variables(task)}.get
    steps = [*items(task.get("cmds")), *items(task.get("cmd"))]
    steps = [_merged(step).get("defer", step) for step in steps]
    lines = [*probes, *_probes(task), *texts(task.get("status"))]
    lines += texts([_merged(one).get("sh", one) for one in items(task.get("preconditions"))])
    lines += texts([_merged(step).get("cmd", step) for step in steps])
    needs = texts([_merged(one).get("task", one) for one in items(task.get("deps"))])
    needs += texts([_merged(step).get("task") for step in steps])
    return ProjectScript(
        path,
        tuple(reading.filled(line, value_of) for line in lines),
        tuple(reading.filled(need, value_of) for need in needs),
        reading.filled("".join(texts(task.get("dir"))), value_of),
        is_private=task.get("internal") is True,
    )


def _variables(holder: Mapping[str, Any]) -> dict[str, str]:
    written = _merged(holder.get("vars"))
    return {f".{name}": str(value) for name, value in written.items() if isinstance(value, str | int | float)}


def _probes(holder: Mapping[str, Any]) -> list[str]:
    """The commands whose output becomes a variable."""
    values = [*_merged(holder.get("vars")).values(), *_merged(holder.get("env")).values()]
    return texts([table(value).get("sh") for value in values])


def _merged(value: Any) -> dict[str, Any]:
    """A mapping, with what its `<<` key brings in."""
    own = dict(table(value))
    return {key: item for base in items(own.pop("<<", None)) for key, item in _merged(base).items()} | own
