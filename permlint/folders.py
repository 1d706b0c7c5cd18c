"""How absolute paths on this machine relate. Importing pathlib would cost a twentieth of a lint."""

import os


def is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def are_nested(*paths: str) -> bool:
    shorter, longer = sorted(map(os.path.abspath, paths), key=len)
    return is_within(longer, shorter)


def is_repository(folder: str) -> bool:
    return os.path.lexists(os.path.join(folder, ".git"))


def repository_of(folder: str) -> str | None:
    while not is_repository(folder):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def project_of(folder: str) -> str:
    """The project whose settings are in this folder."""
    return os.path.dirname(folder) if os.path.basename(folder) == ".claude" else folder
