"""Rules that fall apart, or run together, where several share one string."""

from collections.abc import Iterator

from permlint.checks.api import Finding, check
from permlint.model.place import Place
from permlint.sources.project import Project

_SKILL = ".claude/skills/ship/SKILL.md"


@check(
    "split-rule",
    "error",
    security=6.0,
    bad={_SKILL: "---\nallowed-tools: |\n  Bash(make test)\n  Bash(make lint)\n---\n"},
    good={_SKILL: "---\nallowed-tools:\n  - Bash(make test)\n  - Bash(make lint)\n---\n"},
)
def split_rule(project: Project) -> Iterator[Finding]:
    """A rule that Claude Code breaks apart, joins to the next or drops.

    In a string of rules, commas and spaces separate, and line breaks do not. The first `)` ends a rule's
    pattern, so what follows an inner pair of parentheses is read as further rules. A lost deny is an error,
    and a lost allow a warning.
    """
    for document in project.documents:
        for message, help, span, kind in document.splits:
            yield Finding(
                Place(document.path, offsets=span), message, help, "warning" if kind == "allow" else None
            )
