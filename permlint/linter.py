"""A lint from end to end: projects in, one report out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from permlint.checks.api import LEVELS, Fix
from permlint.checks.engine import Raised, run_checks
from permlint.checks.registry import builtin_checks
from permlint.parallel import in_parallel
from permlint.report.locate import Locator
from permlint.report.result import Report, Result
from permlint.settings.discover import Target, load_project
from permlint.settings.document import Document
from permlint.settings.project import Project


class Options(NamedTuple):
    select: tuple[str, ...] = ()  # empty for all checks
    ignore: tuple[str, ...] = ()
    pedantic: bool = False
    fixes: Literal["safe", "unsafe"] | None = None
    write: bool = False  # save the fixes; else they are only shown as a patch


class Outcome(NamedTuple):
    results: list[Result]
    counts: Counter[str]
    patch: str = ""


def lint_targets(targets: Sequence[Target], context: Sequence[Document], options: Options) -> list[Outcome]:
    return in_parallel(partial(_lint_target, context=context, options=options), targets, "Linting")


def lint_project(project: Project, options: Options) -> Outcome:
    counts, patch = Counter(files=len(project.documents)), ""
    if options.fixes:
        project, counts["fixed"], patch = _fix(project, options)
    raised = _run(project, options)
    counts.update(found.level for found in raised)
    locator = Locator(project)
    return Outcome([locator.result(found) for found in raised if _is_listed(found, options)], counts, patch)


def report_of(outcomes: Iterable[Outcome]) -> Report:
    results: list[Result] = []
    counts = Counter(dict.fromkeys(("files", *LEVELS), 0))
    for outcome in outcomes:
        results += outcome.results
        counts.update(outcome.counts)
    results.sort(key=lambda result: (LEVELS.index(result.severity), result.location[:3], result.check))
    return Report(results, dict(counts), {})


def fails(report: Report, fail_on: str) -> bool:
    """Whether anything is at or above the threshold, which is a level or `never`."""
    return fail_on in LEVELS and any(report.summary[level] for level in LEVELS[: LEVELS.index(fail_on) + 1])


def _lint_target(target: Target, context: Sequence[Document], options: Options) -> Outcome:
    return lint_project(load_project(target, context), options)


def _run(project: Project, options: Options) -> list[Raised]:
    checks = builtin_checks()
    return run_checks(
        project, checks, [name for name in options.select or checks if name not in options.ignore]
    )


def _is_listed(found: Raised, options: Options) -> bool:
    return found.level != "note" or options.pedantic or found.check in options.select


def _fix(project: Project, options: Options) -> tuple[Project, int, str]:
    from permlint.checks.fixing import settle
    from permlint.report.patch import unified_diff
    from permlint.settings.writer import write

    def fixes_for(current: Project) -> Iterator[Fix]:
        editable = {
            document.path for document in current.documents if not (document.fault or document.refusal)
        }
        for found in _run(current, options):
            fix = found.finding.fix
            is_wanted = fix and _is_listed(found, options) and (fix.safe or options.fixes == "unsafe")
            if fix and is_wanted and all(edit.place.file in editable for edit in fix.edits):
                yield fix

    fixed, count = settle(project, fixes_for)
    patch = ""
    for document in project.documents:
        text = fixed.document(document.path).text
        if text != document.text and options.write:
            write(document, text)
        elif text != document.text:
            patch += unified_diff(document.path, document.text, text)
    return fixed, count, patch
