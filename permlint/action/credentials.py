"""Lets git use the checkout, and fetch into it. All is set in this process's environment."""

import os
from base64 import b64encode
from tempfile import NamedTemporaryFile

from permlint.git import git


def authorise(token: str) -> None:
    """Hand git the token, for GitHub's host only. Through the environment it reaches no file or log."""
    key = f"http.{os.environ['GITHUB_SERVER_URL']}/.extraheader"
    header = "Authorization: basic " + b64encode(f"x-access-token:{token}".encode()).decode()
    start = int(os.environ.get("GIT_CONFIG_COUNT", 0))
    # The empty value drops the header that the checkout may have left.
    for index, value in enumerate(("", header) if token else (), start):
        os.environ[f"GIT_CONFIG_KEY_{index}"] = key
        os.environ[f"GIT_CONFIG_VALUE_{index}"] = value
        os.environ["GIT_CONFIG_COUNT"] = str(index + 1)
    os.environ["GIT_TERMINAL_PROMPT"] = "0"


def trust_checkout() -> None:
    """In a container job another user owns the checkout and its submodules, and git refuses them.

    Before 2.38 git takes `safe.directory` only from a file, so a temporary one extends the user's.
    """
    xdg = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    usual = [os.path.join(xdg, "git", "config"), os.path.expanduser("~/.gitconfig")]
    own = [os.environ["GIT_CONFIG_GLOBAL"]] if "GIT_CONFIG_GLOBAL" in os.environ else usual
    entries = [*(("include.path", path) for path in own), ("safe.directory", "*")]
    with NamedTemporaryFile(prefix="permlint-", dir=os.environ["RUNNER_TEMP"], delete=False) as file:
        pass
    for key, value in entries:
        git(os.environ["RUNNER_TEMP"], "config", "--file", file.name, "--add", key, value)
    os.environ["GIT_CONFIG_GLOBAL"] = file.name
