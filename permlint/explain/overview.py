"""The policy in force: every rule, where it comes from, and whether it does anything."""

from permlint.checks.engine import run_checks
from permlint.checks.registry import builtin_checks
from permlint.checks.rules.inert import INERT
from permlint.explain.answer import Answer, Explainer
from permlint.model.place import Place
from permlint.model.rule import KINDS
from permlint.sources.locate import shown_path
from permlint.sources.project import Project

_STATES = {
    "redundant-rule": "redundant",
    **dict.fromkeys(("dead-allow", "dead-ask"), "dead"),
    **dict.fromkeys(("malformed-rule", *INERT), "inert"),
}

_Standing = tuple[str, str | None, str | None]  # state, check, reason


def overview(explainer: Explainer) -> Answer:
    permissions = explainer.permissions
    flawed = _flawed(Project(explainer.project.root, [file for file in explainer.files if not file.dropped]))
    in_force = set(permissions.rules)
    rules = []
    for file in explainer.files:
        for rule in file.rules:
            standing: _Standing = flawed.get(rule.place, ("live", None, None))
            if file.dropped:
                standing = ("dropped", None, None)
            elif rule not in in_force and not rule.fault:
                if explainer.context:  # it belongs to another run, or to a file that this one does not load
                    continue
                standing = ("ignored", None, "only the rules in managed settings count here")
            state, check, reason = standing
            live = state in ("live", "redundant")
            about = {
                "live": live,
                "state": state,
                "check": check,
                "reason": reason and explainer.mask(reason),
            }
            rules.append(explainer.rule(rule) | about)
    return {
        "files": [shown_path(file.path) for file in explainer.files],
        "mode": permissions.mode,
        "sandbox": permissions.setting("sandbox", "enabled") is True,
        "directories": list(map(explainer.mask, permissions.directories)),
        "dropped": [explainer.dropped(file, []) for file in explainer.files if file.dropped],
        "rules": sorted(rules, key=lambda rule: KINDS.index(rule["kind"])),
    }


def _flawed(project: Project) -> dict[Place, _Standing]:
    """What the checks say of the rules. A suppression hides a finding, but revives no rule."""
    found: dict[Place, _Standing] = {}
    for check, level, finding in run_checks(project, builtin_checks(), _STATES):
        state, places = _STATES[check], [finding.place]
        if state == "redundant":  # one finding stands for a group, and names the covering rule first
            places += [related.place for related in finding.related[1:]]
        elif level == "note":
            state = "live"  # it matches something, if less than it seems to
        found |= dict.fromkeys(places, (state, check, finding.message))
    return found
