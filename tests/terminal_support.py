"""Runs the command line in a real terminal, and answers its questions."""

import os
import re
import select
import subprocess
import sys

import pytest

ENTER, DOWN, CTRL_C = "\r", "\x1b[B", "\x03"
_PATIENCE = 60  # seconds


def in_terminal(arguments, *dialogue, program=("-m", "permlint")):
    """Each step is a text to wait for, and the keys to press then. Returns the status and the screen."""
    master, slave = pytest.importorskip("pty").openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80", "PROMPT_TOOLKIT_NO_CPR": "1"}
    command = [sys.executable, *program, *map(str, arguments)]
    process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=environment)
    os.close(slave)
    shown, steps, answered = b"", list(dialogue), 0
    try:
        while chunk := _read(master, shown):
            shown += chunk
            if steps and steps[0][0] in _plain(shown[answered:]):
                os.write(master, steps.pop(0)[1].encode())
                answered = len(shown)
        assert not steps, f"never asked {steps[0][0]!r}:\n{_plain(shown)}"
        return process.wait(), _plain(shown)
    finally:
        process.kill()
        process.wait()
        os.close(master)


def _read(master, shown):
    assert select.select([master], [], [], _PATIENCE)[0], f"it waits for an answer:\n{_plain(shown)}"
    try:
        return os.read(master, 1 << 16)
    except OSError:  # the process has ended
        return b""


def _plain(shown):
    return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]|\r", "", shown.decode(errors="replace"))
