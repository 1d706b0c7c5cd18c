"""Workflows and scripts that start Claude Code."""

import json

WORKFLOW = ".github/workflows/claude.yml"
OPEN = {"github_token": "${{ github.token }}", "allowed_non_write_users": "*"}


def workflow(arguments=None, on="issues", uses="claude-code-action@v1", job="", before="", **inputs):
    """`job` holds lines of the job, and `before` earlier steps. A prompt of None leaves it out."""
    given = {"prompt": None if "@beta" in uses else "Triage.", "claude_args": arguments, **inputs}
    lines = [f"          {name}: {json.dumps(text)}\n" for name, text in given.items() if text is not None]
    step = f"      - uses: anthropics/{uses}\n        with:\n"
    return {
        WORKFLOW: f"on: {on}\njobs:\n  triage:\n    {job}\n    steps:\n      {before}\n{step}{''.join(lines)}"
    }


def script(text):
    return {"scripts/fix.sh": f"#!/bin/bash\n{text}\n"}
