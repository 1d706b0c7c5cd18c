"""Helpers shared by the tests."""

import contextlib
import io
import json
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).parents[1]


class Run(NamedTuple):
    status: int
    out: str
    err: str


def lay_out(root, files):
    """Write an example. Names are relative to `root`, or to the home folder after `~/`."""
    for name, content in files.items():
        path = Path(name).expanduser() if name.startswith("~/") else root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=2) + "\n"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if path.suffix == ".sh":
            path.chmod(0o755)


def permlint(*arguments):
    """Run the command line in this process."""
    from permlint.cli import main

    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(argument) for argument in arguments])
    return Run(status, out.getvalue(), err.getvalue())


def lint(root, files, check=None):
    """The JSON findings for an example, notes included; only those of `check` if given."""
    lay_out(root, files)
    targets = {Path.home() / ".claude" if name.startswith("~/") else root for name in files}
    run = permlint("--pedantic", "--format", "json", *targets)
    assert run.status < 2, run.err
    return [found for found in json.loads(run.out)["findings"] if check in (None, found["check"])]


def in_effect(document):
    """The settings of one file, as far as Claude Code keeps them."""
    from permlint.sources.project import Project

    return Project("", [document]).permissions.settings
