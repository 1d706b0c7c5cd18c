"""Takes ignored and baselined findings out of a project's, and notes which entries did so."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from permlint.checks.api import Related
from permlint.checks.engine import Raised
from permlint.checks.registry import ALWAYS, OVERRIDE
from permlint.config.config import Config, Ignore
from permlint.folders import repository_of
from permlint.lint.baseline import Baseline, Key
from permlint.lint.baseline_digest import digest
from permlint.lint.exceptions import ignores_for
from permlint.lint.setup import BASELINE, Setup
from permlint.model.place import Place
from permlint.model.rule import Rule
from permlint.report.findings import subject_of
from permlint.sources.locate import Locator
from permlint.sources.project import Project
from permlint.sources.tracked import is_tracked


class Tally(NamedTuple):
    """What one project did with the entries. Whether one is stale is known only after all projects."""

    examined: set[str]  # the files that were linted, and the project's folder
    meant: set[Place]  # entries of `ignore` that are about this project
    used: set[Place]  # those of them that name a finding
    spent: Counter[Key]  # entries of the baseline, as it has them
    accepted: Counter[Key]  # findings that the baseline has or is to have, as it would be written now


class Sifted(NamedTuple):
    kept: list[Raised]
    suppressed: list[Raised]
    baselined: list[Raised]
    tally: Tally


def sift(
    raised: Iterable[Raised],
    project: Project,
    setup: Setup,
    locator: Locator,
    admits: Callable[[Raised], bool],
) -> Sifted:
    """`admits` says which findings join the baseline now."""
    config, baseline = setup
    own = {document.path: document for document in (*project.documents, *project.background)}
    examined = {project.root, *(document.path for document in project.documents)}
    ignores = ignores_for(config, project.root) if config else []
    tally = Tally(examined, {entry.place for entry in ignores}, set(), Counter(), Counter())
    sifted = Sifted([], [], [], tally)
    for found in raised:
        if found.check == OVERRIDE:
            sifted.kept.append(found)
            continue
        # A finding about absent settings points at the config, which many projects may share.
        path = found.finding.place.file if found.finding.place.file in own else project.root
        level = config.level(found.check, path) if config else None
        if level == "off":
            continue
        found = found._replace(level=level or found.level)
        subject = locator.mask(subject_of(found.finding))
        if config and (entries := _ignoring(config, ignores, found, path, subject)):
            sifted.tally.used.update(entry.place for entry in entries)
            if not all(entry.has_expired for entry in entries):
                sifted.suppressed.append(found)
                continue
            found = _with_expiry(found, entries[-1])
        may_wait = found.check != ALWAYS and not (config and config.is_locked(found.check))
        if baseline and may_wait and (found.check in baseline.checks or admits(found)):
            key = Key(baseline.name_of(path), found.check, subject, digest(found.finding, own.get(path)))
            if _spend(baseline, key, subject_of(found.finding), sifted.tally.spent) or (
                admits(found) and not _is_personal(project, path, baseline)
            ):
                sifted.tally.accepted[key] += 1
                sifted.baselined.append(found)
                continue
        sifted.kept.append(found)
    return sifted


def _with_expiry(found: Raised, entry: Ignore) -> Raised:
    whose = f", which {entry.owner} owns," if entry.owner else ""
    remark = Related(entry.place.child("expires"), f"the exception{whose} expired on {entry.expires}")
    return found._replace(finding=found.finding._replace(related=(*found.finding.related, remark)))


def _spend(baseline: Baseline, key: Key, unmasked: str, spent: Counter[Key]) -> bool:
    """Use up an entry that accepts a finding, if one is left."""
    for entry in baseline.entries_for(key, unmasked):
        if spent[entry] < baseline.counts[entry]:
            spent[entry] += 1
            return True
    return False


def _is_personal(project: Project, path: str, baseline: Baseline) -> bool:
    """What stays on one machine must not reach the others through the repository's baseline."""
    return os.path.basename(baseline.file.path) == BASELINE and is_uncommitted_local(project, path)


def is_uncommitted_local(project: Project, path: str) -> bool:
    """Whether a file is the local settings of a repository, which others do not have."""
    is_local = any(file.path == path and file.scope == "local" for file in project.documents)
    return is_local and bool(repository_of(project.root)) and not is_tracked(path)


def suppressed_checks(setup: Setup) -> set[str]:
    config, baseline = setup
    ignored = {entry.check for entry in config.ignores} if config else set()
    return ignored | baseline.checks if baseline else ignored


def _ignoring(config: Config, ignores: list[Ignore], found: Raised, path: str, subject: str) -> list[Ignore]:
    """A rule that holds a secret is named as the report shows it, masked."""
    at, names = found.finding.at, config.names_of(found.check)
    spellings = (None, subject, at.text if isinstance(at, Rule) else subject)
    return [
        entry
        for entry in ignores
        if entry.check in names
        and config.may_relax(entry.place, found.check)
        and entry.rule in spellings
        and (not entry.file or config.matches(entry.file, path))
    ]
