"""The checks that need a config or a baseline. They are described here, and run by `permlint.policy`."""

from permlint.checks.api import check, rules
from permlint.settings.project import Project

_POLICY = {".permlint.yaml": 'policy:\n  - never-allow: ["Bash(helm uninstall *)"]\n'}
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
    good={**_POLICY, **rules(allow=["Bash(helm:*)"], ask=["Bash(helm un*)"])},
)
def policy_violation(project: Project) -> tuple[()]:
    """The settings break an entry under `policy` in the config.

    The finding shows a call that breaks the entry, and points at the rule or setting that is responsible. An
    entry with an `id` is reported under that id; `policy-violation` stands for all of them in `--select`,
    `--ignore`, `checks` and `ignore`. What cannot be decided is reported too, and never passes.
    """
    return ()


@check(
    "policy-drift",
    "warning",
    bad={**_LISTS, **rules(deny=["Read(.env)"])},
    good={**_LISTS, **rules(deny=["Bash(terraform destroy:*)"])},
)
def policy_drift(project: Project) -> tuple[()]:
    """The settings lack rules that the config lists under `permissions`.

    `permlint sync` adds them. A rule is not missing if the same list has it in another spelling, or has a
    wider one. Rules that the settings have beyond the config's are a note.
    """
    return ()


@check(
    "unused-suppression",
    "warning",
    bad={**_IGNORE, **rules(allow=["Bash(ls *)"])},
    good={**_IGNORE, **rules(allow=["Bash(ls*)"])},
)
def unused_suppression(project: Project) -> tuple[()]:
    """An entry under `ignore`, or in the baseline, whose finding is gone.

    Left in place, it would hide that finding if it came back. An entry is judged only when every file that it
    could apply to was linted. One in the baseline is a note that is always listed, so that repairing an old
    finding fails no build.
    """
    return ()
