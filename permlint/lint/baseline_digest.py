"""The digest that binds a baseline's entry to the value that its finding is about."""

import json
from typing import Any
lazy import hashlib

from permlint.checks.api import Finding
from permlint.knowledge import secrets
from permlint.model.rule import KINDS, Rule
from permlint.sources.document import Document

# A finding that points here is about what is missing, which another rule does not change.
_RULE_HOLDERS = ((), ("permissions",), *(("permissions", kind) for kind in KINDS))
_DIGEST_BYTES = 8


def digest(finding: Finding, document: Document | None) -> str:
    """`document` holds the finding's place; None if that is in the config."""
    text = json.dumps(_value(finding, document), sort_keys=True)
    if secrets.find(text):  # slow, so that a password is costly to guess from it
        return hashlib.scrypt(text.encode(), salt=b"permlint", n=2048, r=8, p=1, dklen=_DIGEST_BYTES).hex()
    return hashlib.sha256(text.encode()).digest()[:_DIGEST_BYTES].hex()


def _value(finding: Finding, document: Document | None) -> Any:
    if isinstance(finding.at, Rule):
        return None if finding.subject else {finding.at.kind: finding.at.text}
    keys = finding.place.keys
    if document is None or keys in _RULE_HOLDERS:
        return None
    if keys[-1] == "command":  # a hook runs its arguments too
        return {key: document.get(*keys[:-1], key) for key in ("command", "args")}
    return {keys[-1] if isinstance(keys[-1], str) else "": document.get(*keys)}
