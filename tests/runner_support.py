"""Runs the steps of action.yml as a GitHub runner does, with the few expressions that the file uses."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from github_support import TOKEN
from ruamel.yaml import YAML


class Job(NamedTuple):
    passed: bool
    log: str
    summary: str
    outputs: dict
    uploads: list  # the inputs of each call of upload-sarif

    @property
    def commands(self):
        """The workflow commands that a runner would obey."""
        live = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", self.log)
        return [line for line in live.splitlines() if line.lstrip().startswith("::") or "##[" in line]

    @property
    def annotations(self):
        return [line for line in self.commands if line.startswith(("::error", "::warning", "::notice"))]


class Runner:
    """`run:` steps are real. `uses:` steps are not: Python is the tests' own, and uploads are recorded."""

    def __init__(self, action, temp):
        self.action, self.temp = action, temp
        self.metadata = YAML(typ="safe").load(action / "action.yml")
        self.installed = {"steps.python.outputs.python-path": sys.executable}

    def install(self, workspace, packages=""):
        """Run the slow step, once for all jobs."""
        [step] = [step for step in self.metadata["runs"]["steps"] if step.get("id") == "install"]
        self.installed["inputs.install"] = packages
        run = self._script(step, self.installed, workspace, {})
        assert run.returncode == 0, run.stdout

    def run(self, workspace, event, payload, inputs, upload_outcome="success"):
        assert inputs.keys() <= self.metadata["inputs"].keys()
        context = {"github.token": TOKEN, **self.installed}
        for name, declared in self.metadata["inputs"].items():
            context[f"inputs.{name}"] = inputs.get(name, _expand(declared["default"], context))
        summary, event_file = self.temp / "summary.md", self.temp / "event.json"
        summary.write_text("")
        event_file.write_text(json.dumps(payload))
        variables = {
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": event_file,
            "GITHUB_STEP_SUMMARY": summary,
        }
        passed, log, uploads = True, "", []
        for step in self.metadata["runs"]["steps"]:
            if not passed or step.get("id") in ("python", "install") or not _holds(step.get("if"), context):
                continue
            if "uses" in step:
                uploads.append({name: _expand(value, context) for name, value in step["with"].items()})
                context[f"steps.{step['id']}.outcome"] = upload_outcome
                passed = upload_outcome == "success" or step["continue-on-error"]
            else:
                run = self._script(step, context, workspace, variables)
                passed, log = run.returncode == 0, log + run.stdout
        outputs = {
            name: _expand(output["value"], context) for name, output in self.metadata["outputs"].items()
        }
        return Job(passed, log, summary.read_text(encoding="utf-8"), outputs, uploads)

    def _script(self, step, context, workspace, variables):
        output = self.temp / "output"
        output.write_text("")
        variables = {
            **os.environ,
            **variables,
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": self.action,
            "GITHUB_WORKSPACE": workspace,
            "GITHUB_OUTPUT": output,
            "RUNNER_OS": "Windows" if os.name == "nt" else "Linux",
            "RUNNER_TEMP": self.temp,
            **{name: _expand(value, context) for name, value in step.get("env", {}).items()},
        }
        run = subprocess.run(
            [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=Path(workspace, _expand(step.get("working-directory", "."), context)),
            env={name: str(value) for name, value in variables.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        for line in output.read_text(encoding="utf-8").splitlines():
            name, value = line.split("=", 1)
            context[f"steps.{step['id']}.outputs.{name}"] = value
        return run


def _expand(text, context):
    return re.sub(r"\$\{\{ (\S+) }}", lambda found: context.get(found[1], ""), text)


def _holds(condition, context):
    if condition is None:
        return True
    name, value = re.fullmatch(r"(\S+) == '(\w+)'", condition).groups()
    return context.get(name, "").lower() == value
