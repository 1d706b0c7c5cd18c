"""Files that may grant access, and that permlint did not understand."""

from collections.abc import Iterator

from permlint.checks.api import Finding, check
from permlint.checks.grants.allows import bash_allows
from permlint.model.place import Place
from permlint.sources.project import Project

_MANIFEST = ".claude-plugin/plugin.json"


@check(
    "not-examined",
    "note",
    bad={_MANIFEST: {"name": "kit", "mcpServers": "./server.mcpb"}},
    good={_MANIFEST: {"name": "kit", "mcpServers": {"kit": {"command": "kit-server"}}}},
)
def not_examined(project: Project) -> Iterator[Finding]:
    """A script, workflow or manifest that may grant access, and that permlint could not understand.

    No other check speaks for that part of the file. The summary counts these files even when notes are
    hidden, and if one changes, `permlint diff` calls the change undecided.
    """
    for place, reason in project.unread_hook_code.items():
        at = Place(place.file) if place.offsets and not place.offsets[0] else place
        yield Finding(at, f"this was not examined: {reason}", "review by eye what the hook does")
    for document in project.documents:
        for reason, span in document.unexamined:
            place = Place(document.path, offsets=span) if span[1] else document.place
            yield Finding(place, f"this was not examined: {reason}", "review by eye what it grants")
    allows = reversed(bash_allows(project))
    refusals = {project.knowledge.refusal(rule.content or ""): rule for rule, _ in allows}
    for refusal, rule in refusals.items():
        if refusal:
            yield Finding(rule.place, f"{refusal}, so its scripts are unknown", "review by eye what they run")
