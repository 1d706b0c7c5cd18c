"""What a project is called on its server."""

import os
import re
from functools import lru_cache

from permlint.folders import repository_of
from permlint.git import GitError, git


@lru_cache(maxsize=1 << 6)
def remote_name(folder: str) -> str | None:
    """The `owner/name` of `origin`, or else of the first remote. Groups within groups give more parts."""
    top = repository_of(folder)
    if top is None:
        return None
    try:
        listing = os.fsdecode(git(top, "config", "--local", "--get-regexp", r"^remote\..*\.url$"))
    except GitError:
        return None
    urls = {key: url for key, _, url in (line.partition(" ") for line in listing.splitlines())}
    url = urls.get("remote.origin.url") or next(iter(urls.values()), "")
    found = re.fullmatch(r"(?:[\w+]+://[^/]+/|[^/]+:(?!//))/*(.+?)(?:\.git)?/*", url)
    return found[1] if found else None
