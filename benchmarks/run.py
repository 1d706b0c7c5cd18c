"""Times permlint beside agnix, check-jsonschema and a bare interpreter, and prints the ratios.

Everything is installed into a temporary environment, permlint from this checkout as a wheel. Whole processes
are timed in turn, so that a busy machine slows them all alike. It needs Linux or macOS.
"""

import argparse
import json
import os
import pty
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

import inputs

CHECKOUT = Path(__file__).resolve().parents[1]
PROMPT = json.dumps({"session_id": "s", "tool_name": "Bash", "tool_input": {"command": "make"}, "cwd": "/"})


class Job(NamedTuple):
    command: list[object]
    folder: Path
    in_terminal: bool = False
    stdin: str = ""


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", type=Path, help="a settings file, in place of the made 184-rule one")
    parser.add_argument("--corpus", type=Path, help="a folder of real projects, timed beside the made ones")
    parser.add_argument(
        "--rounds", type=int, default=15, help="runs of each quick job (slow ones get a fifth)"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"], home = scratch, os.environ["HOME"]
        tools = install(Path(scratch, "environment"), home)
        print("| Work | Time | Ratio | Target |\n|---|---|---|---|")
        one_project(tools, Path(scratch), options.policy, options.rounds)
        at_scale(tools, Path(scratch), options.corpus, max(options.rounds // 5, 1))


def install(environment: Path, home: str) -> Path:
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = [environment / "bin/pip", "install", "-q", CHECKOUT, "agnix", "check-jsonschema"]
    subprocess.run(pip, check=True, env={**os.environ, "HOME": home}, stdout=sys.stderr)
    return environment / "bin"


def one_project(tools: Path, scratch: Path, policy: Path | None, rounds: int) -> None:
    text = policy.read_text(encoding="utf-8") if policy else json.dumps(inputs.settings(184, 0), indent=2)
    project = inputs.write_project(scratch / "one", text)
    changed = json.loads(text)
    changed["permissions"]["allow"].append("Bash(helm *)")
    changed["permissions"]["ask"].pop()
    other = inputs.write_project(scratch / "other", json.dumps(changed, indent=2))
    permlint, file = tools / "permlint", ".claude/settings.json"
    schema = CHECKOUT / "schemas/settings.schema.json"
    jobs = {
        "bare": Job([tools / "python", "-c", "pass"], project),
        "check-jsonschema": Job([tools / "check-jsonschema", "--schemafile", schema, file], project),
        "lint": Job([permlint, ".claude"], project),
        "lint, SARIF": Job([permlint, "--format", "sarif", ".claude"], project),
        "lint in a terminal": Job([permlint, ".claude"], project, in_terminal=True),
        "explain": Job([permlint, "explain", "cd src && git push --force | tail -1"], project),
        "diff": Job([permlint, "diff", project, other], project),
        "sync --check": Job([permlint, "sync", "--check", "work-loss", file], project),
        "log record": Job([permlint, "log", "record"], project, stdin=PROMPT),
    }
    costs = measure(jobs, rounds)
    for name, target in zip(list(jobs)[2:], (8, 8, 12, 12, 12, 12, 3), strict=True):
        row(f"One project: {name}", costs[name], costs["bare"], "bare interpreter", target)
    row("One project: lint", costs["lint"], costs["check-jsonschema"], "check-jsonschema", 0.25)


def at_scale(tools: Path, scratch: Path, corpus: Path | None, rounds: int) -> None:
    trees = {"2,500 made projects": inputs.made_tree(scratch / "many", 2500)}
    if corpus:
        trees["The corpus"] = shutil.copytree(corpus, scratch / "corpus")
    lint = [tools / "permlint", "--format", "json", "."]
    for name, tree in trees.items():
        costs = measure(
            {"ours": Job(lint, tree), "agnix": Job([agnix(tools), "--format", "json", "."], tree)}, rounds
        )
        row(f"{name} ({costs['ours'].megabytes:.0f} MB)", costs["ours"], costs["agnix"], "agnix", 8)
    steps = {
        "projects": (inputs.made_tree(scratch / "few", 250), trees["2,500 made projects"]),
        "rules": (
            inputs.made_project(scratch / "long", 1000),
            inputs.made_project(scratch / "longer", 10_000),
        ),
    }
    for name, (small, large) in steps.items():
        costs = measure({"small": Job(lint, small), "large": Job(lint, large)}, rounds)
        row(f"Ten times the {name}", costs["large"], costs["small"], "a tenth of them", 12)


def agnix(tools: Path) -> Path:
    """The native program, not the Python script that may start it."""
    candidates = [path for path in tools.parent.rglob("agnix*") if path.is_file()]
    return max(candidates, key=lambda path: path.stat().st_size)


def measure(jobs: dict[str, Job], rounds: int) -> dict[str, Cost]:
    """Medians, after one round that warms the disk cache."""
    runs = [{name: run(job) for name, job in jobs.items()} for _ in range(rounds + 1)][1:]
    return {
        name: Cost(*map(statistics.median, zip(*(one[name] for one in runs), strict=True))) for name in jobs
    }


def run(job: Job) -> Cost:
    reader, writer = pty.openpty() if job.in_terminal else os.pipe()
    threading.Thread(target=drain, args=(reader,)).start()
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, job.command)), cwd=job.folder, stdin=subprocess.PIPE, stdout=writer
    )
    os.close(writer)
    with process.stdin:
        process.stdin.write(job.stdin.encode())
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{job.command} exited with {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def drain(reader: int) -> None:
    try:
        while os.read(reader, 1 << 16):
            pass
    except OSError:  # how a terminal says that its last writer has gone
        pass
    os.close(reader)


def row(work: str, ours: Cost, theirs: Cost, other: str, target: float) -> None:
    ratio = f"{ours.seconds / theirs.seconds:.2f}x {other} ({theirs.seconds * 1000:,.0f} ms)"
    print(f"| {work} | {ours.seconds * 1000:,.0f} ms | {ratio} | {target}x |", flush=True)


if __name__ == "__main__":
    main()
