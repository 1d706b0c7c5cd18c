"""`decide` against what the real Claude Code answered. `tools/observe.py` records these files."""

import base64
import json
from pathlib import Path

import pytest

from permlint.model.call import Call, bash
from permlint.model.decide import decide
from permlint.model.permissions import Permissions
from permlint.model.place import Site
from permlint.sources.document import Document
from permlint.sources.merge import merge

SITE = Site("/home/alice/project", "/home/alice")
RECORDINGS = sorted(Path(__file__).parent.glob("*.jsonl"))
# These depend on which skills and agents are installed, which the model does not read (docs/matching.md).
KNOWN_MISSES = {"tools": [(1, "Agent"), (6, "Skill"), (7, "Skill"), (8, "Skill")]}


def saved(content):
    if isinstance(content, dict) and "$base64" in content:
        return base64.b64decode(content["$base64"])
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def permissions_of(case):
    files = [Document(f"/{scope}.json", saved(content), scope) for scope, content in case["settings"].items()]
    rules, settings = merge([file for file in files if not file.dropped])
    return Permissions(rules, SITE, settings, case.get("mode", "default"))


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: path.stem)
def test_the_model_answers_as_claude_code_did(recording):
    misses = []
    for number, case in enumerate(map(json.loads, recording.read_bytes().splitlines()), start=1):
        permissions = permissions_of(case)
        for observed, *call in case["calls"]:
            verdict = decide(permissions, Call(*call) if len(call) == 2 else bash(*call)).verdict
            if observed not in (verdict, "error"):
                misses.append((number, call[0], f"line {number}: {call} is {observed}, not {verdict}"))
    found = [miss[:2] for miss in misses]
    assert found == KNOWN_MISSES.get(recording.stem, []), "\n".join(miss[2] for miss in misses)
