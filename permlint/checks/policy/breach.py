"""One way in which a policy does not hold."""

from typing import NamedTuple

from permlint.analysis.search import Unknown
from permlint.checks.api import Fix
from permlint.config.config import Expectation, Policy
from permlint.knowledge.base import Knowledge
from permlint.levels import Level
from permlint.model.call import Witness
from permlint.model.place import Place
from permlint.model.rule import Rule

_VERBS = {"never-allow": "never allows", "must-deny": "denies", "must-allow": "allows"}


class Breach(NamedTuple):
    policy: str  # its id
    demanded: Place  # the expectation, in the config
    cause: Rule | Place | None  # None where nothing that is written is at fault
    message: str
    help: str
    subject: str  # the pattern, operation or setting that is demanded
    witness: Witness | None = None
    reason: str = ""  # why the witness is decided as it is
    fix: Fix | None = None
    level: Level | None = None  # where it differs from the policy's


def blank_breach(knowledge: Knowledge, policy: Policy, wanted: Expectation) -> Breach:
    """With only the demand in its message."""
    subject = f"`{wanted.text}`"
    if wanted.kind == "operation":
        subject = knowledge.operations[wanted.text].get("summary", subject)
    elif wanted.kind == "effect":
        subject = f"the effect {subject}"
    return Breach(
        policy.id, wanted.place, None, f"the policy {_VERBS[wanted.demand]} {subject}", "", wanted.text
    )


def undecided(breach: Breach, answer: Unknown) -> Breach:
    message = f"it is undecided whether this holds: {breach.message}, and {answer.reason}"
    cause = answer.grant if isinstance(answer.grant, Rule) else None
    return breach._replace(
        cause=cause, message=message, help="use fewer wildcards in the rules that overlap it"
    )
