"""How much permlint is willing to read. The largest real settings file seen has 30 KB and 1,042 rules."""

from typing import Any

MAX_BYTES = 2 * 1024 * 1024  # Claude Code stops here too
MAX_BASELINE_BYTES = 32 * 1024 * 1024  # about 200,000 entries
MAX_DEPTH = 64
MAX_VALUES = 50_000
MAX_RULES = 25_000
MAX_EXEMPTIONS = 200  # each `!` rule is part of every path rule before it
MAX_PROBLEMS = 1_000
MAX_FRONTMATTER = 32 * 1024  # characters; YAML is far slower to parse than JSON
MAX_WORKFLOW = 256 * 1024
MAX_RUNS = 500
MAX_SHELL_TEXT = 256 * 1024
MAX_SHELL_DEPTH = 500
MAX_VARIABLE = 32 * 1024  # a longer value in a script is not followed

# The files of project scripts. Past one of these, their scripts count as unknown.
MAX_SCRIPT_BYTES = 512 * 1024
MAX_TASKFILE_BYTES = 128 * 1024
MAX_SCRIPT_FILES = 500  # one file, and those that it includes
MAX_SCRIPT_TEXT = 4 * 1024 * 1024  # characters in all, once variables and aliases are expanded
MAX_SCRIPTS = 2_000
MAX_EXPANSION_DEPTH = 32

TOO_MUCH_EXPANSION = f"its variables expand to more than {MAX_BYTES >> 20} MB"
TOO_MUCH_SHELL = f"it holds more than {MAX_SHELL_TEXT >> 10} KB of shell text"
TOO_MANY_RUNS = f"it starts Claude Code more than {MAX_RUNS} times"
TOO_DEEP_SHELL = f"its shell text is nested more than {MAX_SHELL_DEPTH} levels deep"
TOO_LARGE_WORKFLOW = f"it is YAML, and larger than {MAX_WORKFLOW >> 10} KB"
TOO_LARGE = f"it is larger than {MAX_BYTES >> 20} MB"
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
TOO_MANY_VALUES = f"it holds more than {MAX_VALUES:,} values"
TOO_MANY_RULES = f"it holds more than {MAX_RULES:,} rules"
TOO_MANY_EXEMPTIONS = f"it holds more than {MAX_EXEMPTIONS} rules that start with `!`"
TOO_MANY_PROBLEMS = f"it holds more than {MAX_PROBLEMS:,} invalid values"
TOO_MUCH_FRONTMATTER = f"its frontmatter is larger than {MAX_FRONTMATTER >> 10} KB"


class OverLimit(Exception):
    """The message says which limit a file is past."""


def check_shape(value: Any) -> None:
    """Raise `OverLimit` for a JSON value that is too deep or too wide."""
    level, count = [value], 0
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, (dict, list))]
        if not containers:
            return
        count += sum(map(len, containers))
        if count > MAX_VALUES:
            raise OverLimit(TOO_MANY_VALUES)
        level = []
        for container in containers:
            level += container.values() if isinstance(container, dict) else container
    raise OverLimit(TOO_DEEP)
