"""The checks that need a config. `permlint.lint` hands it to them; without one they find nothing."""

from collections.abc import Iterable, Iterator

from permlint.checks.api import Finding, check, rules
from permlint.sources.project import Project
lazy from permlint.checks.policy.drift import drift
lazy from permlint.checks.policy.judging import as_seen_by, violations
lazy from permlint.checks.policy.overrides import explained_away
lazy from permlint.config.config import Config, Ignore

_POLICY = {".permlint.yaml": 'policy:\n  - never-allow: ["Bash(helm uninstall *)"]\n'}
_LOCKED = {
    "org.yaml": 'policy:\n  - {id: releases, locked: true, never-allow: ["Bash(helm uninstall *)"]}\n',
    **rules(allow=["Bash(npm test)"]),
}
_LISTS = {".permlint.yaml": 'permissions:\n  deny: ["Bash(terraform destroy *)"]\n'}
_IGNORE = {
    ".permlint.yaml": """ignore:
  - check: missing-word-boundary
    rule: "Bash(ls*)"
    reason: lsof is fine too
"""
}


@check(
    "policy-violation",
    "error",
    security=8.0,
    bad={**_POLICY, **rules(allow=["Bash(helm:*)"])},
    good={**_POLICY, **rules(allow=["Bash(helm:*)"], ask=["Bash(helm *un*)", "Bash(helm *del*)"])},
)
def policy_violation(project: Project, config: Config | None = None, name: str = "") -> Iterator[Finding]:
    """The settings break an entry under `policy` in the config.

    The finding shows a call that breaks the entry, and points at the rule or setting that is responsible. An
    entry with an `id` is reported under that id; `policy-violation` stands for all of them in `--select`,
    `--ignore`, `checks` and `ignore`. What cannot be decided is reported too, and never passes.
    """
    for policy in config.policies if config else ():
        if config and policy.id == name:
            yield from violations(policy, as_seen_by(policy, config, project))


@check(
    "policy-override",
    "error",
    security=7.0,
    bad={**_LOCKED, ".permlint.yaml": "extends: [org.yaml]\nchecks: {releases: off}\n"},
    good={**_LOCKED, ".permlint.yaml": "extends: [org.yaml]\n"},
)
def policy_override(project: Project, config: Config | None = None) -> Iterator[Finding]:
    """A config or a baseline tries to relax a policy entry that is `locked`.

    The attempt has no effect, and this finding cannot be turned off. Only the file that locks an entry can
    lower it, grant an exception to it, or teach the commands that it is judged by.
    """
    if config:
        yield from explained_away(config, project)


@check(
    "policy-drift",
    "warning",
    bad={**_LISTS, **rules(deny=["Read(.env)"])},
    good={**_LISTS, **rules(deny=["Bash(terraform destroy:*)"])},
)
def policy_drift(project: Project, config: Config | None = None) -> Iterator[Finding]:
    """The settings lack rules that the config lists under `permissions`.

    `permlint sync` adds them. A rule is not missing if the same list has it in another spelling, or has a
    wider one. Rules that the settings have beyond the config's are a note.
    """
    if config and config.lists:
        yield from drift(config, project)


@check(
    "unused-suppression",
    "warning",
    bad={**_IGNORE, **rules(allow=["Bash(ls *)"])},
    good={**_IGNORE, **rules(allow=["Bash(ls*)"])},
)
def unused_suppression(project: Project, unused: Iterable[Ignore] = ()) -> Iterator[Finding]:
    """An entry under `ignore`, or in the baseline, whose finding is gone.

    Left in place, it would hide that finding if it came back. An entry is judged only when every file that it
    could apply to was linted. One in the baseline is a note that is always listed, so that repairing an old
    finding fails no build.
    """
    for entry in unused:
        about = f" about `{entry.rule}`" if entry.rule else ""
        message = f"this entry ignores nothing: there is no `{entry.check}` finding{about}"
        yield Finding(entry.place.child("check"), message, "remove it, or correct its `rule` or `file`")
