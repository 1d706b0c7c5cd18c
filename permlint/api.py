"""All that a plug-in needs. These are the names that the built-in checks use; see docs/plugins.md."""

from permlint.analysis.relations import covering, covers, overlaps
from permlint.analysis.verdicts import find_witness as find
from permlint.checks.api import Check, Finding, Fix, Related, check, rules, settings
from permlint.errors import Undecided
from permlint.levels import Level
from permlint.model.call import Call, Decision, Witness, bash
from permlint.model.decide import decide, witness
from permlint.model.permissions import Permissions
from permlint.model.place import Place
from permlint.model.rule import Rule, parse_rule
from permlint.sources.document import Document
from permlint.sources.edit import Append, Put, Remove, Rename
from permlint.sources.project import Project

__all__ = [
    "Append", "Call", "Check", "Decision", "Document", "Finding", "Fix", "Level", "Permissions", "Place",
    "Project", "Put", "Related", "Remove", "Rename", "Rule", "Undecided", "Witness", "bash", "check",
    "covering", "covers", "decide", "find", "overlaps", "parse_rule", "rules", "settings", "witness",
]  # fmt: skip
