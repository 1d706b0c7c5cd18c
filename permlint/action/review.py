"""Lints the checkout, and compares it with its base."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from permlint.action.base import find_base
from permlint.action.credentials import authorise, trust_checkout
from permlint.action.effects import effect_lines
from permlint.action.event import Trigger
from permlint.action.inputs import Inputs
from permlint.config.loader import is_file_name
from permlint.diff.change import Comparison
from permlint.diff.compare import compare
from permlint.diff.configs import Configs
from permlint.diff.sides import Side, tree_side
from permlint.diff.trees import Revision, Tree, WorkTree
from permlint.folders import are_nested, is_within, repository_of
from permlint.knowledge.secrets import mask
from permlint.lint.run import Options, Outcome, lint_paths, lint_projects, report_of
from permlint.report.result import Report, Result
from permlint.sources.disk import read_if_present
from permlint.sources.limits import MAX_BASELINE_BYTES
from permlint.sources.locate import shown_path
from permlint.sources.project import Project


class Review(NamedTuple):
    report: Report
    new: list[Result]  # all results, where there is no base
    old: list[Result]
    comparison: Comparison | None
    remarks: list[str]
    unread: Sequence[str] = ()  # each fails the step
    effects: Sequence[str] = ()  # what runs unasked, and what the change adds to that


class BaseFiles:
    """Reads permlint's own files from the base, so that a pull request cannot switch off its check."""

    def __init__(
        self, revision: Tree, read_head: Callable[[str], bytes | None], policies: Sequence[str]
    ) -> None:
        """An imposed policy that the base lacks, such as one from another repository, must still hold."""
        self._revision, self._read_head = revision, read_head
        self._root = repository_of(os.getcwd()) or os.getcwd()
        self._seen: dict[str, bytes | None] = {}
        paths = (os.path.abspath(name) for name in policies if is_file_name(name))
        new = (
            path
            for path in paths
            if is_within(path, self._root) and revision.read(path, MAX_BASELINE_BYTES) is None
        )
        self._new = {path: os.path.dirname(path) for path in new}

    def read(self, path: str) -> bytes | None:
        if not is_within(path, self._root):  # out of the pull request's reach
            return read_if_present(path)
        if path in self._new or any(self._root != top and is_within(path, top) for top in self._new.values()):
            return self._read_head(path)
        self._seen[path] = self._revision.read(path, MAX_BASELINE_BYTES)
        return self._seen[path]

    def named(self, name: str | None) -> str | None:
        """The name of a file, unless the pull request is what adds it."""
        path = name and os.path.abspath(name)
        return None if path and self.read(path) is None and self._read_head(path) is not None else name

    def remarks(self) -> Iterator[str]:
        for path, content in self._seen.items():
            if _lines(content) != _lines(self._read_head(path)):
                state = (
                    "is not in the base" if content is None else "differs from the base, whose version counts"
                )
                yield f"`{shown_path(path)}` {state}: the change takes effect once it is merged"


def review(inputs: Inputs, event: Trigger) -> Review:
    options = Options(
        pedantic=inputs.pedantic or inputs.fail_on == "note",
        config=inputs.config,
        policies=tuple(inputs.policies),
        baseline=inputs.baseline,
    )
    trust_checkout()
    authorise(inputs.token)
    base = find_base(event, inputs.base)
    if base is None and repository_of(os.getcwd()) is None:
        report = report_of(lint_paths(inputs.paths, options), documented=True)
        return Review(report, report.results, [], None, [])
    with WorkTree(online=True) as checkout:
        options = options._replace(read=partial(_read_checked_out, checkout))
        if base is None:
            return _alone(checkout, inputs.paths, options, is_first_commit=event.name == "push")
        with Revision(base.fork_point, online=True) as start, Revision(base.tip, online=True) as tip:
            if not event.is_proposal or inputs.config_from == "head":
                return _against(start, tip, checkout, inputs, options)
            files = BaseFiles(tip, options.read, inputs.policies)
            options = options._replace(
                config=files.named(inputs.config),
                baseline=files.named(inputs.baseline),
                read=files.read,
            )
            return _against(start, tip, checkout, inputs, options)._replace(remarks=list(files.remarks()))


def _read_checked_out(checkout: WorkTree, path: str) -> bytes | None:
    return checkout.read(path, MAX_BASELINE_BYTES) if checkout.is_left_out(path) else read_if_present(path)


def _alone(checkout: WorkTree, paths: list[str], options: Options, is_first_commit: bool) -> Review:
    inside = [path for path in paths if is_within(os.path.abspath(path), checkout.top)]
    after = tree_side(checkout, inside, configs=Configs(options.read, options.config))
    report = report_of(_lint(checkout, Side(), after, paths, options), documented=True)
    changes = compare(Side(), after) if is_first_commit else None
    return Review(
        report, report.results, [], changes, [], _unread(after), list(effect_lines(Side(), after, changes))
    )


def _against(start: Tree, tip: Tree, checkout: WorkTree, inputs: Inputs, options: Options) -> Review:
    before = tree_side(start, inputs.paths, configs=Configs(tip.read, inputs.config))
    after = tree_side(checkout, inputs.paths, configs=Configs(checkout.read, inputs.config))
    report = report_of(_lint(checkout, before, after, inputs.paths, options), documented=True)
    known = Counter(map(_identity, report_of(lint_projects(list(before.projects.values()), options)).results))
    new: list[Result] = []
    old: list[Result] = []
    for result in report.results:
        known[_identity(result)] -= 1
        (new if known[_identity(result)] < 0 else old).append(result)
    changes = compare(before, after)
    return Review(
        report, new, old, changes, [], _unread(before, after), list(effect_lines(before, after, changes))
    )


def _lint(checkout: WorkTree, before: Side, after: Side, paths: list[str], options: Options) -> list[Outcome]:
    """What a sparse checkout leaves out is linted as git has it.

    A path whose last settings the change deletes is no bad input, and a policy still applies there.
    """
    files = (file.path for project in after.projects.values() for file in project.documents)
    is_sparse = any(map(checkout.is_left_out, files))
    on_disk: list[str] = []
    loaded: dict[str, Project] = {}
    for path in paths:
        old, new = (_projects_at(side, path) for side in (before, after))
        if new and is_sparse:
            loaded |= new
        elif old and not new:
            loaded |= {name: Project(project.root, []) for name, project in old.items()}
        else:
            on_disk.append(path)
    outcomes = lint_paths(on_disk, options)
    return outcomes + lint_projects(list(loaded.values()), options) if loaded else outcomes


def _projects_at(side: Side, path: str) -> dict[str, Project]:
    return {
        name: project
        for name, project in side.projects.items()
        if any(are_nested(path, file.path) for file in project.documents)
    }


def _unread(*sides: Side) -> list[str]:
    gaps = {name: gap for side in sides for name, gap in side.gaps.items() if gap.is_error}
    return [mask(f"cannot examine `{name}`: {gap.reason}") for name, gap in sorted(gaps.items())]


def _identity(result: Result) -> tuple[str, ...]:
    return result.check, result.severity, result.location.path, result.subject


def _lines(content: bytes | None) -> list[bytes] | None:
    """A checkout may have other line ends than the commit."""
    return None if content is None else content.splitlines()
