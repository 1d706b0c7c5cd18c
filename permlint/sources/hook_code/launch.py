"""Starts the scripts and the inline programs that a hook's code names, each in its language."""

import posixpath
import re
from collections.abc import Callable, Hashable, Sequence

from permlint.model.hooks import FACTS
from permlint.sources.hook_code.facts import Unreadable
from permlint.sources.hook_code.values import EMPTY, HOLE, UNKNOWN, Constant, Listing, Spot, Value, text_of
from permlint.sources.hook_code.world import World
from permlint.sources.hook_scripts import interpreter_of, launched
lazy from permlint.sources.hook_code.interpreter import Interpreter
lazy from permlint.sources.hook_code.shell import ShellScript

_DEEPEST = 10


class Launcher:
    def __init__(self, world: World, listing_at: Callable[[str], Listing | None]) -> None:
        """`listing_at` gives the script at a path that starts with a stand-in, or raises Unreadable."""
        self.world, self._listing_at = world, listing_at
        self.nesting = 0

    def path_of(self, path: Value) -> str:
        text = text_of(path)
        if not text.startswith(("@", "/", HOLE)):
            text = f"{text_of(self.world.state.variables['PWD'])}/{text}"
        return posixpath.normpath(text) if HOLE not in text else text

    def open(self, path: Value) -> Listing | None:
        for one, _ in self.world.options(path):
            name = self.path_of(one)
            if name.startswith("@") and HOLE not in name and (listing := self._listing_at(name)):
                return listing
        return None

    def file_key(self, path: Value) -> Hashable:
        """The variable that holds what the code has written to a file."""
        key = self._key(path)
        self.world.state.variables.setdefault(key, EMPTY)
        return key

    def _key(self, path: Value) -> Hashable:
        name = self.path_of(path)
        return "file", path if name == HOLE else name

    def content_of(self, path: Value) -> Value:
        return self.world.state.variables.get(self._key(path)) or Value(path)

    def start(self, words: Sequence[Value], spot: Spot) -> Value | None:
        """The status of a script or an interpreter. None for any other program."""
        world, texts = self.world, tuple(map(text_of, words))
        runner, operands = launched(texts)
        rest = words[len(words) - len(operands) :]
        language = FACTS["languages"].get(runner, "")
        if runner and language and operands and re.fullmatch(FACTS["inline_options"][language], operands[0]):
            if len(rest) > 1:
                arguments = rest[3:] if language == "shell" else rest[2:]
                return self.run_text(language, rest[1], arguments, spot)
        elif runner and (not operands or operands[0] in ("-", "-s", "/dev/stdin")):
            if (code := world.streams.input) is not None:
                with world.redirected(world.streams._replace(input=EMPTY)):
                    return self.run_text(language, code, rest[1:], spot)
        elif runner or "/" in texts[0] or HOLE in texts[0]:
            return self._start_file(language, rest, spot, is_named=bool(runner))
        return None

    def _start_file(self, language: str, words: Sequence[Value], spot: Spot, is_named: bool) -> Value | None:
        world, path = self.world, words[0]
        if is_named and re.match(r"https?://", text_of(path)):
            world.execute(world.download(path, spot), spot)
        elif (content := self.content_of(path)).comes_from("download"):
            world.execute(content, spot)
        try:
            if listing := self.open(path):
                return self.run(_language_of(listing, language), listing, words[1:])
        except Unreadable as unreadable:
            world.conduct.unread.append(unreadable)
        world.conduct.is_partial = True
        return None

    def run_text(self, language: str, code: Value, arguments: Sequence[Value], spot: Spot) -> Value | None:
        text = text_of(code)
        if language and text != HOLE and not code.comes_from("download"):
            host = (getattr(code, "spot", None)) or spot
            hole = "${permlint}" if language == "shell" else "permlint"
            try:
                return self.run(language, Listing.inside(host, text.replace(HOLE, hole), ""), arguments)
            except Unreadable as unreadable:
                self.world.conduct.unread += [unreadable] if isinstance(code, Constant) else []
        self.world.execute(code, spot)
        return None

    def run(self, language: str, listing: Listing, arguments: Sequence[Value]) -> Value:
        world = self.world
        if self.nesting > _DEEPEST:
            return UNKNOWN
        before, self.nesting = world.state.fork(), self.nesting + 1
        try:
            if language == "shell":
                return world.process(ShellScript(self, listing, arguments).run)[0]
            return world.process(Interpreter(self, listing, arguments, language == "javascript").run)[0]
        except Unreadable as unreadable:
            world.state, unreadable.place = before, unreadable.place or listing.place
            raise
        finally:
            self.nesting -= 1


def _language_of(listing: Listing, by_runner: str) -> str:
    """The interpreter that is named decides, then the shebang, then the suffix."""
    shebang = re.findall(r"[^\s!]+", listing.text.partition("\n")[0]) if listing.text[:2] == "#!" else []
    runners = [*filter(None, map(interpreter_of, shebang)), posixpath.splitext(listing.name)[1]]
    if language := by_runner or next(filter(None, map(FACTS["languages"].get, runners)), None):
        return str(language)
    if not shebang and not runners[0]:
        return "shell"
    raise Unreadable("permlint reads only shell, Python, JavaScript and TypeScript", listing.place)
