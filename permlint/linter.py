"""A lint from end to end: projects in, one report out."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from permlint.checks.api import LEVELS, Check
from permlint.checks.engine import Raised, run_checks
from permlint.checks.registry import ALWAYS, all_checks, checks_for, known_check
from permlint.model.place import Scope
from permlint.parallel import in_parallel
from permlint.policy.setup import Setup, Setups, read_if_present
from permlint.report.locate import Locator
from permlint.report.result import Report, Result
from permlint.settings.discover import Target, find_targets, load_project
from permlint.settings.document import Document
from permlint.settings.project import Project
lazy from permlint.checks.fixing import held_back, settle
lazy from permlint.policy import stale
lazy from permlint.policy.suppression import Tally, sift, suppressed_checks
lazy from permlint.report.patch import unified_diff
lazy from permlint.report.reference import check_doc
lazy from permlint.settings.writer import write

_UNUSED = "unused-suppression"


class Options(NamedTuple):
    select: tuple[str, ...] = ()  # empty for all checks
    ignore: tuple[str, ...] = ()
    pedantic: bool = False
    fixes: Literal["safe", "unsafe"] | None = None
    write: bool = False  # save the fixes; else they are only shown as a patch
    config: str | None = None  # in place of the nearest one
    baseline: str | None = None
    write_baseline: bool = False
    read: Callable[[str], bytes | None] = read_if_present  # for configs and baselines; None if absent

    def selects(self, *names: str) -> bool:
        """Whether a check that answers to these names is asked for."""
        return (not self.select or not set(names).isdisjoint(self.select)) and set(names).isdisjoint(
            self.ignore
        )


class Outcome(NamedTuple):
    results: list[Result]
    counts: Counter[str]
    patch: str = ""
    tally: Tally | None = None
    checks: Mapping[str, Check] = {}  # those of the configs, in the outcome that ends a run
    baselines: Sequence[str] = ()  # likewise: the files that were written


def lint_paths(
    paths: Iterable[str], options: Options, context: Sequence[Document] = (), scope: Scope | None = None
) -> list[Outcome]:
    setups = _setups(options)
    return _lint_all(find_targets(paths, scope, setups.expects_settings), options, setups, context)


def lint_projects(projects: Sequence[Project], options: Options) -> list[Outcome]:
    return _lint_all(projects, options, _setups(options), ())


def report_of(outcomes: Iterable[Outcome], documented: bool = False) -> Report:
    """With `documented`, the report describes every check, as SARIF needs."""
    results: list[Result] = []
    counts = Counter(dict.fromkeys(("files", *LEVELS), 0))
    checks: dict[str, Check] = {}
    for outcome in outcomes:
        results += outcome.results
        counts.update(outcome.counts)
        checks.update(outcome.checks)
    results.sort(key=lambda result: (LEVELS.index(result.severity), result.location[:3], result.check))
    if not documented:
        return Report(results, dict(counts), {})
    return Report(
        results, dict(counts), {name: check_doc(check) for name, check in (checks or all_checks()).items()}
    )


def fails(report: Report, fail_on: str) -> bool:
    """Whether anything is at or above the threshold, which is a level or `never`."""
    return fail_on in LEVELS and any(report.summary[level] for level in LEVELS[: LEVELS.index(fail_on) + 1])


def _setups(options: Options) -> Setups:
    return Setups(options.config, options.baseline, options.read, options.write_baseline)


def _lint_all(
    projects: Sequence[Target | Project], options: Options, setups: Setups, context: Sequence[Document]
) -> list[Outcome]:
    jobs = [(project, setups.of(project.root)) for project in projects]
    checks: dict[str, Check] = {}
    for setup in {setup.config.path: setup for _, setup in jobs if setup.config}.values():
        checks |= setup.checks()
    for name in (*options.select, *options.ignore):
        known_check(name, checks or all_checks())
    # The reading is done, and a caller's `read` may not survive the way to another process.
    work = partial(_lint_one, context=context, options=options._replace(read=read_if_present))
    outcomes = in_parallel(work, jobs, "Linting")
    runs = [(setup, each.tally) for (_, setup), each in zip(jobs, outcomes, strict=True) if each.tally]
    return [*outcomes, _conclude(runs, options, setups)._replace(checks=checks)]


def _conclude(runs: list[tuple[Setup, Tally]], options: Options, setups: Setups) -> Outcome:
    if not runs:
        return Outcome([], Counter())
    written = stale.write_baselines(runs) if options.write_baseline else []
    results: list[Result] = []
    if options.selects(_UNUSED):
        results += stale.unused_ignores(runs, setups)
        results += () if options.write_baseline else stale.unused_baseline_entries(runs)
    return Outcome(results, Counter(result.severity for result in results), baselines=written)


def _lint_one(job: tuple[Target | Project, Setup], context: Sequence[Document], options: Options) -> Outcome:
    given, setup = job
    project = setup.applied_to(given if isinstance(given, Project) else load_project(given, context))
    lint = _Lint(project, setup, options)
    counts, patch = Counter(files=len(project.documents)), ""
    if options.fixes:
        project, counts["fixed"], patch = lint.fix(project)
    locator = setup.locator(project)
    raised, hidden, tally = lint.run(project, locator)
    raised = list(map(held_back, raised)) if options.fixes else raised
    counts.update([*hidden, *(found.level for found in raised)])
    return Outcome([locator.result(found) for found in raised if lint.lists(found)], counts, patch, tally)


class _Lint:
    """The checks, as one setup and the options shape them."""

    def __init__(self, project: Project, setup: Setup, options: Options) -> None:
        self.setup, self.options = setup, options
        # A fix can add a key, and a suppression can name any check.
        self.checks = checks_for(project) if setup.is_empty and not options.fixes else setup.checks()
        self.selected = [
            name for name in self.checks if name == ALWAYS or options.selects(*setup.names_of(name))
        ]

    def run(self, project: Project, locator: Locator) -> tuple[list[Raised], list[str], Tally | None]:
        """The findings that stand, why each of the others does not, and which suppressions were used."""
        if self.setup.is_empty:
            return run_checks(project, self.checks, self.selected), [], None
        # Whatever is selected, an entry is stale only if its check has run and found nothing.
        needed, selected = suppressed_checks(self.setup), set(self.selected)
        names = [name for name in self.checks if name in selected or needed & {*self.setup.names_of(name)}]

        def admits(found: Raised) -> bool:
            return self.options.write_baseline and found.check in selected and self.lists(found)

        sifted = sift(run_checks(project, self.checks, names), project, self.setup, locator, admits)
        kept, suppressed, baselined = (
            [each for each in part if each.check in selected] for part in sifted[:3]
        )
        return kept, ["suppressed"] * len(suppressed) + ["baselined"] * len(baselined), sifted.tally

    def lists(self, found: Raised) -> bool:
        return found.level != "note" or self.options.pedantic or found.check in self.options.select

    def fix(self, project: Project) -> tuple[Project, int, str]:
        fixed, count = settle(project, self.listed, self.options.fixes == "unsafe")
        patch = ""
        for document in project.documents:
            text = fixed.document(document.path).text
            if text != document.text and self.options.write:
                write(document, text)
            elif text != document.text:
                patch += unified_diff(document.path, document.text, text)
        return fixed, count, patch

    def listed(self, project: Project) -> list[Raised]:
        return list(filter(self.lists, self.run(project, self.setup.locator(project))[0]))
