"""Start a .permlint.yaml, and show how to run permlint before each commit and in CI."""

import os

from permlint.commands.options import new_parser
from permlint.config.files import VERSION
from permlint.config.loader import preset_names
from permlint.errors import PermlintError
from permlint.lint.setup import CONFIG
from permlint.report.terminal import printable
from permlint.sources.locate import shown_path

_CONFIG = """\
# permlint's config. `permlint rules` lists the checks; docs/policy.md has every key.
version: {version}

# Presets ({presets}) or files. `permlint sync .permlint.yaml .` adds their rules.
{extends}

# A level for any check: error, warning, note or off.
# checks:
#   destructive-allow: error

# Findings that you accept, each with its reason.
# ignore:
#   - check: arbitrary-execution
#     rule: "Bash(uv run *)"
#     reason: runs in a throw-away container

# What must hold. permlint proves it, or shows a call that breaks it.
# policy:
#   - id: no-force-push
#     never-allow: [{{operation: force-push}}]
#   - id: secrets
#     must-deny: ["Read(.env)"]
"""

_SNIPPETS = """
In both snippets, put the repository and commit of your permlint for OWNER and COMMIT.

# .pre-commit-config.yaml
repos:
  - repo: https://github.com/OWNER/permlint
    rev: COMMIT
    hooks:
      - id: permlint

# .github/workflows/permlint.yml
name: permlint
on: [push, pull_request]
permissions:
  contents: read
jobs:
  permlint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/permlint@COMMIT
"""


def main(argv: list[str]) -> int:
    presets = preset_names()
    parser = new_parser("init", __doc__, "examples:\n  permlint init\n  permlint init --preset work-loss")
    parser.add_argument(
        "folder", nargs="?", default=".", metavar="FOLDER", help="where to write it (default: .)"
    )
    parser.add_argument("--preset", choices=presets, metavar="NAME", help=f"extend {', '.join(presets)}")
    arguments = parser.parse_args(argv)
    path = os.path.abspath(os.path.join(arguments.folder, CONFIG))
    extends = f"extends: [{arguments.preset}]" if arguments.preset else "# extends: [work-loss]"
    try:
        with open(path, "x", encoding="utf-8") as file:
            file.write(_CONFIG.format(version=VERSION, presets=", ".join(presets), extends=extends))
    except FileExistsError:
        raise PermlintError(f"{shown_path(path)} exists already, and was left alone") from None
    print(printable(f"Wrote {shown_path(path)}"))
    print(_SNIPPETS, end="")
    return 0
