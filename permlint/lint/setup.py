"""Finds the config and the baseline that govern a project. Where there are none, nothing more is imported."""

from __future__ import annotations  # a NamedTuple would otherwise load the lazy imports that it names

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from permlint.checks.api import Check
from permlint.checks.registry import all_checks
from permlint.errors import PermlintError
from permlint.folders import is_repository, is_within, repository_of
from permlint.sources.disk import read_if_present
from permlint.sources.elsewhere import ScopeOf
from permlint.sources.locate import Locator
from permlint.sources.project import Project
lazy from permlint.checks.policy.validation import load_config
lazy from permlint.config.config import Config, knowledge_of
lazy from permlint.lint.baseline import Baseline
lazy from permlint.lint.policy_checks import checks_under

CONFIG, BASELINE = ".permlint.yaml", ".permlint-baseline.json"
_MISNAMED = ".permlint.yml"


class Setup(NamedTuple):
    config: Config | None = None
    baseline: Baseline | None = None

    @property
    def is_empty(self) -> bool:
        return self.config is None and self.baseline is None

    def checks(self) -> dict[str, Check]:
        if self.config is None:
            return all_checks()
        return checks_under(self.config)

    def names_of(self, check: str) -> tuple[str, ...]:
        return self.config.names_of(check) if self.config else (check,)

    def applied_to(self, project: Project) -> Project:
        """The project, knowing the commands and operations that the config adds."""
        if self.config and self.config.knowledge:
            project.knowledge = knowledge_of(self.config)
        return project

    def locator(self, project: Project) -> Locator:
        """Findings about a policy point into the config too."""
        if self.config is None:
            return Locator(project)
        with_configs = Project(project.root, project.documents, [*project.background, *self.config.files])
        with_configs.hook_scripts = project.hook_scripts
        return Locator(with_configs)


class Setups:
    """The setups of one run. `config` and `baseline` name files that stand in for those that are found."""

    def __init__(
        self,
        config: str | None = None,
        baseline: str | None = None,
        read: Callable[[str], bytes | None] = read_if_present,
        starts_baseline: bool = False,
        policies: Sequence[str] = (),
    ) -> None:
        """With `starts_baseline`, a project that has no baseline gets an empty one.

        Every project is held to `policies`, which are files or names, as if its config extended them.
        """
        self._policies = policies
        self._config, self._baseline = (name and os.path.abspath(name) for name in (config, baseline))
        self._read, self._starts_baseline = read, starts_baseline
        self._above: dict[tuple[str, str], str | None] = {}
        self._contents: dict[str, bytes | None] = {}
        self._configs: dict[str, Config | PermlintError] = {}
        self._baselines: dict[str, Baseline | PermlintError] = {}

    def of(self, root: str) -> Setup:
        return Setup(self.config_of(root), self._baseline_of(root))

    def imposed_on(self, root: str) -> Config | None:
        """The policies alone, which hold even where a project's own config is broken."""
        if not self._policies:
            return None
        config = _once(self._configs, "", lambda: load_config(None, self._content, self._policies))
        return config._replace(folder=repository_of(root) or root)

    def config_of(self, root: str) -> Config | None:
        path = self._config or self._nearest(root, CONFIG)
        if path is None:
            if misnamed := self._nearest(root, _MISNAMED):
                raise PermlintError(f"{misnamed} is not read; rename it to {CONFIG}")
            return self.imposed_on(root)
        config = _once(self._configs, path, lambda: load_config(path, self._content, self._policies))
        if is_within(root, config.folder):
            return config
        return config._replace(
            folder=repository_of(root) or root
        )  # a config from elsewhere has no paths here

    def declared(self, folder: str) -> ScopeOf | None:
        """What `files` says there. A fault in the config is reported with the projects that it governs."""
        try:
            config = self.config_of(folder)
        except PermlintError:
            return None
        return config.scope_of if config and config.settings_files else None

    def expects_settings(self, folder: str) -> bool:
        """Whether a folder is held to a policy, so that having no settings is something to judge."""
        config = self.imposed_on(folder) or self.config_of(folder)
        return bool(config and (config.policies or config.lists))

    @property
    def paths(self) -> list[str]:
        """The configs and baselines that have been read."""
        return [path for path, content in self._contents.items() if content is not None]

    def _baseline_of(self, root: str) -> Baseline | None:
        if self._config:  # an audit: the baseline is the auditor's, and never one that a clone brings
            root = os.getcwd()
        path = self._baseline or self._nearest(root, BASELINE)
        if path is None and self._config:
            path = self._nearest(os.path.dirname(self._config), BASELINE)
        if path is None and self._starts_baseline:
            folder = repository_of(root) or (os.getcwd() if is_within(root, os.getcwd()) else root)
            path = os.path.join(folder, BASELINE)
        return _once(self._baselines, path, lambda: self._load_baseline(path)) if path else None

    def _load_baseline(self, path: str) -> Baseline:
        content = self._content(path)
        if content is None and not self._starts_baseline:
            raise PermlintError(f"there is no baseline {path}; --write-baseline makes one")
        return Baseline(path, content)

    def _nearest(self, folder: str, name: str) -> str | None:
        """The file of this name in a folder or above it, as far as the repository's root."""
        if (folder, name) not in self._above:
            path, parent = os.path.join(folder, name), os.path.dirname(folder)
            if self._content(path) is not None:
                self._above[folder, name] = path
            else:
                is_top = parent == folder or is_repository(folder)
                self._above[folder, name] = None if is_top else self._nearest(parent, name)
        return self._above[folder, name]

    def _content(self, path: str) -> bytes | None:
        if path not in self._contents:
            self._contents[path] = self._read(path)
        return self._contents[path]


def _once[T](known: dict[str, T | PermlintError], path: str, load: Callable[[], T]) -> T:
    """A file that many projects share is loaded once, even if that fails."""
    if path not in known:
        try:
            known[path] = load()
        except PermlintError as error:
            known[path] = error
    if isinstance(loaded := known[path], PermlintError):
        raise loaded.with_traceback(None)
    return loaded
