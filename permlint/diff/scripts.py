"""What a hook or another command runs, in a form that is equal on both sides unless the code differs."""

import os
import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple
lazy import ast
lazy import warnings

lazy from tree_sitter import Parser

from permlint.errors import PermlintError
from permlint.folders import is_within
from permlint.model.hooks import FACTS, Handler
from permlint.model.shell.line import QUOTED
from permlint.sources.document import Document
from permlint.sources.files import SideFiles
from permlint.sources.hook_scripts import locate_script, scripts_of, with_stand_ins
from permlint.sources.kinds import RUN_KINDS
from permlint.sources.limits import MAX_BASELINE_BYTES
from permlint.sources.project import Project
lazy from permlint.model.shell.grammar import BASH

_WORD = rf"""(?s)(?:{QUOTED.removeprefix("(?s)")}|[^\s'";&|()<>])++"""
_IMPORT = r"(?m)^[ \t]*(?:from|import)[ \t]+\.*([\w.]+)(?:[ \t]+import[ \t]+(\w+))?"
_MOST_FILES = 200


class Code(NamedTuple):
    """A script, and the files beside it that it names."""

    name: str  # its path in the project
    files: tuple[tuple[str, Hashable], ...]  # each name with its meaning; none if the script is missing
    starts: bool

    @property
    def meaning(self) -> Hashable:
        return self.starts, tuple(meaning for _, meaning in self.files) or self.name

    def changed_since(self, earlier: Code) -> str:
        """The name of the first file that differs."""
        return next((file[0] for file in self.files if file not in earlier.files), self.name)


class Launch(NamedTuple):
    command: str  # with paths in one spelling, and a placeholder for each script
    scripts: list[Code]


def launch_of(project: Project, files: SideFiles, handler: Handler) -> Launch:
    """Raises PermlintError if a script cannot be read."""
    scripts, written = [], set()
    document = project.document(handler.place.file)
    if document.kind in ("mcp", *RUN_KINDS) and not document.plugin:  # its paths start where the settings' do
        document = Document(os.path.join(project.root, ".claude", "settings.json"), b"", "project")
    for script in scripts_of(handler) if handler.text("type") == "command" else ():
        if not script.literal and (path := locate_script(project, document, script)):
            code = tuple(_with_helpers(project.root, files, path))
            starts = bool(code) and (script.runner is not None or files.is_executable(path))
            scripts.append(Code(_name(project.root, path), code, starts))
            written.add(script.path)

    def respelled(word: re.Match[str]) -> str:
        plain = with_stand_ins(word[0]).replace('"', "")
        if plain in written:
            return "\0script"
        return "\0" + plain if "@" not in word[0] and re.fullmatch(r"@[\w./-]+", plain) else word[0]

    return Launch(re.sub(_WORD, respelled, handler.command.strip()), scripts)


def _name(root: str, path: str) -> str:
    return os.path.relpath(path, root).replace(os.sep, "/")


def _with_helpers(root: str, files: SideFiles, script: str) -> Iterator[tuple[str, Hashable]]:
    """Only files in or below the script's folder are followed, or in `.claude` if it is there."""
    own = os.path.join(root, ".claude")
    top = own if is_within(script, own) else os.path.dirname(script)
    paths, seen, count = [script], {script}, 0
    for path in paths:
        if (content := files.read(path, MAX_BASELINE_BYTES)) is None:
            continue
        if len(content) > MAX_BASELINE_BYTES or (count := count + 1) > _MOST_FILES:
            raise PermlintError(f"`{_name(root, script)}` is too much code to compare")
        yield _name(root, path), _meaning(path, content)
        for name in _named_in(path, content.decode(errors="replace")):
            for folder in (os.path.dirname(path), root):
                if (
                    is_within(found := os.path.normpath(os.path.join(folder, name)), top)
                    and found not in seen
                ):
                    seen.add(found)
                    paths.append(found)


def _named_in(path: str, text: str) -> Iterator[str]:
    suffixes = tuple(FACTS["script_suffixes"])
    for word in re.findall(r"\$?[\w./-]+", text):
        if word.endswith(suffixes):
            yield (word.partition("/")[2] if word[0] == "$" else word).lstrip("/")
        elif word.startswith(("./", "../")):  # a JavaScript import may leave the suffix out
            yield word + os.path.splitext(path)[1]
    for module, member in re.findall(_IMPORT, text) if path.endswith(".py") else ():
        yield from (module.replace(".", "/") + end for end in (".py", "/__init__.py", f"/{member}.py"))


def _meaning(path: str, content: bytes) -> Hashable:
    """Comments and blank lines do not count in shell and Python, unless `uv` reads dependencies from them."""
    if b"\0" not in content and (os.name == "nt" or not re.match(rb"#!.*\r", content)):
        content = content.replace(b"\r\n", b"\n")  # a checkout may have other line ends than the commit
    shebang = content.partition(b"\n")[0] if content.startswith(b"#!") else b""
    if (path.endswith(".py") or b"python" in shebang) and b"# /// " not in content:
        try:
            with warnings.catch_warnings(action="ignore"):
                return shebang, ast.dump(ast.parse(content))
        except SyntaxError, ValueError, RecursionError, MemoryError:
            return content
    if path.endswith((".sh", ".bash")) or re.search(rb"\b(ba|da)?sh\b", shebang):
        return shebang, _without_comments(content)
    return content


def _without_comments(script: bytes) -> Hashable:
    root = Parser(BASH).parse(script).root_node
    if root.has_error:
        return script
    found, pending = [], [root]
    while pending:
        node = pending.pop()
        parts = [child for child in node.children if child.type != "comment"]
        is_whole = node != root and (not parts or node.type in ("string", "heredoc_body", "expansion"))
        found.append((node.type, node.text if is_whole else len(parts)))
        pending += () if is_whole else parts
    return tuple(found)
