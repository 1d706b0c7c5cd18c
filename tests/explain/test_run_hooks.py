import io
import json
import os
import shutil
import sys
import time
from pathlib import Path

import pytest
from support import lay_out, permlint

from permlint.checks.hooks.common import hook

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("jq"), reason="needs a shell and jq")
# What Claude Code decided with these hooks.
OBSERVED = [json.loads(line) for line in Path(__file__).with_name("hook_runs.jsonl").read_text().splitlines()]


def answer(*arguments):
    return json.loads(permlint("explain", "--format", "json", *arguments).out)


@pytest.mark.parametrize("case", OBSERVED, ids=lambda case: case["name"])
def test_the_decision_is_claude_codes(root, case, monkeypatch):
    lay_out(root, {".claude/settings.json": case["settings"]["project"], **case["files"]})
    for name in case["files"]:
        (root / name).chmod(0o755)
    calls = (json.dumps({"tool_name": call["tool"], "tool_input": call["input"]}) for call in case["calls"])
    lines = "\n".join(calls).replace("/home/alice/project", str(root))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    answers = permlint("explain", "--run-hooks", "--stdin", "--format", "json").out.splitlines()
    assert [json.loads(one)["decision"] for one in answers] == [call["decision"] for call in case["calls"]]


def test_nothing_runs_without_the_flag(root):
    lay_out(root, hook("touch ran"))
    permlint()
    answer("make")
    assert not (root / "ran").exists()
    answer("--run-hooks", "make")
    assert (root / "ran").exists()


@pytest.mark.parametrize("end", ["wait", "exit 0"])
def test_no_process_is_left(root, end):
    lay_out(root, hook(f"(sleep 0.6; touch late) & {end}", timeout=0.2))
    [run] = answer("--run-hooks", "make")["hooks"]
    assert run["status"] == (None if end == "wait" else 0)
    time.sleep(0.8)
    assert not (root / "late").exists()


def test_each_answer_is_shown(root):
    lay_out(root, hook("jq -r .tool_input.file_path >&2; exit 1", matcher="Read"))
    [run] = answer("--run-hooks", "Read(.env)")["hooks"]
    assert (run["summary"], run["message"]) == (
        "exited with status 1, which stops nothing",
        str(root / ".env"),
    )
    assert "says" in permlint("explain", "--run-hooks", "Read(.env)").out
