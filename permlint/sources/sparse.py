"""Files that a sparse checkout leaves out."""

from permlint.folders import repository_of
from permlint.git import GitError, git


def is_left_out(path: str) -> bool:
    """Whether git has a file that it does not put on the disk."""
    top = repository_of(path)
    try:
        return top is not None and git(top, "ls-files", "-t", "--", path).startswith(b"S ")
    except GitError:
        return False
