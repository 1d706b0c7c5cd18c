"""The attempts to relax a locked entry. Projects can share a config or a baseline, so these come last."""

from collections import Counter
from collections.abc import Iterable, Iterator

from permlint.checks.engine import Raised
from permlint.checks.policy.overrides import refusal
from permlint.checks.registry import OVERRIDE
from permlint.config.config import Config
from permlint.config.locks import attempts_in
from permlint.lint.baseline import Baseline
from permlint.lint.setup import Setup
from permlint.report.findings import result_of
from permlint.report.result import Result
from permlint.sources.locate import Locator
from permlint.sources.project import Project


def override_results(setups: Iterable[Setup], is_rewriting_baselines: bool) -> list[Result]:
    distinct = {(one.config.path, one.baseline): one.config for one in setups if one.config}
    results: list[Result] = []
    for (_, baseline), config in distinct.items():
        locator = Locator(Project("", config.files))
        results += (
            result_of(locator, Raised(OVERRIDE, "error", refusal(one))) for one in attempts_in(config)
        )
        if baseline and not is_rewriting_baselines:
            results += _in_baseline(config, baseline)
    return list({result.location: result for result in results}.values())


def _in_baseline(config: Config, baseline: Baseline) -> Iterator[Result]:
    locked = set(filter(config.is_locked, baseline.checks))
    help = "run `permlint --write-baseline` to drop it, and ask the policy's owners for an exception"
    for key, location in baseline.locations(Counter(key for key in baseline.counts if key.check in locked)):
        message = f"`{key.check}` is locked, so a baseline cannot accept what breaks it"
        yield Result(OVERRIDE, "error", message, help, location, None, key.check, (), None, None)
