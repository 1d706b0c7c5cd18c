"""Which entries of `ignore` are about a project."""

from permlint.config.config import Config, Ignore
from permlint.lint.jobs import project_name
from permlint.model.language import Glob
lazy from permlint.sources.remote import remote_name


def ignores_for(config: Config, root: str) -> list[Ignore]:
    """Those that have expired are among them."""
    return [entry for entry in config.ignores if not entry.project or _is_called(root, entry.project)]


def _is_called(root: str, pattern: str) -> bool:
    if Glob(pattern.removeprefix("./").removesuffix("/").split("*")).matches(project_name(root)):
        return True
    remote = remote_name(root)
    return remote is not None and Glob(pattern.lower().split("*")).matches(remote.lower())
