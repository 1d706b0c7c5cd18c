"""Turns a finding into a result: located, and with every text masked."""

from permlint.checks.api import Finding
from permlint.checks.engine import Raised
from permlint.model.call import Witness
from permlint.model.rule import Rule
from permlint.report.result import Result
from permlint.sources.locate import Locator


def subject_of(finding: Finding) -> str:
    """What a finding is about, whatever its line: the rule text, else the key path. It is not masked."""
    names = (key for key in finding.place.keys if isinstance(key, str))
    return finding.subject or (finding.at.text if isinstance(finding.at, Rule) else "") or ".".join(names)


def result_of(locator: Locator, raised: Raised) -> Result:
    finding, mask = raised.finding, locator.mask
    rule = mask(finding.at.text) if isinstance(finding.at, Rule) else None
    return Result(
        check=raised.check,
        severity=raised.level,
        message=mask(finding.message),
        help=mask(finding.help),
        location=locator.location(finding.place, finding.label),
        rule=rule,
        subject=mask(subject_of(finding)),
        related=tuple(locator.location(*related) for related in finding.related),
        witness=finding.witness and masked_witness(locator, finding.witness),
        fix=finding.fix and {"safe": finding.fix.safe, "description": mask(finding.fix.description)},
    )


def masked_witness(locator: Locator, witness: Witness) -> dict[str, object]:
    tool, given = witness.call
    masked = {key: locator.mask(value) if isinstance(value, str) else value for key, value in given.items()}
    return {"tool_name": locator.mask(tool), "tool_input": masked, "decision": witness.verdict}
