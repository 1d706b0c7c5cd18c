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
