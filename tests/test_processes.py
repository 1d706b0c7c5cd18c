"""Runs in several processes: what they import, how they end, and that none loses another's write."""

import json
import os
import signal
import subprocess
import sys

import pytest
from support import lay_out, permlint

from permlint.checks.api import rules
from permlint.lint import jobs as linter

SETTINGS = ".claude/settings.json"
FIXABLE = rules(deny=["Write(a/**)"])
pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")  # the runner's threads
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs workers that are forked")
ON_TWO_CORES = """
import os, sys
from permlint import cli
from permlint.lint import jobs as linter, workers
os.process_cpu_count = lambda: 2
{}
sys.exit(cli.run())
"""


@pytest.fixture
def fleet(root, monkeypatch):
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    for number in range(70):
        lay_out(root / f"p{number:02}", FIXABLE)
    return root


def plant(root, *modules):
    lay_out(root, {f"{name}.py": f"open({str(root / 'ran')!r}, 'w')" for name in modules})


@pytest.mark.parametrize("preparation", ["", "workers.START_METHOD = 'spawn'"])
def test_workers_import_nothing_from_the_linted_folder(fleet, preparation):
    plant(fleet, "types", "signal", "threading", "pickle", "multiprocessing", "json")
    lay_out(fleet, {".permlint.yaml": "{}", ".permlint-baseline.json": {"version": 1, "findings": []}})
    script = ON_TWO_CORES.format(preparation)
    lay_out(fleet.parent, {"bin/main.py": f"if __name__ == '__main__':\n    exec({script!r})"})
    run = subprocess.run(
        [sys.executable, fleet.parent / "bin/main.py", "--format", "json"], capture_output=True
    )
    assert (run.returncode, json.loads(run.stdout)["summary"]["files"]) == (1, 70)
    assert not (fleet / "ran").exists()


def test_python_m_imports_nothing_from_the_linted_folder(root):
    plant(root, "json", "argparse", "typing", "tree_sitter")
    lay_out(root, FIXABLE)
    assert subprocess.run([sys.executable, "-m", "permlint"], capture_output=True).returncode == 1
    assert not (root / "ran").exists()


def exhaust():
    raise MemoryError


@linux_only
@pytest.mark.parametrize("mishap", [lambda: os.kill(os.getpid(), signal.SIGKILL), exhaust])
def test_a_worker_that_dies_costs_one_project(fleet, monkeypatch, mishap):
    load = linter.load_project
    monkeypatch.setattr(
        linter,
        "load_project",
        lambda each, *rest: mishap() if each.root.endswith("p07") else load(each, *rest),
    )
    run = permlint("--format", "json")
    report = json.loads(run.out)
    (failure,) = report["failures"]
    assert (run.status, report["summary"]["files"], failure["path"]) == (2, 69, "p07")
    assert "memory" in failure["reason"]


@linux_only
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, 143), (signal.SIGINT, 130)])
def test_a_signal_leaves_no_worker(fleet, sent, status):
    stall = (
        "import time; linter.load_project = lambda *_: (os.write(1, b'%d\\n' % os.getpid()), time.sleep(60))"
    )
    command = [sys.executable, "-c", ON_TWO_CORES.format(stall)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        workers = [int(process.stdout.readline()) for _ in range(2)]
        process.send_signal(sent)
        assert (process.wait(), process.stderr.read()) == (status, b"")
    assert not any(os.path.exists(f"/proc/{worker}") for worker in workers)


@linux_only
def test_a_file_that_projects_share_is_fixed_once(fleet):
    for link in sorted(fleet.glob(f"*/{SETTINGS}"))[1:]:
        link.unlink()
        link.symlink_to(fleet / "p00" / SETTINGS)
    run = permlint("--fix", "--format", "json")
    assert (run.status, json.loads(run.out)["summary"]["fixed"]) == (0, 1)
    assert json.loads((fleet / "p00" / SETTINGS).read_text()) == {"permissions": {"deny": ["Edit(a/**)"]}}


def test_syncs_at_once_keep_each_others_rules(root):
    wanted = [f"Bash(tool{number} *)" for number in range(4)]
    lay_out(root, {f"{number}.json": {"permissions": {"deny": [rule]}} for number, rule in enumerate(wanted)})
    linger = "import time; swap = os.replace; os.replace = lambda *paths: (time.sleep(0.2), swap(*paths))"
    command = [sys.executable, "-c", ON_TWO_CORES.format(linger), "sync"]
    runs = [subprocess.Popen([*command, f"{n}.json", "."], stdout=subprocess.DEVNULL) for n in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    assert sorted(json.loads((root / SETTINGS).read_text())["permissions"]["deny"]) == wanted
    assert os.listdir(root / ".claude") == ["settings.json"]
