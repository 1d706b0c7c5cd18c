"""Whether git tracks a file, read straight from the index.

Running git would obey the repository's own config, which can name programs to start.
"""

import os
import struct
from collections.abc import Iterator
from functools import lru_cache

from permlint.errors import PermlintError
from permlint.folders import repository_of
from permlint.settings.disk import read_bytes

_MAX_INDEX_BYTES = 128 * 1024 * 1024
_STAT_BYTES = 40
_EXTENDED = 0x4000


def is_tracked(path: str) -> bool:
    folder = repository_of(os.path.dirname(path))
    if folder is None:
        return False
    name = os.fsencode(os.path.relpath(path, folder).replace(os.sep, "/"))
    try:
        index = os.path.join(_git_folder(folder), "index")
        return name in _tracked(index, os.stat(index).st_mtime_ns, name.rpartition(b"/")[2])
    except PermlintError, OSError, ValueError:
        return False


def _git_folder(top: str) -> str:
    """In a worktree or a submodule, `.git` is a file that names the real folder."""
    dot_git = os.path.join(top, ".git")
    if os.path.isdir(dot_git):
        return dot_git
    return os.path.join(top, os.fsdecode(read_bytes(dot_git).removeprefix(b"gitdir:").strip()))


@lru_cache(maxsize=8)
def _tracked(index: str, modified: int, ending: bytes) -> frozenset[bytes]:
    """`modified` is there to keep the cache fresh."""
    content = read_bytes(index, _MAX_INDEX_BYTES)
    if ending not in content and content[7:8] != b"\4":  # version 4 leaves out the start of a name
        return frozenset()
    for hash_bytes in (20, 32):  # the index does not say whether it holds SHA-1 or SHA-256
        try:
            return frozenset(name for name in _names(content, hash_bytes) if name.endswith(ending))
        except ValueError, IndexError, struct.error:
            continue
    return frozenset()


def _names(content: bytes, hash_bytes: int) -> Iterator[bytes]:
    """See gitformat-index(5)."""
    _, version, count = struct.unpack_from(">4sII", content)
    position, name = 12, b""
    for _ in range(count):
        (flags,) = struct.unpack_from(">H", content, position + _STAT_BYTES + hash_bytes)
        start = position + _STAT_BYTES + hash_bytes + (4 if flags & _EXTENDED else 2)
        shared = b""
        if version == 4:  # a name says how much to cut from the end of the one before
            cut = content[start] & 127
            while content[start] & 128 and cut <= len(name):
                start += 1
                cut = (cut + 1) << 7 | content[start] & 127
            shared, start = name[: len(name) - cut], start + 1
        end = content.index(b"\0", start)
        name = shared + content[start:end]
        if len(name) != flags & 0xFFF:
            raise ValueError("the name does not have its stated length")
        yield name
        position = end + 1 if version == 4 else position + (end - position + 8) // 8 * 8
