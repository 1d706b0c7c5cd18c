"""The config, the pre-commit entry and the workflow."""

from permlint.config.files import VERSION

PRE_COMMIT_FILE = ".pre-commit-config.yaml"
WORKFLOW_FILE = ".github/workflows/permlint.yml"

_CONFIG = """\
# permlint's config. `permlint rules` lists the checks; docs/policy.md has every key.
version: {version}

# Presets or files. `permlint sync .permlint.yaml .` adds their rules.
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

_PRE_COMMIT = """\
repos:
  - repo: https://github.com/{repository}
    rev: {revision}
    hooks:
      - id: permlint
"""

_WORKFLOW = """\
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
      - uses: {repository}@{revision}
"""


def config_text(preset: str | None) -> str:
    extends = f"extends: [{preset}]" if preset else "# extends: [work-loss]"
    return _CONFIG.format(version=VERSION, extends=extends)


def snippets(source: str = "OWNER/permlint@COMMIT") -> dict[str, str]:
    """The text of each file, for the permlint at `owner/name@revision`."""
    repository, _, revision = source.partition("@")
    texts = {PRE_COMMIT_FILE: _PRE_COMMIT, WORKFLOW_FILE: _WORKFLOW}
    return {name: text.format(repository=repository, revision=revision) for name, text in texts.items()}
