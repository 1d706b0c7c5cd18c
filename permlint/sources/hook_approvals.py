"""The hooks of a project that approve calls."""

from permlint.model.hook_approval import Approval
from permlint.model.hooks import FACTS, Handler
lazy from permlint.sources.hook_code.replies import Answered
lazy from permlint.sources.project import Project


def can_approve(handler: Handler) -> bool:
    return handler.event in FACTS["deciding_events"] and not handler.is_async


def allows_of(project: Project, handler: Handler) -> list[Answered]:
    conduct = project.conduct(handler) if can_approve(handler) else None
    return [one for one in conduct.replies if one.verdict == "allow"] if conduct else []


def approval_of(project: Project, handler: Handler) -> Approval | None:
    """None unless it approves a call that fits none of its own patterns."""
    tools = frozenset[str]().union(*(one.route.usual for one in allows_of(project, handler)))
    return (
        Approval(handler.place.child("command"), tools, handler.matcher, handler.text("if"))
        if tools
        else None
    )


def is_unsettled(project: Project, handler: Handler) -> bool:
    """Whether a hook may approve calls by a list of its own, or in code that was not read."""
    if not can_approve(handler):
        return False
    conduct = project.conduct(handler)
    if conduct is None or conduct.is_partial:
        return True
    is_wide = approval_of(project, handler) and not handler.text("if")
    return not is_wide and any(one.verdict in ("allow", "unknown") for one in conduct.replies)
