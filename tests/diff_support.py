"""Comparing two sets of files."""

import json
import shutil

from support import lay_out, permlint

SETTINGS, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
NO_CHANGE = {"widened": [], "narrowed": [], "undecided": []}


def rules(**permissions):
    return {SETTINGS: {"permissions": permissions}}


def run_diff(root, base, head, *options):
    """Lay out both sides as folders, and compare them."""
    for name, files in (("base", base), ("head", head)):
        shutil.rmtree(root / name, ignore_errors=True)
        (root / name).mkdir()
        lay_out(root / name, files)
    return permlint("diff", root / "base", root / "head", *options)


def parsed(run):
    assert run.status < 2, run.err
    found = json.loads(run.out)
    assert run.status == bool(found["widened"] or found["undecided"])
    return found


def changes(root, base, head, *options):
    return parsed(run_diff(root, base, head, "--format", "json", *options))
