"""The context that `explain --in` names."""

import os
from collections.abc import Sequence

from permlint.errors import PermlintError
from permlint.model.context import Context
from permlint.phrases import listed
from permlint.sources.discover import find_targets, load_project
from permlint.sources.document import Document
from permlint.sources.locate import Locator
from permlint.sources.project import Project


def context_named(given: str, background: Sequence[Document]) -> tuple[Project, Context]:
    """`given` is a file, with the line of a run after a colon if it has several."""
    name, _, line = given.rpartition(":")
    name, line = (name, line) if line.isdecimal() and not os.path.exists(given) else (given, "")
    path = os.path.abspath(name)
    targets = find_targets([name]) if not os.path.isdir(name) else []
    projects = [
        load_project(one, background) for one in targets if any(file.path == path for file in one.files)
    ]
    if not projects:
        raise PermlintError(f"{name} is no skill, command or subagent, and does not start Claude Code")
    project = projects[0]
    for file in project.layers:
        file.or_refuse()
    if unexamined := project.document(path).or_refuse().unexamined:
        raise PermlintError(f"cannot examine all of {name}: {unexamined[0].reason}")
    locator = Locator(project)
    own = [
        (str(locator.location(one.place).line), one)
        for one in project.contexts
        if one.place and one.place.file == path
    ]
    chosen = [context for at, context in own if line in ("", at)]
    if own and (not chosen or (len(chosen) > 1 and not line)):
        raise PermlintError(f"name one run of {name}: {listed([f'`{name}:{at}`' for at, _ in own], 'or')}")
    return project, (chosen or project.contexts)[0]
