"""A lint from end to end: projects in, one report out."""

from __future__ import annotations  # a NamedTuple would otherwise load the lazy imports that it names

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from permlint.checks.api import Check
from permlint.checks.engine import Raised, run_checks
from permlint.checks.registry import ALWAYS, OVERRIDE, all_checks, checks_for, known_check
from permlint.errors import ChangedError, PermlintError, cause_of
from permlint.knowledge.secrets import mask
from permlint.levels import LEVELS
from permlint.lint.jobs import Job, failure_at, jobs_at, loaded
from permlint.lint.parallel import in_parallel
from permlint.lint.setup import Setup, Setups
from permlint.model.place import Scope
from permlint.report.findings import result_of
from permlint.report.result import Failure, Report, Result
from permlint.sources.disk import read_if_present
from permlint.sources.document import Document
from permlint.sources.locate import Locator
from permlint.sources.project import Project
lazy from permlint.checks.policy.caveats import Caveat, caveat_line, caveats_of
lazy from permlint.lint import stale
lazy from permlint.lint.closing import closing_line
lazy from permlint.lint.fixing import held_back, settle
lazy from permlint.lint.overrides import override_results
lazy from permlint.lint.suppression import Tally, sift, suppressed_checks
lazy from permlint.report.patch import unified_diff
lazy from permlint.report.reference import check_doc
lazy from permlint.sources.writer import write_all

_UNUSED = "unused-suppression"


class Options(NamedTuple):
    select: tuple[str, ...] = ()  # empty for all checks
    ignore: tuple[str, ...] = ()
    pedantic: bool = False
    fixes: Literal["safe", "unsafe"] | None = None
    write: bool = False  # save the fixes; else they are only shown as a patch
    config: str | None = None  # in place of the nearest one
    policies: tuple[str, ...] = ()  # files or names, which hold beside each project's config
    baseline: str | None = None
    write_baseline: bool = False
    output: str | None = None  # where the report will go, which must be no input
    closes: bool = False  # if there is just one project, say what runs unasked in it
    keeps_findings: bool = False  # for a caller that goes on to work with the project and the fixes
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
    checks: Mapping[str, Check] = frozendict()  # those of the configs, in the outcome that ends a run
    baselines: Sequence[str] = ()  # likewise: the files that were written
    failures: Sequence[Failure] = ()
    changes: Sequence[tuple[Document, str]] = ()  # the fixed texts, for the main process to write
    caveats: Sequence[Caveat] = ()
    closing: str = ""
    project: Project | None = None  # with `keeps_findings`
    findings: Sequence[Raised] = ()  # likewise: one for each of `results`


def lint_paths(
    paths: Iterable[str], options: Options, background: Sequence[Document] = (), scope: Scope | None = None
) -> list[Outcome]:
    """What cannot be judged is among the `failures`. If that is everything, for one reason, it is raised."""
    setups = _setups(options)
    jobs, failures = jobs_at(paths, setups, scope, background, options.output)
    outcomes = [Outcome([], Counter(), failures=failures), *_lint_all(jobs, options, setups, background)]
    reasons = {failure.reason for outcome in outcomes for failure in outcome.failures}
    if len(reasons) == 1 and not any(outcome.counts.total() for outcome in outcomes):
        raise PermlintError(*reasons)
    return outcomes


def lint_projects(projects: Sequence[Project], options: Options) -> list[Outcome]:
    """A failure is raised."""
    setups = _setups(options)
    outcomes = _lint_all([(project, setups.of(project.root)) for project in projects], options, setups, ())
    for failure in failures_of(outcomes):
        raise PermlintError(failure.reason)
    return outcomes


def failures_of(outcomes: Iterable[Outcome]) -> tuple[Failure, ...]:
    return tuple(sorted({failure for outcome in outcomes for failure in outcome.failures}))


def report_of(outcomes: Sequence[Outcome], documented: bool = False) -> Report:
    """With `documented`, the report describes every check, as SARIF needs."""
    results: list[Result] = []
    counts = Counter(dict.fromkeys(("files", *LEVELS), 0))
    checks: dict[str, Check] = {}
    for outcome in outcomes:
        results += outcome.results
        counts.update(outcome.counts)
        checks.update(outcome.checks)
    results.sort(key=lambda result: (LEVELS.index(result.severity), result.location[:3], result.check))
    described = (checks or all_checks()) if documented else {}
    docs = {name: check_doc(check) for name, check in described.items()}
    caveats = Counter(caveat for outcome in outcomes for caveat in outcome.caveats)
    caveat = mask(caveat_line(caveats)) if caveats else ""
    closing = "".join(outcome.closing for outcome in outcomes)
    return Report(results, dict(counts), docs, failures_of(outcomes), caveat, closing)


def fails(report: Report, fail_on: str) -> bool:
    """Whether anything was not done, or is at or above the threshold, which is a level or `never`."""
    failing = LEVELS[: LEVELS.index(fail_on) + 1] if fail_on in LEVELS else ()
    return bool(report.failures) or any(report.summary[level] for level in failing)


def _setups(options: Options) -> Setups:
    return Setups(options.config, options.baseline, options.read, options.write_baseline, options.policies)


def _lint_all(
    jobs: Sequence[Job], options: Options, setups: Setups, background: Sequence[Document]
) -> list[Outcome]:
    checks: dict[str, Check] = {}
    for setup in {setup.config.path: setup for _, setup in jobs if setup.config}.values():
        checks |= setup.checks()
    for name in (*options.select, *options.ignore) if jobs else ():
        known_check(name, checks or all_checks())
    options = options._replace(closes=options.closes and len(jobs) == 1)
    # The reading is done, and a caller's `read` may not survive the way to another process.
    work = partial(_lint_one, background=background, options=options._replace(read=read_if_present))
    outcomes = in_parallel(work, jobs, "Linting", _unjudged)
    outcomes = [
        _saved(outcome, job, background, options) for job, outcome in zip(jobs, outcomes, strict=True)
    ]
    runs = [(setup, each.tally) for (_, setup), each in zip(jobs, outcomes, strict=True) if each.tally]
    return [*outcomes, _conclude(runs, options, setups)._replace(checks=checks)]


def _conclude(runs: list[tuple[Setup, Tally]], options: Options, setups: Setups) -> Outcome:
    if not runs:
        return Outcome([], Counter())
    failures: list[Failure] = []

    def note(path: str, error: Exception) -> None:
        failures.append(failure_at(path, cause_of(error))._replace(task="written"))

    written = stale.write_baselines(runs, note) if options.write_baseline else []
    results: list[Result] = []
    locked = [
        setup for setup, _ in runs if setup.config and any(one.keepers for one in setup.config.policies)
    ]
    if locked and options.selects(OVERRIDE):
        results += override_results(locked, options.write_baseline)
    if options.selects(_UNUSED):
        results += stale.unused_ignores(runs, setups)
        results += () if options.write_baseline else stale.unused_baseline_entries(runs)
    counts: Counter[str] = Counter(result.severity for result in results)
    if not options.write_baseline and (unbound := stale.unbound_entries(runs)):
        counts["unbound"] = unbound
    return Outcome(results, counts, baselines=written, failures=failures)


def _saved(outcome: Outcome, job: Job, background: Sequence[Document], options: Options) -> Outcome:
    """Write a project's fixes. One process does, so projects that link to one file take turns."""
    if not outcome.changes:
        return outcome
    try:
        try:
            write_all(outcome.changes)
        except ChangedError:
            outcome = _lint_one(job, background, options)
            write_all(outcome.changes)
    except PermlintError as error:
        unfixed = _lint_one(job, background, options._replace(fixes=None))
        failure = failure_at(outcome.changes[0][0].path, cause_of(error))._replace(task="written")
        return unfixed._replace(failures=[*unfixed.failures, failure])
    return outcome


def _unjudged(job: Job, reason: str) -> Outcome:
    return Outcome([], Counter(), failures=[failure_at(job[0].root, reason)])


def _lint_one(job: Job, background: Sequence[Document], options: Options) -> Outcome:
    """Whatever goes wrong costs this project alone."""
    try:
        return _judge(job, background, options)
    except Exception as error:
        return _unjudged(job, cause_of(error.with_traceback(None)))


def _judge(job: Job, background: Sequence[Document], options: Options) -> Outcome:
    setup = job[1]
    project, failures = loaded(job, background)
    original = project
    lint = _Lint(project, setup, options)
    counts = Counter(files=len(project.documents))
    if options.fixes:
        project, counts["fixed"] = settle(project, lint.listed, options.fixes == "unsafe")
    texts = (
        (old, project.document(old.path).text)
        for old in (*original.documents, *original.hook_scripts.values())
        if old.path in project.hook_scripts or old.kind != "hook-script"
    )
    changes = [(old, text) for old, text in texts if text != old.text]
    patch = "" if options.write else "".join(unified_diff(old.path, old.text, text) for old, text in changes)
    locator = setup.locator(project)
    raised, hidden, tally = lint.run(project, locator)
    raised = list(map(held_back, raised)) if options.fixes else raised
    counts.update([*hidden, *(found.level for found in raised)])
    unexamined = {document.path for document in project.documents if document.unexamined}
    counts.update("unknown" for found in raised if found.check == "unknown-command")
    counts.update("unexamined" for _ in unexamined | {place.file for place in project.unread_hook_code})
    results = [result_of(locator, found) for found in raised if lint.lists(found)]
    config = lint.setup.config
    caveats = list(caveats_of(project, config)) if config and lint.judges_policy else []
    outcome = Outcome(results, counts, patch, tally, failures=failures, caveats=caveats)
    if options.closes and not any(file.refusal for file in project.documents):
        outcome = outcome._replace(closing=closing_line(project))
    if options.keeps_findings:
        outcome = outcome._replace(project=project, findings=list(filter(lint.lists, raised)))
    return outcome._replace(changes=changes if options.write else ())


class _Lint:
    """The checks, as one setup and the options shape them."""

    def __init__(self, project: Project, setup: Setup, options: Options) -> None:
        self.setup, self.options = setup, options
        # A fix can add a key, and a suppression can name any check.
        self.checks = checks_for(project) if setup.is_empty and not options.fixes else setup.checks()
        self.selected = [
            name for name in self.checks if name == ALWAYS or options.selects(*setup.names_of(name))
        ]

    @property
    def judges_policy(self) -> bool:
        """Whether a policy that forbids some calls is among the selected checks."""
        policies = self.setup.config.policies if self.setup.config else ()
        demands = (
            wanted.demand for one in policies if one.id in self.selected for wanted in one.expectations
        )
        return any(demand != "must-allow" for demand in demands)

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

    def listed(self, project: Project) -> list[Raised]:
        return list(filter(self.lists, self.run(project, self.setup.locator(project))[0]))
