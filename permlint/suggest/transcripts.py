"""The tool calls in Claude Code's transcripts. The format is undocumented, so any field may be absent."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from permlint.model import tools
from permlint.sources import layout
from permlint.suggest.reader import Prompt, Reader, lines_of, subject_in, text_or_none

_REFUSALS = ("The user doesn't want to", "[Request interrupted by user")
_SIGNS_OF_REFUSAL = ("t want to", "interrupted by user")  # an apostrophe may be escaped


def default_folder() -> str:
    return os.path.join(layout.user_folder(), "projects")


def transcripts_in(path: str) -> list[str]:
    """A file, or those in and below a folder, the newest first."""
    if os.path.isfile(path):
        return [path]
    found = (
        os.path.join(folder, name)
        for folder, _, names in os.walk(path)
        for name in names
        if name.endswith(".jsonl")
    )
    return sorted(filter(os.path.isfile, found), key=lambda file: (-os.path.getmtime(file), file))


class TranscriptReader(Reader):
    """Edits are passed over: the mode settles whether they prompt, and people switch it as they work."""

    def __init__(self, since: datetime | None = None) -> None:
        super().__init__(since)
        self.calls = 0

    def prompts_in(
        self, files: Sequence[str], track: Callable[[Sequence[str]], Iterable[str]] = iter
    ) -> Iterator[Prompt]:
        """Each call once, though it may be stored in several files. Its refusal may be in any of them."""
        refused = {id for file in files for id in self._refusals(file)}
        seen: set[int] = set()
        for file in track(files):
            for entry, block in self._blocks(file, "tool_use", ['"tool_use"']):
                id, name = text_or_none(block.get("id")), text_or_none(block.get("name"))
                if name is None or (id and hash(id) in seen):
                    continue
                seen.add(hash(id))
                self.calls += 1
                tool = tools.PATTERNED.get(tools.ALIASES.get(name, name))
                if not (tool and tool.writes) and self.is_recent(entry):
                    subject = subject_in(name, block.get("input"))
                    yield Prompt(name, subject, text_or_none(entry.get("cwd")), id in refused)

    def _refusals(self, file: str) -> Iterator[str]:
        skipped = self.skipped
        for _, block in self._blocks(file, "tool_result", _SIGNS_OF_REFUSAL):
            content = block.get("content")
            texts = [one.get("text") for one in _objects(content)] or [content]
            if any(isinstance(text, str) and text.startswith(_REFUSALS) for text in texts):
                yield str(block.get("tool_use_id"))
        self.skipped = skipped

    def _blocks(
        self, file: str, kind: str, signs: Sequence[str]
    ) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        """Each block of this kind, after its entry. A line without one of the `signs` is not parsed."""
        try:
            with open(file, encoding="utf-8-sig", errors="replace") as stream:
                for line in lines_of(stream):
                    if any(map(line.__contains__, signs)):
                        entry = self.entry_of(line) or {}
                        blocks = (
                            block
                            for message in _objects([entry.get("message")])
                            for block in _objects(message.get("content"))
                        )
                        yield from ((entry, block) for block in blocks if block.get("type") == kind)
        except FileNotFoundError:  # Claude Code deletes old transcripts as it starts
            return


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
