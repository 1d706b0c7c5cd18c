"""Checks from installed packages, which name them under the `permlint.checks` entry point."""

from collections.abc import Iterable, Iterator
from types import ModuleType

from permlint.checks.api import Check, Finding
from permlint.entry_points import entry_points
from permlint.errors import PermlintError
from permlint.levels import LEVELS
from permlint.sources.project import Project

GROUP = "permlint.checks"


def checks_in(module: ModuleType) -> list[Check]:
    return [value for value in vars(module).values() if isinstance(value, Check)]


def plugin_checks() -> Iterator[tuple[str, Check]]:
    """Each check with the name of its plug-in."""
    for entry in entry_points(GROUP):
        name = f"`{entry.name}` ({entry.value})"
        try:
            checks = _as_checks(entry.load())
        except (Exception, SystemExit) as error:
            raise PermlintError(f"the plug-in {name} did not load: {_cause(error)}") from None
        yield from ((name, _guarded(name, check)) for check in checks)


def _as_checks(loaded: object) -> list[Check]:
    checks = checks_in(loaded) if isinstance(loaded, ModuleType) else [loaded]
    if not checks or not all(isinstance(check, Check) and check.level in LEVELS for check in checks):
        raise TypeError("it must name a check, or a module of checks, each with a valid level")
    return [check for check in checks if isinstance(check, Check)]


def _guarded(plugin: str, check: Check) -> Check:
    def run(project: Project) -> Iterable[Finding]:
        try:
            return [_sound(finding, project) for finding in check.run(project)]
        except (Exception, SystemExit) as error:
            failed = f"the check `{check.id}` of the plug-in {plugin} failed on {project.root}"
            raise PermlintError(f"{failed}: {_cause(error)}") from None

    return check._replace(run=run)


def _sound(finding: Finding, project: Project) -> Finding:
    """Whatever would break a report later must fail here, where the plug-in can be named."""
    if not (
        isinstance(finding, Finding) and isinstance(finding.message, str) and isinstance(finding.help, str)
    ):
        raise TypeError("a check must yield Findings, each with a message and a help")
    if finding.level not in (None, *LEVELS):
        raise ValueError(f"there is no level {finding.level!r}")
    files = {document.path for document in (*project.documents, *project.background)}
    for part in (finding, *finding.related, *(finding.fix.edits if finding.fix else ())):
        if part.place.file not in files:
            raise ValueError(f"{part.place.file} is not a file of the project")
    return finding


def _cause(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
