"""What the person has been shown. It is kept as digests, so it holds no text of a project."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from permlint.sources.layout import user_folder


class Memory(NamedTuple):
    stamp: str  # of the files as they were then
    findings: list[str]


def digest_of(*values: object) -> str:
    return sha256(json.dumps(values).encode()).hexdigest()[:32]


def stamp_of(paths: Iterable[str]) -> str:
    """It changes when one of the files does."""
    statuses = ((path, os.stat(path)) for path in paths if os.path.exists(path))
    return digest_of(*((path, each.st_ino, each.st_size, each.st_mtime_ns) for path, each in statuses))


def recall(subject: str, channel: str) -> Memory:
    try:
        with open(_file(subject, channel), encoding="ascii") as file:
            stamp, *findings = file.read().split()
    except OSError, ValueError:
        return Memory("", [])
    return Memory(stamp, findings)


def remember(subject: str, channel: str, memory: Memory) -> None:
    """Where that fails, a finding is shown again."""
    path = _file(subject, channel)
    draft = f"{path}.{os.getpid()}"
    with suppress(OSError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(draft, "w", encoding="ascii") as file:
            file.write("\n".join([memory.stamp, *memory.findings]))
        os.replace(draft, path)


def _file(subject: str, channel: str) -> str:
    return os.path.join(user_folder(), "permlint-watch", f"{digest_of(subject)}.{channel}")
