"""The tasks of mise: those in its config files, and the files in its task folders."""

import posixpath
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from permlint import data
from permlint.knowledge.scripts.script import ProjectScript
from permlint.sources.scripts.reading import (
    ScriptReading,
    is_for_shell,
    is_shell,
    items,
    joined,
    table,
    texts,
)

_HEADER = re.compile(r"(?m)^(?:#|//) ?(?:MISE|\[MISE\]|mise) ((?:depends|depends_post|alias|dir) ?=.*+)$")


def read_mise(reading: ScriptReading, _: str) -> dict[str, ProjectScript]:
    facts = data.load("rules/scripts.yaml")["files"]["mise"]
    paths = [joined(reading.folder, name) for name in reversed(facts) if name.endswith(".toml")]
    configs = {path: tomllib.loads(text) for path in paths if (text := reading.text(path))}
    variables = {"config_root": "."}
    folders = [name for name in facts if not name.endswith(".toml")]
    for config in configs.values():
        for kind in ("vars", "env"):
            variables |= {f"{kind}.{key}": str(value) for key, value in table(config.get(kind)).items()}
        folders = texts(table(config.get("task_config")).get("includes")) or folders
    tasks = [task for folder in folders for task in _included(reading, joined(reading.folder, folder), "")]
    tasks += [
        (name, path, task) for path in configs for name, task in table(configs[path].get("tasks")).items()
    ]
    found: dict[str, ProjectScript] = {}
    for name, path, written in tasks:
        task = written if isinstance(written, dict) else {"run": written}
        found[name] = _script(reading, path, task, variables)
        for alias in (*texts(task.get("alias")), *[""] * (name == "default")):
            found[alias] = ProjectScript(path, needs=(name,), takes_arguments=True)
    return found


def _included(reading: ScriptReading, path: str, name: str) -> Iterator[tuple[str, str, Any]]:
    """The tasks in a file or below a folder: the name, the file and what it says."""
    reading.is_partial |= re.search(r"::|\{\{", path) is not None  # a remote one, or a template
    if children := reading.files.names(path):
        reading.text(path, 0)  # a folder counts toward the limit too, for a link may lead back to it
        for child in (child for child in children if child[0] != "."):
            yield from _included(reading, f"{path}/{child}", f"{name}:{child}".lstrip(":"))
    elif (text := reading.text(path)) is None:
        return
    elif path.endswith(".toml"):
        yield from ((own, path, task) for own, task in tomllib.loads(text).items())
    else:
        task = {key: value for line in _HEADER.findall(text) for key, value in tomllib.loads(line).items()}
        own = posixpath.splitext(name)[0].removesuffix(":_default")
        yield own, path, {**task, "run": text}


def _script(
    reading: ScriptReading, path: str, task: Mapping[str, Any], variables: Mapping[str, str]
) -> ProjectScript:
    steps = items(task.get("run"))
    for name in texts(task.get("file")):
        steps = [*steps, reading.text(joined(reading.folder, name)) or "#!unread"]
    lines = [step.strip() for step in texts(steps)]
    is_read = all(map(is_for_shell, lines)) and all(map(is_shell, texts(task.get("shell"))))
    others = [*items(task.get("depends")), *items(task.get("depends_post"))]
    others += (step for step in steps if isinstance(step, dict))
    named = [name for other in others for name in _named(other)]
    return ProjectScript(
        path,
        tuple(reading.filled(line, variables.get) for line in lines if is_read),
        tuple(next((word for word in name.split() if "=" not in word), name) for name in named),
        reading.filled("".join(texts(task.get("dir"))), variables.get),
        is_opaque=not is_read or "extends" in task,
        takes_arguments=True,
    )


def _named(other: Any) -> list[str]:
    """The tasks that a dependency or a step names, with their arguments."""
    if isinstance(other, dict):
        return texts(other.get("task")) + texts(other.get("tasks"))
    return texts(other)[:1]
