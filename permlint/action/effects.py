"""What runs unasked after a change, and which of those effects the change adds."""

from collections.abc import Iterator

from permlint.access.abilities import access_of
from permlint.access.audit import ProjectAccess
from permlint.access.wording import grant_text
from permlint.diff.change import Comparison
from permlint.diff.pair import Pair
from permlint.diff.project_scripts import with_scripts_of
from permlint.diff.sides import Side
from permlint.sources.locate import Locator
from permlint.sources.project import Project


def effect_lines(base: Side, head: Side, comparison: Comparison | None) -> Iterator[str]:
    """Of many projects, only those that gain an effect are named."""
    is_alone, may_gain = len(head.projects) == 1, comparison is not None and comparison.fails
    for name, project in head.projects.items() if is_alone or may_gain else ():
        old = base.projects.get(name) or Project(project.root, [], project.background)
        if any(file.refusal for file in (*old.documents, *project.documents)):
            continue
        pair = Pair(old, project, {"base": base.files, "head": head.files})
        knowledge = (base if base.configs else head).knowledge(name)  # so a change cannot teach its way out
        after = _access(project.with_knowledge(with_scripts_of(pair, "head", knowledge)))
        before = _access(old.with_knowledge(with_scripts_of(pair, "base", knowledge))) if may_gain else after
        added = [effect for effect in after.can if effect not in before.can]
        if is_alone or added:
            where = "" if is_alone else f" in `{after.path}`"
            undecided = f"; undecided: {', '.join(after.undecided)}" * bool(after.undecided)
            effects = ", ".join(after.can) or "no command that is known to be risky"
            yield f"Runs unasked{where}: {effects}{undecided}"
        for effect in added:
            first = after.can[effect][0]
            yield f"This change adds {effect}: `{first.call}` runs through {grant_text(first)}"


def _access(project: Project) -> ProjectAccess:
    return access_of(project, Locator(project))
