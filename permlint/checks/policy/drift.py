"""`policy-drift`: where the settings and the canonical lists have come apart."""

from collections.abc import Iterator, Sequence

from permlint.analysis.relations import covering
from permlint.checks.api import Finding, Related
from permlint.checks.policy.lists import compare
from permlint.checks.policy.order import misplaced
from permlint.checks.policy.places import is_plugin, without_settings
from permlint.config.config import Config
from permlint.model.permissions import Permissions
from permlint.model.rule import KINDS, Rule
from permlint.phrases import count, some
from permlint.sources.locate import shown_path
from permlint.sources.project import Project


def drift(config: Config, project: Project) -> Iterator[Finding]:
    if is_plugin(project):
        return
    document = project.main_settings
    sync = f"permlint sync {shown_path(config.path)}"
    if document is None or (document.scope == "local" and document.path.endswith(".local.json")):
        message = f"{without_settings(project)}, and the policy lists {count(len(config.lists), 'rule')}"
        target = shown_path(f"{project.root}/.claude/settings.json")
        yield Finding(config.lists[0].place, message, f"run `{sync} {target}`")
        return
    if document not in project.documents or document.fault:
        return
    missing, extras = compare(config.lists, document, project.site)
    present = Permissions(document.rules, project.site)
    command = f"{sync} {shown_path(document.path)}"
    if moved := misplaced(config.lists, document, project.site, document):
        message = f"{_some(moved)} are not in the policy's order, and a `!` rule narrows only those before it"
        yield Finding(moved[0], message, f"run `{command}`")
    for kind in KINDS:
        place = document.place.child("permissions", kind).key
        if absent := [rule for rule in missing if rule.kind == kind and not covering(present, rule, [kind])]:
            message = f"`{kind}` lacks {count(len(absent), 'rule')} of the policy: {_some(absent)}"
            related = (Related(absent[0].place, "the policy lists it here"),)
            # A baseline that accepts today's missing guards must not hide the loss of another.
            subject = "" if kind == "allow" else ", ".join(rule.text for rule in absent)
            yield Finding(place, message, f"run `{command}`", related=related, subject=subject)
        if beyond := [rule for rule in extras if rule.kind == kind]:
            message = f"`{kind}` has {count(len(beyond), 'rule')} that the policy does not: {_some(beyond)}"
            help = f"run `{command}` to keep, remove or adopt each"
            yield Finding(beyond[0], message, help, "note", subject=f"permissions.{kind}")


def _some(rules: Sequence[Rule]) -> str:
    return some([rule.text for rule in rules])
