"""Times permlint beside agnix, check-jsonschema and a bare interpreter, and prints the ratios.

Everything is installed into a temporary environment, permlint from this checkout as a wheel. Whole processes
are timed in turn, so that a busy machine slows them all alike. It needs Linux or macOS.
"""

import argparse
import json
import os
import pty
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

import inputs

JSON_OF_ALL = ("--format", "json", ".")
CHECKOUT = Path(__file__).resolve().parents[1]
PROMPT = json.dumps({"session_id": "s", "tool_name": "Bash", "tool_input": {"command": "make"}, "cwd": "/"})

AUDIT = """\
policy:
  - never-allow: [{operation: force-push}, {operation: publish}, {operation: recursive-delete},
      {operation: discard-changes}, {operation: terraform-destroy}, {operation: kubectl-delete},
      {operation: pr-merge}, "Read(.env)", "Read(~/.ssh/**)"]
"""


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
    parser.add_argument("--repositories", type=Path, help="a folder of whole checkouts, each linted alone")
    parser.add_argument(
        "--rounds", type=int, default=15, help="runs of each quick job (slow ones get a fifth)"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"], home = scratch, os.environ["HOME"]
        tools = install(Path(scratch, "environment"), home)
        print("| Work | Time | Ratio |\n|---|---|---|")
        few = max(options.rounds // 5, 1)
        one_project(tools, Path(scratch), options.policy, options.rounds)
        at_scale(tools, Path(scratch), options.corpus, few)
        growth(tools, Path(scratch), few)
        if options.repositories:
            whole_repositories(tools, options.repositories, few)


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
        "access": Job([permlint, "access", ".claude"], project),
        "tidy --diff": Job([permlint, "tidy", "--diff", file], project),
        "sync --check": Job([permlint, "sync", "--check", "work-loss", file], project),
        "log record": Job([permlint, "log", "record"], project, stdin=PROMPT),
    }
    costs = measure(jobs, rounds)
    for name in list(jobs)[2:]:
        row(f"One project: {name}", costs[name], costs["bare"], "a bare interpreter")
    row("One project: lint", costs["lint"], costs["check-jsonschema"], "check-jsonschema")


def at_scale(tools: Path, scratch: Path, corpus: Path | None, rounds: int) -> None:
    permlint, audit = tools / "permlint", scratch / "audit.yaml"
    audit.write_text(AUDIT, encoding="utf-8")
    fleet = (
        inputs.copies(corpus, scratch / "fleet", 1) if corpus else inputs.made_tree(scratch / "fleet", 250)
    )
    many = inputs.copies(corpus, scratch / "many", 10) if corpus else inputs.made_tree(scratch / "many", 2500)
    name, lint = "The corpus" if corpus else "250 made projects", [permlint, *JSON_OF_ALL]
    jobs = {
        "lint": Job(lint, fleet),
        "agnix": Job([agnix(tools), *JSON_OF_ALL], fleet),
        "under a policy": Job([*lint, "--policy", audit], fleet),
        "access": Job([permlint, "access", *JSON_OF_ALL], fleet),
        "many": Job(lint, many),
        "agnix, many": Job([agnix(tools), *JSON_OF_ALL], many),
    }
    costs = measure(jobs, rounds)
    row(name, costs["lint"], costs["agnix"], "agnix")
    for work in ("under a policy", "access"):
        row(f"{name}: {work}", costs[work], costs["lint"], "its lint")
    row(f"Ten times the projects ({costs['many'].megabytes:.0f} MB)", costs["many"], costs["lint"], "a tenth")
    row("Ten times the projects", costs["many"], costs["agnix, many"], "agnix")


def growth(tools: Path, scratch: Path, rounds: int) -> None:
    for name, make, size in (("rules", inputs.made_project, 1000), ("skills", inputs.made_skills, 100)):
        folders = {"small": make(scratch / name, size), "large": make(scratch / f"more-{name}", 10 * size)}
        jobs = {key: Job([tools / "permlint", *JSON_OF_ALL], folder) for key, folder in folders.items()}
        costs = measure(jobs, rounds)
        row(
            f"{10 * size:,} {name} ({costs['large'].megabytes:.0f} MB)",
            costs["large"],
            costs["small"],
            "a tenth",
        )


def whole_repositories(tools: Path, parent: Path, rounds: int) -> None:
    programs = {"ours": tools / "permlint", "agnix": agnix(tools)}
    each = [
        measure({name: Job([program, *JSON_OF_ALL], folder) for name, program in programs.items()}, rounds)
        for folder in sorted(parent.iterdir())
    ]
    ours, theirs = (Cost(sum(one[name].seconds for one in each), 0) for name in programs)
    median = statistics.median(one["ours"].seconds / one["agnix"].seconds for one in each)
    row(f"{len(each)} whole repositories, in all (median {median:.1f}x)", ours, theirs, "agnix")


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


def row(work: str, ours: Cost, theirs: Cost, other: str) -> None:
    ratio = f"{ours.seconds / theirs.seconds:.2f}x {other} ({theirs.seconds * 1000:,.0f} ms)"
    print(f"| {work} | {ours.seconds * 1000:,.0f} ms | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
