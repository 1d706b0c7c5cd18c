"""The projects under some paths, each with the config and the baseline that govern it."""

import os
from collections.abc import Iterable, Sequence

from permlint.errors import PermlintError, cause_of
from permlint.knowledge.secrets import mask
from permlint.lint.setup import Setup, Setups
from permlint.model.place import Scope
from permlint.report.result import Failure
from permlint.sources.discover import Target, find_targets, load_project
from permlint.sources.document import Document
from permlint.sources.locate import shown_path
from permlint.sources.project import Project

type Job = tuple[Target | Project, Setup]


def jobs_at(
    paths: Iterable[str],
    setups: Setups,
    scope: Scope | None,
    background: Sequence[Document],
    output: str | None,
) -> tuple[list[Job], list[Failure]]:
    """`output` is where the report will go, which must be none of the inputs."""
    jobs: list[Job] = []
    failures: list[Failure] = []

    def note(path: str, error: Exception) -> None:
        failures.append(failure_at(path, cause_of(error)))

    setups.imposed_on(os.getcwd())  # a fault in it is no project's
    targets = find_targets(paths, scope, setups.expects_settings, note, setups.declared)
    for target in targets:
        try:
            jobs.append((target, setups.of(target.root)))
        except PermlintError as error:
            note(target.root, error)
            if imposed := setups.imposed_on(target.root):
                jobs.append((target, Setup(imposed)))
    if output:
        sources = (source.path for target in targets for source in (*target.files, *target.beside))
        _refuse_output_among([*sources, *setups.paths, *(each.path for each in background)], output)
    return jobs, failures


def loaded(job: Job, background: Sequence[Document]) -> tuple[Project, list[Failure]]:
    """The project as its config has it, and the files of it that could not be read."""
    given, setup = job
    failures: list[Failure] = []
    if isinstance(given, Target):
        given = load_project(
            given, background, lambda path, error: failures.append(failure_at(path, str(error)))
        )
    return setup.applied_to(given), failures


def failure_at(path: str, reason: str) -> Failure:
    return Failure(project_name(path), mask(reason))


def project_name(root: str) -> str:
    """Its path in a report."""
    return "." if root == os.getcwd() else shown_path(root)


def _refuse_output_among(inputs: Iterable[str], output: str) -> None:
    if os.path.isfile(output) and any(
        os.path.exists(path) and os.path.samefile(path, output) for path in inputs
    ):
        raise PermlintError(f"--output would replace {output} with the report; name another file")
