"""Static checks of action.yml, and of the workflows that the docs tell people to write."""

import re
import shutil
import subprocess

import pytest
from ruamel.yaml import YAML
from support import REPOSITORY, lay_out

ACTION = (REPOSITORY / "action.yml").read_text(encoding="utf-8")
METADATA = YAML(typ="safe").load(ACTION)


def assert_passes(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    run = subprocess.run([tool, *map(str, arguments)], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_zizmor_finds_nothing():
    assert_passes(
        "zizmor", "--offline", "--strict-collection", "--persona=auditor", REPOSITORY / "action.yml"
    )


def test_actionlint_accepts_the_documented_workflow(root):
    docs = (REPOSITORY / "docs/ci.md").read_text(encoding="utf-8")
    [workflow] = re.findall(r"```yaml\n(name: .*?)```", docs, re.DOTALL)
    local = re.sub(r"OWNER/permlint@\S+", "./permlint", workflow)
    lay_out(root, {".git/HEAD": "", "permlint/action.yml": ACTION, ".github/workflows/permlint.yml": local})
    assert_passes("actionlint")


def test_actionlint_accepts_the_steps(root):
    """actionlint does not look into the steps of an action, so they are put into a reusable workflow."""
    call = {
        "inputs": {name: {"type": "string"} for name in METADATA["inputs"]},
    }
    job = {
        "runs-on": "ubuntu-latest",
        "outputs": {name: output["value"] for name, output in METADATA["outputs"].items()},
        "steps": METADATA["runs"]["steps"],
    }
    YAML().dump({"on": {"workflow_call": call}, "jobs": {"action": job}}, root / "steps.yml")
    assert_passes("actionlint", "steps.yml")


def test_no_script_holds_an_expression():
    assert not any("${{" in step.get("run", "") for step in METADATA["runs"]["steps"])


def test_every_input_and_output_is_documented():
    docs = (REPOSITORY / "docs/ci.md").read_text(encoding="utf-8")
    assert [name for name in [*METADATA["inputs"], *METADATA["outputs"]] if f"`{name}`" not in docs] == []
