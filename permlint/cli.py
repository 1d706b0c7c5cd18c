"""The `permlint` command: picks a subcommand, and turns expected failures into exit statuses."""

import gc
import io
import os
import sys

from permlint.errors import PermlintError, Terminated, cause_of
lazy from permlint.knowledge.secrets import mask
lazy from permlint.report.terminal import printable

# Each is a module of permlint.commands with `main(arguments) -> int`. Only the one that runs is imported.
COMMANDS = {
    "explain": "show how a call is decided, or the policy in force",
    "access": "show what runs unasked, in one project or in many",
    "diff": "show what a change grants and revokes",
    "log": "record permission prompts",
    "suggest": "propose rules from past sessions or recorded prompts",
    "sync": "bring a settings file in line with a preset or policy file",
    "tidy": "turn grown rule lists into short, clean ones",
    "init": "start settings that fit the project, and a config",
    "watch": "have Claude Code show new findings",
    "server": "show findings in an editor, as a language server",
    "rules": "list the checks, or document one",
}
_ALLOCATIONS_PER_COLLECTION = (
    400_000  # more than the lint of one project makes, of which one collection is a seventh
)
_YOUNG_PER_OLD = 100  # what grows old is in the caches, and stays


def run() -> int:
    """The entry point of the process."""
    _leave_current_folder_off_the_path()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION, _YOUNG_PER_OLD)
    status = main()
    gc.freeze()  # spares the interpreter a last collection of everything
    return status


def _leave_current_folder_off_the_path() -> None:
    """`python -m` and an empty entry of PYTHONPATH put it there, and it is the untrusted repository."""
    try:
        here = os.getcwd()
    except FileNotFoundError:
        return
    if not here.startswith(os.path.join(sys.prefix, "lib", "")):
        sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    name = "lint"
    if arguments and arguments[0] in COMMANDS:
        name, *arguments = arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status: int = __import__(f"permlint.commands.{name}", fromlist=["main"]).main(arguments)
        sys.stdout.flush()
    except SystemExit as stop:  # argparse has printed the help or a usage error
        return int(stop.code or 0)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # else the flush at exit fails too
        return 141
    except KeyboardInterrupt:
        return 130
    except Terminated:
        return 143
    except (PermlintError, OSError, MemoryError) as error:
        complain(cause_of(error))
        return 2
    return status


def complain(cause: str) -> None:
    print(f"permlint: {printable(mask(cause))}", file=sys.stderr)
