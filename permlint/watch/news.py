"""The findings of one subject, and the line or two that tell of them."""

import os
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from permlint.errors import cause_of
from permlint.knowledge.secrets import mask
from permlint.lint.run import Options, failures_of, lint_paths, report_of
from permlint.phrases import count, shorten
from permlint.report.result import Result
from permlint.report.terminal import printable
from permlint.sources.discover import background_files, find_targets
from permlint.sources.locate import shown_path, unshown_path
from permlint.watch.memory import digest_of
from permlint.watch.subjects import Subject

_LONGEST = 200


class News(NamedTuple):
    name: str  # a digest that survives a move to another line
    is_error: bool
    problem: str
    advice: str
    path: str  # what to lint to see it
    has_fix: bool = False
    is_failure: bool = False


def findings_in(subject: Subject) -> list[News]:
    """The errors and warnings, beside this machine's user and managed settings. A failure is news too."""
    path = subject.path
    if not os.path.lexists(path):
        return []
    try:
        if not any(target.files for target in find_targets([path], None, lambda _: True)):
            return []
        outcomes = lint_paths([path], Options(ignore=("unused-suppression",)), background_files(machine=True))
    except Exception as error:
        return [_failure(path, cause_of(error))]
    results = report_of(outcomes).results
    if os.path.isfile(path):  # the shared settings beside it are not in force
        results = [result for result in results if unshown_path(result.location.path) == path]
    failures = (_failure(path, failure.reason) for failure in failures_of(outcomes))
    return [*failures, *(_of_result(path, result) for result in results)]


def message(news: Sequence[News]) -> str:
    """The worst finding and what to do about it."""
    worst = max(news, key=lambda each: each.is_error)
    listing = _command(*dict.fromkeys(each.path for each in news))
    if len(news) > 1:
        rest = f"For {len(news) - 1:,} more: `{listing}`"
    else:
        rest = "" if worst.has_fix else f"Details: `{listing}`"
    return "\n".join(map(printable, [f"permlint: {worst.problem}", f"{worst.advice} {rest}".strip()]))


def headline(news: Sequence[News]) -> str:
    """For the status line, which holds one short line."""
    paths = dict.fromkeys(each.path for each in news)
    return printable(f"permlint: {count(len(news), 'new finding')}; run `{_command(*paths)}`")


def _of_result(subject: str, result: Result) -> News:
    file, at = unshown_path(result.location.path), result.location
    if result.fix:
        options = ["--fix"] if result.fix["safe"] else ["--fix", "--unsafe-fixes", "--select", result.check]
        advice = f"To {shorten(result.fix['description'], _LONGEST)}: `{_command(subject, options=options)}`."
    else:
        advice = f"To mend it, {shorten(result.help, _LONGEST)}."
    problem = f"{at.path}:{at.line}: {shorten(result.message, _LONGEST)}"
    name = digest_of(file, result.check, result.subject, result.rule or result.message)
    return News(name, result.severity == "error", problem, advice, subject, bool(result.fix))


def _failure(path: str, reason: str) -> News:
    problem = f"{shown_path(path)} was not fully checked: {shorten(mask(reason), _LONGEST)}"
    return News(digest_of(problem), True, problem, "", path, is_failure=True)


def _command(*paths: str, options: Sequence[str] = ()) -> str:
    return " ".join(["permlint", "--machine", *map(shlex.quote, options), *map(_typed, paths)])


def _typed(path: str) -> str:
    """One word for a shell."""
    shown = shown_path(path)
    if shown.startswith("~/"):
        return "~/" + shlex.quote(shown[2:])
    return shlex.quote("./" + shown if shown.startswith("-") else shown)
