"""What the Action prints: annotations, then the full report for people."""

import secrets
from collections.abc import Iterator

from permlint.action.review import Review
from permlint.diff import render as diff
from permlint.diff.change import Comparison
from permlint.report import formats
from permlint.report.github import annotation, finding_annotation
from permlint.report.identity import RepositoryPaths
from permlint.report.wording import failure_text


def annotations(review: Review, fail_on_widening: bool) -> Iterator[str]:
    """GitHub shows only the first ten of each level, so what this change brought goes first."""
    paths = RepositoryPaths()
    yield from (annotation("error", problem, title="permlint") for problem in review.unread)
    yield from (annotation("error", failure_text(each), title="permlint") for each in review.report.failures)
    yield from (annotation("note", remark, title="permlint") for remark in review.remarks)
    yield from (finding_annotation(result, paths) for result in review.new)
    if review.comparison is not None:
        yield from _widenings(review.comparison, "error" if fail_on_widening else "warning", paths)
    yield from (finding_annotation(result, paths) for result in review.old)


def full_report(review: Review) -> str:
    """The runner is told to obey nothing in it, since it quotes the pull request."""
    token = secrets.token_hex(16)
    changes = "" if review.comparison is None else diff.render(review.comparison, "text", True) + "\n"
    return f"::stop-commands::{token}\n{changes}{formats.render(review.report, 'text', True)}::{token}::"


def _widenings(comparison: Comparison, level: str, paths: RepositoryPaths) -> Iterator[str]:
    for title, changes in (("access widened", comparison.widened), ("undecided", comparison.undecided)):
        for change in changes:
            place: dict[str, str | int] = {"file": paths[change.location.path]}
            if change.side == "head":  # what was removed has no line to mark
                place["line"] = change.location.line
            yield annotation(level, change.message, **place, title=f"permlint ({title})")
