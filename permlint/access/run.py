"""An audit from end to end: paths in, what each project can do out."""

from collections.abc import Iterable, Sequence
from functools import partial

from permlint.access.abilities import Question, access_of, answer_to
from permlint.access.audit import Audit, ProjectAccess
from permlint.errors import PermlintError, cause_of
from permlint.knowledge.secrets import mask
from permlint.lint.jobs import Job, failure_at, jobs_at, loaded
from permlint.lint.parallel import in_parallel
from permlint.lint.setup import Setups
from permlint.report.result import Failure
from permlint.sources.document import Document
from permlint.sources.project import Project
lazy from permlint.access.standing import exemptions, policy_results
lazy from permlint.checks.policy.judging import as_seen_by
lazy from permlint.config.config import Config

type _Result = tuple[ProjectAccess | None, list[Failure]]


def audit(
    paths: Iterable[str],
    setups: Setups,
    background: Sequence[Document] = (),
    question: Question | None = None,
    output: str | None = None,
) -> Audit:
    """What cannot be judged is among the failures. If that is everything, for one reason, it is raised."""
    jobs, failures = jobs_at(paths, setups, None, background, output)
    results = in_parallel(
        partial(_audited, background=background, question=question), jobs, "Auditing", _lost
    )
    failures += (failure for _, own in results for failure in own)
    projects = [project for project, _ in results if project]
    if not projects and len(reasons := {failure.reason for failure in failures}) == 1:
        raise PermlintError(*reasons)
    return Audit(projects, sorted(set(failures)), question and mask(question.text))


def _as_audited(project: Project, config: Config) -> Project:
    """Under a locked policy, a project cannot teach its way out of the audit either."""
    locked = next((policy for policy in config.policies if policy.keepers), None)
    return as_seen_by(locked, config, project) if locked else project


def _lost(job: Job, reason: str) -> _Result:
    return None, [failure_at(job[0].root, reason)]


def _audited(job: Job, background: Sequence[Document], question: Question | None) -> _Result:
    """Whatever goes wrong costs this project alone."""
    setup = job[1]
    try:
        project, failures = loaded(job, background)
        for file in project.settings_files:
            file.or_refuse()
        locator = setup.locator(project)
        seen = _as_audited(project, setup.config) if setup.config else project
        if question:
            return answer_to(question, seen, locator), failures
        access = access_of(seen, locator)
        if setup.config:
            access = access._replace(
                policies=list(policy_results(project, setup.config, setup, locator)),
                exceptions=list(exemptions(project, setup.config, locator)),
            )
        return access, failures
    except Exception as error:
        return _lost(job, cause_of(error.with_traceback(None)))
