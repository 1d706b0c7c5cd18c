"""The one way that permlint changes a settings file."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
lazy import fcntl
lazy import time

from permlint.errors import ChangedError, PermlintError
from permlint.folders import is_within, repository_of
from permlint.sources.disk import read_bytes
from permlint.sources.document import Document
from permlint.sources.edit import Edit, Put, Remove
lazy from permlint.sources.splice import rewrite
lazy from permlint.sources.tracked import is_tracked


def can_edit(document: Document, edits: Sequence[Edit]) -> bool:
    """Only JSON and hook scripts are edited, and broken JSON only by cutting out stretches of its text."""
    if document.kind == "hook-script":
        return all(isinstance(edit, Put) and edit.place.offsets for edit in edits)
    if document.kind not in ("settings", "plugin-hooks", "mcp") or document.refusal:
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
    if document.kind == "hook-script":
        text = document.text
        for (start, end), new in sorted(
            ((one.place.offsets or (0, 0), one.value) for one in edits if isinstance(one, Put)), reverse=True
        ):
            text = text[:start] + new + text[end:]
        return document.with_text(text)
    source = document if document.text.strip() else document.with_text("{}\n")
    try:
        return _reparsed(document, rewrite(source.text, source.tree, edits))
    except ValueError as error:
        raise PermlintError(f"cannot edit {document.path}: {error}") from None


def write(document: Document, text: str) -> None:
    """Replace the file that `document` was read from. Whatever happens, the file is whole afterwards."""
    write_all([(document, text)])


def write_all(changes: Sequence[tuple[Document, str]]) -> None:
    """Write files that belong together. If one of them is refused, none is written."""
    changes = [
        (document, text) for document, text in changes if document.data is None or text != document.text
    ]
    for document, text in changes:
        _reparsed(document, text)
        _require_writable(document)
    for document, text in changes:
        try:
            _replace(os.path.realpath(document.path), document.data, document.encode(text))
        except OSError as error:
            cause = (error.strerror or str(error)).lower()
            raise PermlintError(f"cannot write {document.path}: {cause}") from None


def refuse_planted_link(path: str) -> None:
    """A link of the user's own is followed anywhere. One that came with a clone is not."""
    real, part = os.path.realpath(path), path
    while part != (parent := os.path.dirname(part)):
        repository = repository_of(parent) if os.path.islink(part) else None
        if (
            repository
            and not is_within(real, os.path.realpath(repository))
            and is_tracked(part, if_unknown=True)
        ):
            raise PermlintError(
                f"cannot write {path}: a committed link leads out of the repository, to {real}; "
                "name that file if you mean it"
            )
        part = parent


def _require_writable(document: Document) -> None:
    path = document.path
    refuse_planted_link(path)
    if document.data and document.encode(document.text) != document.data:
        raise PermlintError(f"cannot write {path}: some of its bytes would not survive")
    if os.path.isfile(path) and not os.access(path, os.W_OK):
        raise PermlintError(f"cannot write {path}: it is read-only")
    if os.path.isfile(path) and os.stat(path).st_nlink > 1:
        raise PermlintError(
            f"cannot write {path}: it has a hard link, which would keep the old content; "
            "edit it by hand, or use a symbolic link"
        )
    _require_unchanged(path, document.data)


def _require_unchanged(path: str, old: bytes | None) -> None:
    if (read_bytes(path, len(old or b"")) if os.path.exists(path) else None) != old:
        raise ChangedError(f"{path} changed since it was read, so it was left alone")


def _reparsed(document: Document, text: str) -> Document:
    result = document.with_text(text)
    if cause := result.refusal or (result.fault and f"it would have {result.fault.cause}"):
        raise PermlintError(f"cannot change {document.path}: {cause}")
    return result


def _replace(path: str, old: bytes | None, new: bytes) -> None:
    folder, name = os.path.split(path)
    status = os.stat(path) if os.path.exists(path) else None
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
        with _locked(folder):
            _require_unchanged(path, old)
            os.replace(draft, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


@contextlib.contextmanager
def _locked(folder: str) -> Iterator[None]:
    """Keeps other runs from writing in a folder. The lock ends with the process, and leaves no file."""
    if sys.platform == "win32":
        while True:
            try:
                lock = os.open(
                    os.path.join(folder, ".permlint.lock"), os.O_CREAT | os.O_EXCL | os.O_TEMPORARY
                )
                break
            except FileExistsError:
                time.sleep(0.01)
    else:
        lock = os.open(folder, os.O_RDONLY)
        with contextlib.suppress(OSError):  # some network file systems have no locks
            fcntl.flock(lock, fcntl.LOCK_EX)
    try:
        yield
    finally:
        os.close(lock)


def _copy_access(status: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        with contextlib.suppress(PermissionError):  # only root can give a file away
            os.chown(path, status.st_uid, status.st_gid)
    os.chmod(path, status.st_mode)
