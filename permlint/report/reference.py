"""A check's documentation, made from the check itself."""

import json

from permlint.checks.api import Check, Example
from permlint.report.result import CheckDoc


def check_doc(check: Check) -> CheckDoc:
    examples = [("Reported", check.bad), ("Fine", check.good)]
    blocks = [f"{title}:\n\n{_files(example)}" for title, example in examples if example]
    return CheckDoc(check.id, check.level, check.summary, "\n\n".join([check.doc, *blocks]), check.security)


def _files(example: Example) -> str:
    lines = []
    for name, content in example.items():
        if name.startswith(".git/") and name != ".git/index":  # only what makes git accept the folder
            continue
        text = content if isinstance(content, str) else _json(content)
        text = "(a binary file)" if "\0" in text else text
        lines += [f"# {name}", text.rstrip("\n").replace("\r", "␍")]
    return "\n".join(["```", *lines, "```"])


def _json(value: object, indent: str = "") -> str:
    """JSON with each value on one line where it fits."""
    flat = json.dumps(value, ensure_ascii=False)
    if len(indent + flat) <= 76 or not isinstance(value, dict | list):
        return flat
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _json(item, inner) for item in value) + f"\n{indent}]"
    members = (f"{inner}{json.dumps(key)}: {_json(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(members) + f"\n{indent}}}"
