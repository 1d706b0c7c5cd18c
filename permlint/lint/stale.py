"""What is settled once every project has been linted: stale suppressions, and the new baseline."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Literal

from permlint.checks.engine import Raised
from permlint.checks.policy.checks import unused_suppression
from permlint.config.config import Config, Ignore
from permlint.config.locks import refused_ignores
from permlint.errors import PermlintError
from permlint.knowledge.secrets import mask
from permlint.levels import Level
from permlint.lint.baseline import Baseline, Key
from permlint.lint.setup import Setup, Setups
from permlint.lint.suppression import Tally
from permlint.report.findings import result_of
from permlint.report.result import Result
from permlint.sources.discover import OnError, find_targets
from permlint.sources.document import Document
from permlint.sources.locate import Locator
from permlint.sources.project import Project

CHECK = "unused-suppression"
Runs = Sequence[tuple[Setup, Tally]]


def unused_ignores(runs: Runs, setups: Setups) -> Iterator[Result]:
    """Entries of an extended file are left alone: other repositories may need them."""
    by_config: dict[str, list[tuple[Config, Tally]]] = {}
    for (config, _), tally in runs:
        if config:
            by_config.setdefault(config.path, []).append((config, tally))
    for pairs in by_config.values():
        config = pairs[0][0]
        used = {place for _, tally in pairs for place in tally.used}
        idle = {place for _, tally in pairs for place in tally.meant if place.file == config.path} - used
        idle -= refused_ignores(config)
        unused = [entry for entry in config.ignores if entry.place in idle]
        if unused and config.folder == os.path.dirname(config.path):
            skipped = _governed(config, setups) - {path for _, tally in pairs for path in tally.examined}
            stale = (entry for entry in unused if not any(_reaches(config, entry, path) for path in skipped))
            own = next(file for file in config.files if file.path == config.path)
            if (level := _level(config, own, "warning")) != "off":
                locator = Locator(Project("", [own]))
                findings = unused_suppression.run(Project("", []), stale)
                yield from (result_of(locator, Raised(CHECK, level, finding)) for finding in findings)


def unused_baseline_entries(runs: Runs) -> Iterator[Result]:
    help = "run `permlint --write-baseline` to drop it"
    for baseline, config, tallies in _by_baseline(runs):
        if (level := _level(config, baseline.file, "note")) == "off":
            continue
        gone = baseline.counts - _recounted(baseline, tallies, [tally.spent for tally in tallies])
        for key, location in baseline.locations(gone):
            if config and config.is_locked(key.check):
                continue
            message = mask(f"the baseline accepts {_named(key, gone[key])} that is gone or changed")
            yield Result(CHECK, level, message, help, location, None, "findings", (), None, None)


def write_baselines(runs: Runs, on_error: OnError) -> list[str]:
    """Returns their paths."""
    written = []
    for baseline, _, tallies in _by_baseline(runs):
        try:
            baseline.save(_recounted(baseline, tallies, [tally.accepted for tally in tallies]))
            written.append(baseline.file.path)
        except PermlintError as error:
            on_error(baseline.file.path, error)
    return written


def unbound_entries(runs: Runs) -> int:
    return sum(baseline.unbound for baseline, _, _ in _by_baseline(runs))


def _by_baseline(runs: Runs) -> Iterable[tuple[Baseline, Config | None, list[Tally]]]:
    groups: dict[str, tuple[Baseline, Config | None, list[Tally]]] = {}
    for (config, baseline), tally in runs:
        if baseline:
            groups.setdefault(baseline.file.path, (baseline, config, []))[2].append(tally)
    return groups.values()


def _recounted(baseline: Baseline, tallies: list[Tally], found: list[Counter[Key]]) -> Counter[Key]:
    """What a baseline should hold. Entries for files that were not linted stay as they are."""
    examined = {baseline.name_of(path) for tally in tallies for path in tally.examined}
    counts: Counter[Key] = Counter()
    for key, count in baseline.counts.items():
        if key.file not in examined and not _is_gone(baseline.path_of(key)):
            counts[key] = count
    for own in found:
        for key, count in own.items():  # not a sum: projects can share a user's settings
            counts[key] = max(counts[key], count)
    return counts


def _is_gone(path: str) -> bool:
    """A file in a folder that cannot be entered may well be there."""
    try:
        os.lstat(path)
    except (OSError, ValueError) as error:
        return not isinstance(error, PermissionError)
    return False


def _governed(config: Config, setups: Setups) -> set[str]:
    """The files that a config applies to, and the folders that could hide more of them."""
    paths: set[str] = set()
    for target in find_targets(
        [config.folder], None, lambda _: True, lambda path, _: paths.add(path), setups.declared
    ):
        with suppress(PermlintError):  # a bad config of its own
            if (found := setups.config_of(target.root)) and found.path == config.path:
                paths.update(source.path for source in target.files)
    return paths


def _reaches(config: Config, entry: Ignore, path: str) -> bool:
    return not entry.file or os.path.isdir(path) or config.matches(entry.file, path)


def _named(key: Key, count: int) -> str:
    about = f" about `{key.rule}`" if key.rule else ""
    return f"a finding of `{key.check}`{about} in `{key.file}`" + (f" ({count} times)" if count > 1 else "")


def _level(config: Config | None, file: Document, usual: Level) -> Level | Literal["off"]:
    return (config.level(CHECK, file.path) if config else None) or usual
