"""Whether strangers can start a step of a GitHub workflow, or put their code in its way."""

import re
from collections.abc import Iterator
from typing import Any

from permlint.sources.runs.run import FACTS
from permlint.sources.spans import Node
from permlint.sources.values import at, members

# To shut out one account, such as a bot, lets everyone else in.
_EXCLUSION = r"(?:actor|login)\s*!=|!\s*(?:contains|endsWith|startsWith)\([^()]*\)"


def public_event(workflow: Node, job: Node, step: Node, is_invited: bool = False) -> str | None:
    """An event that anyone can cause. A step that invites everyone expects one of whoever calls it."""
    public = [*FACTS["public_events"], *["workflow_call"] * is_invited]
    for name, filters in _events(workflow).items():
        types = at(filters, ("types",)) or "any"
        kinds = types if isinstance(types, list) else [types]
        if name in public and any(kind not in FACTS["member_types"] for kind in kinds):
            return None if _is_gated(workflow, job, step) else name
    return None


def _events(workflow: Node) -> dict[str, Any]:
    written = workflow.child("on")
    events = written.value() if written else {}
    return (
        events
        if isinstance(events, dict)
        else dict.fromkeys(map(str, events if isinstance(events, list) else [events]))
    )


def _is_gated(workflow: Node, job: Node, step: Node) -> bool:
    conditions = re.sub(_EXCLUSION, "", " ".join(_conditions(workflow, job, step)))
    return bool(job.child("environment") or re.search(FACTS["gates"], conditions))


def foreign_checkout(workflow: Node, job: Node, step: Node) -> Node | None:
    """The input with which an earlier step checks out a stranger's code beside the secrets."""
    if _events(workflow).keys().isdisjoint(("pull_request_target", "workflow_run")) or _is_gated(
        workflow, job, step
    ):
        return None
    steps = job.child("steps")
    for earlier in (steps.children or ()) if steps else ():
        if earlier is step:
            break
        written, inputs = earlier.value(), earlier.child("with")
        if (
            inputs
            and str(at(written, ("uses",))).startswith("actions/checkout@")
            and not inputs.child("path")
        ):
            for value in filter(None, map(inputs.child, ("ref", "repository"))):
                if re.search(FACTS["foreign_checkouts"], str(value.scalar)):
                    return value
    return None


def _conditions(workflow: Node, job: Node, step: Node) -> Iterator[str]:
    """Those of the step, its job and the jobs that it needs. A needed job's name may tell of a check too."""
    jobs = workflow.child("jobs")
    holders, seen = [step, job], {job}
    for holder in holders:
        if condition := holder.child("if"):
            yield str(condition.scalar)
        needs = holder.child("needs")
        for _, name in members([needs.scalar] if needs.children is None else needs.value()) if needs else ():
            if jobs and (needed := jobs.child(str(name))) and needed not in seen:
                seen.add(needed)
                holders.append(needed)
                yield f"needs.{name}"
