"""Lints the checkout, and compares it with its base."""

import os
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from permlint.action.base import find_base
from permlint.action.event import Event
from permlint.action.inputs import Inputs
from permlint.diff.change import Comparison
from permlint.diff.compare import compare
from permlint.diff.git import Revision
from permlint.diff.sides import revision_side, work_tree_side
from permlint.folders import is_within, repository_of
from permlint.linter import Options, Outcome, lint_paths, lint_projects, report_of
from permlint.policy.setup import read_if_present
from permlint.report.locate import shown_path
from permlint.report.result import Report, Result
from permlint.settings.project import Project


class Review(NamedTuple):
    report: Report
    new: list[Result]  # all results, where there is no base
    old: list[Result]
    comparison: Comparison | None
    remarks: list[str]


class BaseFiles:
    """Reads permlint's own files from the base, so that a pull request cannot switch off its check."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        self._root = repository_of(os.getcwd()) or os.getcwd()
        self._seen: dict[str, bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        if not is_within(path, self._root):  # out of the pull request's reach
            return read_if_present(path)
        self._seen[path] = self._revision.read(path)
        return self._seen[path]

    def named(self, name: str | None) -> str | None:
        """The name of a file, unless the pull request is what adds it."""
        path = name and os.path.abspath(name)
        return None if path and self.read(path) is None and os.path.lexists(path) else name

    def remarks(self) -> Iterator[str]:
        for path, content in self._seen.items():
            if _lines(content) != _lines(read_if_present(path)):
                state = (
                    "is not in the base" if content is None else "differs from the base, whose version counts"
                )
                yield f"`{shown_path(path)}` {state}: the change takes effect once it is merged"


def review(inputs: Inputs, event: Event) -> Review:
    options = Options(
        pedantic=inputs.pedantic or inputs.fail_on == "note", config=inputs.config, baseline=inputs.baseline
    )
    base = find_base(event, inputs.base, inputs.token)
    if base is None:
        report = report_of(lint_paths(inputs.paths, options), documented=True)
        is_first_commit = event.name == "push"
        changes = compare({}, work_tree_side(inputs.paths)) if is_first_commit else None
        return Review(report, report.results, [], changes, [])
    with Revision(base.fork_point) as start, Revision(base.tip) as tip:
        if not event.is_proposal or inputs.config_from == "head":
            return _against(start, inputs.paths, options)
        files = BaseFiles(tip)
        options = options._replace(
            config=files.named(inputs.config), baseline=files.named(inputs.baseline), read=files.read
        )
        return _against(start, inputs.paths, options)._replace(remarks=list(files.remarks()))


def _against(start: Revision, paths: list[str], options: Options) -> Review:
    before = revision_side(start, paths)
    report = report_of(_lint(start, paths, options), documented=True)
    known = Counter(map(_identity, report_of(lint_projects(list(before.values()), options)).results))
    new: list[Result] = []
    old: list[Result] = []
    for result in report.results:
        known[_identity(result)] -= 1
        (new if known[_identity(result)] < 0 else old).append(result)
    return Review(report, new, old, compare(before, work_tree_side(paths)), [])


def _lint(start: Revision, paths: list[str], options: Options) -> list[Outcome]:
    """A path whose last settings the change deletes is no bad input, and a policy still applies there."""
    emptied = {path: revision_side(start, [path]) for path in paths if not work_tree_side([path])}
    bare = [Project(project.root, []) for side in emptied.values() for project in side.values()]
    outcomes = lint_paths([path for path in paths if not emptied.get(path)], options)
    return outcomes + lint_projects(bare, options) if bare else outcomes


def _identity(result: Result) -> tuple[str, ...]:
    return result.check, result.severity, result.location.path, result.subject


def _lines(content: bytes | None) -> list[bytes] | None:
    """A checkout may have other line ends than the commit."""
    return None if content is None else content.splitlines()
