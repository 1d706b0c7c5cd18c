"""A copy of a file that git could not give back, kept outside the project."""

import os
import tempfile
import time

from permlint.folders import repository_of
from permlint.git import GitError, git
from permlint.sources.document import Document
from permlint.sources.layout import home


def back_up(document: Document, root: str) -> str | None:
    """The path of the copy, which only its owner can read; None if git's index holds these very bytes."""
    if _is_held(document):
        return None
    state = os.environ.get("XDG_STATE_HOME", "")
    folder = os.path.join(
        state if os.path.isabs(state) else os.path.join(home(), ".local", "state"), "permlint"
    )
    os.makedirs(folder, mode=0o700, exist_ok=True)
    with open(os.path.join(folder, ".gitignore"), "w", encoding="utf-8") as ignore:
        ignore.write("*\n")  # the home folder may be a repository itself
    prefix = f"{os.path.basename(root)[:12]}-{time.strftime('%Y%m%d')}-"
    handle, path = tempfile.mkstemp("-" + os.path.basename(document.path), prefix, folder)
    with open(handle, "wb") as copy:
        copy.write(document.data or b"")
        copy.flush()
        os.fsync(handle)
    return path


def _is_held(document: Document) -> bool:
    folder, name = os.path.split(os.path.realpath(document.path))
    try:
        return (
            repository_of(folder) is not None
            and git(folder, "cat-file", "blob", f":./{name}") == document.data
        )
    except GitError:
        return False
