"""A remedy as a finding shows it: a help line, and a fix."""

from permlint.analysis.remedy import Remedy
from permlint.checks.api import Fix
from permlint.model.place import Place
from permlint.model.rule import GUARDS
from permlint.phrases import quoted, some
from permlint.sources.edit import Append, Edit, Put, Remove
from permlint.sources.project import Project

_MOST_SHOWN = 8


def help_for(remedy: Remedy) -> str:
    steps = []
    if remedy.narrowed:
        rule, text = remedy.narrowed
        steps.append(
            f"write `{text}` in place of `{rule.text}`"
            if text
            else f"remove `{rule.text}`, and allow only the commands that you need"
        )
    for kind in GUARDS:
        if texts := [rule.text for rule in remedy.guards if rule.kind == kind]:
            steps.append(f"add {some(texts, _MOST_SHOWN)} to `{kind}`")
    if remedy.setting:
        keys, value = remedy.setting
        steps.append(f"set `{'.'.join(keys)}` to {quoted([str(value).lower()])}")
    cost = f"; that also stops {some(remedy.stops, 2)}" if remedy.stops else ""
    return ", and ".join(steps) + cost


def fix_for(project: Project, remedy: Remedy, setting: Place | None = None) -> Fix | None:
    """Guards go into the shared settings. `setting` is where the remedy's setting is written."""
    edits: list[Edit] = []
    if remedy.narrowed:
        rule, text = remedy.narrowed
        edits.append(Put(rule.place, text) if text else Remove(rule.place))
    if remedy.guards and (file := project.main_settings):
        edits += (Append(file.place.child("permissions", rule.kind), rule.text) for rule in remedy.guards)
    if remedy.setting and setting:
        edits.append(Put(setting, remedy.setting[1]))
    return Fix(help_for(remedy), False, tuple(edits)) if edits else None
