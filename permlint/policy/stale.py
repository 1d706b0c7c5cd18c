"""What is settled once every project has been linted: stale suppressions, and the new baseline."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence

from permlint.checks.api import Finding, Level
from permlint.checks.engine import Raised
from permlint.errors import PermlintError
from permlint.policy.baseline import Baseline, Key, save
from permlint.policy.config import Config, Ignore
from permlint.policy.setup import Setup, Setups
from permlint.policy.suppression import Tally
from permlint.report.locate import Locator
from permlint.report.result import Result
from permlint.settings.discover import find_targets
from permlint.settings.document import Document
from permlint.settings.project import Project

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
        unused = [
            entry for entry in config.ignores if entry.place.file == config.path and entry.place not in used
        ]
        if unused and config.folder == os.path.dirname(config.path):
            skipped = _governed(config, setups) - {path for _, tally in pairs for path in tally.examined}
            stale = (entry for entry in unused if not any(_reaches(config, entry, path) for path in skipped))
            yield from _results(
                config, config.files[0], [_ignore_finding(entry) for entry in stale], "warning"
            )


def unused_baseline_entries(runs: Runs) -> Iterator[Result]:
    for baseline, config, counts in _recounted(runs):
        help = "run `permlint --write-baseline` to drop it"
        findings = [
            Finding(baseline.places[key], f"the baseline accepts {_named(key, count)} that is gone", help)
            for key, count in (baseline.counts - counts).items()
        ]
        yield from _results(config, baseline.file, findings, "note")


def write_baselines(runs: Runs) -> list[str]:
    """Returns their paths."""
    recounted = list(_recounted(runs))
    for baseline, _, counts in recounted:
        save(baseline, counts)
    return [baseline.file.path for baseline, _, _ in recounted]


def _recounted(runs: Runs) -> Iterator[tuple[Baseline, Config | None, Counter[Key]]]:
    """Each baseline with what it should hold. Entries for files that were not linted stay as they are."""
    by_baseline: dict[str, list[tuple[Baseline, Config | None, Tally]]] = {}
    for (config, baseline), tally in runs:
        if baseline:
            by_baseline.setdefault(baseline.file.path, []).append((baseline, config, tally))
    for group in by_baseline.values():
        baseline, config, _ = group[0]
        examined = {path for *_, tally in group for path in tally.examined}
        counts: Counter[Key] = Counter()
        for key, count in baseline.counts.items():
            path = baseline.path_of(key)
            if path not in examined and os.path.lexists(path):
                counts[key] = count
        for *_, tally in group:
            for key, count in tally.accepted.items():  # not a sum: projects can share a user's settings
                counts[key] = max(counts[key], count)
        yield baseline, config, counts


def _governed(config: Config, setups: Setups) -> set[str]:
    try:
        targets = find_targets([config.folder])
        own = [
            each for each in targets if (found := setups.config_of(each.root)) and found.path == config.path
        ]
    except PermlintError:  # no settings, or a fault in a project that this run is not about
        return set()
    return {source.path for target in own for source in target.files}


def _reaches(config: Config, entry: Ignore, path: str) -> bool:
    return not entry.file or config.matches(entry.file, path)


def _ignore_finding(entry: Ignore) -> Finding:
    about = f" about `{entry.rule}`" if entry.rule else ""
    message = f"this entry ignores nothing: there is no `{entry.check}` finding{about}"
    return Finding(entry.place.child("check"), message, "remove it, or correct its `rule` or `file`")


def _named(key: Key, count: int) -> str:
    about = f" about `{key.rule}`" if key.rule else ""
    return f"a finding of `{key.check}`{about} in `{key.file}`" + (f" ({count} times)" if count > 1 else "")


def _results(config: Config | None, file: Document, findings: list[Finding], usual: Level) -> list[Result]:
    level = (config.level(CHECK, file.path) if config else None) or usual
    locator = Locator(Project("", [file]))
    return [] if level == "off" else [locator.result(Raised(CHECK, level, finding)) for finding in findings]
