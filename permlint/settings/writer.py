"""The one way that permlint changes a settings file."""

import contextlib
import os
from collections.abc import Sequence

from permlint.errors import PermlintError
from permlint.folders import is_within, repository_of
from permlint.settings.disk import read_bytes
from permlint.settings.document import Document
from permlint.settings.edit import Edit, Remove
lazy from permlint.settings.git_index import is_tracked
lazy from permlint.settings.splice import rewrite


def can_edit(document: Document, edits: Sequence[Edit]) -> bool:
    """Only JSON is edited, and broken JSON only by cutting out stretches of its text."""
    if document.kind not in ("settings", "plugin-hooks") or document.refusal:
        return False
    return not document.fault or all(isinstance(edit, Remove) and not edit.place.keys for edit in edits)


def apply_edits(document: Document, edits: Sequence[Edit]) -> str:
    """The document's text after the edits, whose places all refer to the text as it is now."""
    return edited(document, edits).text


def edited(document: Document, edits: Sequence[Edit]) -> Document:
    if not edits:
        return document
    if not can_edit(document, edits):
        cause = document.refusal or (f"it has {document.fault.cause}" if document.fault else "it is not JSON")
        raise PermlintError(f"cannot edit {document.path}: {cause}")
    source = document if document.text.strip() else document.with_text("{}\n")
    try:
        return _reparsed(document, rewrite(source.text, source.tree, edits))
    except ValueError as error:
        raise PermlintError(f"cannot edit {document.path}: {error}") from None


def write(document: Document, text: str) -> None:
    """Replace the file that `document` was read from. Whatever happens, the file is whole afterwards."""
    if document.data is not None and text == document.text:
        return
    _reparsed(document, text)
    real = os.path.realpath(document.path)
    if _is_led_outside(document.path, real):
        raise PermlintError(
            f"cannot write {document.path}: a committed link leads out of the repository, to {real}; "
            "name that file if you mean it"
        )
    if document.data and document.encode(document.text) != document.data:
        raise PermlintError(f"cannot write {document.path}: some of its bytes would not survive")
    try:
        _replace(real, document.data, document.encode(text))
    except OSError as error:
        raise PermlintError(
            f"cannot write {document.path}: {(error.strerror or str(error)).lower()}"
        ) from None


def _is_led_outside(path: str, real: str) -> bool:
    """A link of the user's own is followed anywhere. One that came with a clone is not."""
    while path != (parent := os.path.dirname(path)):
        repository = repository_of(parent) if os.path.islink(path) else None
        if repository and not is_within(real, os.path.realpath(repository)) and is_tracked(path):
            return True
        path = parent
    return False


def _reparsed(document: Document, text: str) -> Document:
    result = document.with_text(text)
    if cause := result.refusal or (result.fault and f"it would have {result.fault.cause}"):
        raise PermlintError(f"cannot change {document.path}: {cause}")
    return result


def _replace(path: str, old: bytes | None, new: bytes) -> None:
    folder, name = os.path.split(path)
    status = os.stat(path) if os.path.exists(path) else None
    if status and not os.access(path, os.W_OK):
        raise PermissionError(0, "it is read-only")
    os.makedirs(folder, exist_ok=True)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    mode = 0o600 if status else 0o666  # a private file must not be readable on the way
    try:
        with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
        if status:
            _copy_access(status, draft)
        if (read_bytes(path) if os.path.exists(path) else None) != old:
            raise PermlintError(f"{path} changed since it was read, so it was left alone")
        os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def _copy_access(status: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        with contextlib.suppress(PermissionError):  # only root can give a file away
            os.chown(path, status.st_uid, status.st_gid)
    os.chmod(path, status.st_mode)
