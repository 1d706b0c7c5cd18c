"""Put the recorded cases to a real Claude Code release, and print the verdicts that differ.

Needs Linux, bubblewrap, git and /usr/bin/python3; npm to fetch a release; socat for the sandbox cases.
To add a case, append it to a file with null for each verdict, and run with --write.
Only npm uses the network. Claude Code runs with no network, an empty home and a dummy key, so no account
is used and nothing is billed. Exit status: 0 if nothing differs, 1 if something does, 2 on failure.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
RECORDINGS = TOOLS.parent / "tests/observed"
SANDBOX = """
    bwrap --unshare-all --unshare-user --uid 1000 --gid 1000 --die-with-parent --new-session --clearenv
    --setenv PATH /usr/bin:/bin --ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib
    --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp --tmpfs /etc --tmpfs /home
"""


class Failure(Exception):
    pass


def run(command, **options):
    if not shutil.which(command[0]):
        raise Failure(f"{command[0]} is not installed")
    try:
        return subprocess.run(
            command, text=True, capture_output=True, check=True, timeout=600, **options
        ).stdout
    except subprocess.SubprocessError as error:
        raise Failure(f"{command[0]} failed: {(error.stderr or str(error)).strip()}") from error


def install(release, folder):
    """Fetch a release without running any of it, and return its binary."""
    run(["npm", "install", "--ignore-scripts", "--prefix", folder, f"@anthropic-ai/claude-code@{release}"])
    binaries = sorted(Path(folder).glob("node_modules/@anthropic-ai/claude-code-linux-*/claude"))
    if not binaries:
        raise Failure(f"release {release} has no native Linux binary")
    return min(binaries, key=lambda path: "musl" in path.parent.name)


def as_call(recorded):
    """A recorded call is [verdict, command] for Bash, and [verdict, tool, input] for any tool."""
    return recorded[1:] if len(recorded) == 3 else ["Bash", {"command": recorded[1]}]


def observe(claude, case):
    """The verdicts on a case's calls, in order."""
    script = "/opt/observe_session.py"
    mounts = ["--ro-bind", claude, "/opt/claude", "--ro-bind", TOOLS / "observe_session.py", script]
    asked = json.dumps({**case, "calls": [as_call(call) for call in case["calls"]]})
    verdicts = json.loads(run([*SANDBOX.split(), *mounts, "python3", script], input=asked))
    if None in verdicts:
        raise Failure(f"Claude Code left calls unanswered under {json.dumps(case['settings'])}")
    return verdicts


def rerecord(claude, path, write):
    """Returns how many calls were put, and how many verdicts differ."""
    try:
        cases = [json.loads(line) for line in path.read_bytes().splitlines()]
    except (OSError, ValueError) as error:
        raise Failure(f"cannot read {path}: {error}") from error
    changes = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        observed = pool.map(lambda case: observe(claude, case), cases)
        for number, (case, verdicts) in enumerate(zip(cases, observed, strict=True), start=1):
            for call, verdict in zip(case["calls"], verdicts, strict=True):
                if call[0] != verdict:
                    print(f"{path.name}:{number}: {call[0]} -> {verdict}: {json.dumps(call[1:])}", flush=True)
                    call[0], changes = verdict, changes + 1
    if write:
        path.write_text("".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases))
    return sum(len(case["calls"]) for case in cases), changes


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--release", help="a version or tag on npm, such as latest")
    source.add_argument("--claude", type=Path, help="a binary that is already unpacked")
    parser.add_argument("--write", action="store_true", help="store the new verdicts")
    parser.add_argument("files", nargs="*", type=Path, help="default: tests/observed/*.jsonl")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            claude = (options.claude or install(options.release, folder)).resolve()
            files = options.files or sorted(RECORDINGS.glob("*.jsonl"))
            counts = [rerecord(claude, path, options.write) for path in files]
    except Failure as failure:
        print(f"observe: {failure}", file=sys.stderr)
        return 2
    calls, changes = map(sum, zip(*counts, strict=True))
    print(f"{changes} of {calls} verdicts differ")
    return int(changes > 0)


if __name__ == "__main__":
    sys.exit(main())
