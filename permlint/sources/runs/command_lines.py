"""The commands that start Claude Code in a piece of shell text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tree_sitter import Node, Parser

from permlint.model.shell.grammar import BASH
from permlint.model.shell.spelling import program_of, unwrapped
from permlint.sources import limits
from permlint.sources.reading import Unexamined
from permlint.sources.runs.placed import UNKNOWN, UNKNOWN_WORDS, Placed, TextBudget, joined
from permlint.sources.runs.run import FACTS, Run

_TELLING_FLAG = r"--(?:dangerously-skip-permissions|(?:dis)?allowed(?:Tools|-tools)|permission-mode)\b"
_PACKAGE = r"claude|@anthropic-ai/claude-code(@.*)?"
_HOLDERS = ("command", "variable_assignment", "ERROR", "comment", "heredoc_body", "case_item", "test_command")
_DEEPEST = 4  # shells within shells


class ShellText:
    """A variable is followed if the text sets it just once."""

    def __init__(self, text: Placed, name: str, depth: int = 0) -> None:
        self.runs: list[Run] = []
        self.unexamined: list[Unexamined] = []
        self._text, self._name, self._depth = text, name, depth
        self._variables: dict[str, list[Placed]] = {}
        self._understood: set[int] = set()  # offsets in the file
        self._budget = TextBudget()
        if "claude" not in text.text.lower():
            return
        if len(text.text) > limits.MAX_SHELL_TEXT:
            self.unexamined.append(Unexamined(limits.TOO_MUCH_SHELL))
            return
        # One byte for each character, so that the offsets agree.
        root = Parser(BASH).parse(re.sub(r"[^\x01-\x7f]", "x", text.text).encode()).root_node
        nodes = list(_descendants(root))
        setters = [node for node in nodes if node.type in ("variable_assignment", "for_statement")]
        self._times_set = Counter(self._set_by(node) for node in setters)
        for node in setters:
            self._assign(node)
        for node in nodes:
            if node.type == "command":
                self._command(node)
        self._note_the_rest(root)

    def _source(self, node: Node) -> Placed:
        return self._text[node.start_byte : node.end_byte]

    def _set_by(self, node: Node) -> str:
        name = node.child_by_field_name("name") or node.child_by_field_name("variable")
        return self._source(name).text.partition("[")[0] if name else ""

    def _assign(self, node: Node) -> None:
        name, value = self._set_by(node), node.child_by_field_name("value")
        if node.type == "variable_assignment" and self._times_set[name] == 1:
            self._times_set[name] = 0  # in `X=${X:-a}` it is not set yet
            if value and value.type == "array":
                words = [word for item in value.named_children for word in self._words(item)]
            else:
                words = [self._value(value) if value else Placed("")]
            self._times_set[name] = 1
            if sum(len(word.text) for word in words) < limits.MAX_VARIABLE:
                self._variables[name] = words

    def _words(self, node: Node) -> list[Placed]:
        """What one written word comes to."""
        written = self._source(node)
        if node.type == "comment":
            return []
        if node.type == "command_name" and node.named_children:
            return self._words(node.named_children[0])
        if spread := re.fullmatch(r'"?\$(?:@|\{@\}|\{(\w+)\[[@*]\](?:\+.*)?\})"?', written.text):
            return self._lookup(spread[1]) or [written.standing_for(UNKNOWN_WORDS)]
        value = self._value(node)
        if node.type in ("simple_expansion", "expansion", "command_substitution"):
            unknown = value.replaced(UNKNOWN, lambda part: part.standing_for(UNKNOWN_WORDS))
            return list(unknown.pieces(r"\S+"))
        return [value.replaced(UNKNOWN_WORDS, _as_one_word) if node.type.endswith("string") else value]

    def _lookup(self, name: str | None) -> list[Placed] | None:
        words = self._variables.get(name or "")
        return words and list(map(self._budget.spend, words))

    def _value(self, node: Node) -> Placed:
        written = self._source(node)
        match node.type:
            case "word" | "number":
                return written.replaced(r"(?s)\\.", lambda escape: escape[1:])
            case "raw_string":
                return written[1:-1]
            case "concatenation":
                return joined(map(self._value, node.children))
            case "string":
                parts: list[Placed] = []
                at = node.start_byte + 1
                for part in (part for part in node.named_children if part.type != "string_content"):
                    start = self._text.text.find("$", part.start_byte, part.end_byte)
                    parts += (_unescaped(self._text[at : max(start, part.start_byte)]), self._value(part))
                    at = part.end_byte
                return joined([*parts, _unescaped(self._text[at : node.end_byte - 1])])
        if variable := re.fullmatch(r"""\s*\$(?:(\w+)|\{(\w+)(?::?[-=]"?([^$`'"]*)"?)?\})""", written.text):
            name = variable[1] or variable[2]
            if (words := self._lookup(name)) is not None:
                return words[0] if words else Placed("")
            if variable[3] and not self._times_set[name]:
                return written[variable.start(3) : variable.end(3)]
        if re.fullmatch(r"\$\((?:which|command -v) claude\)", written.text):
            return written.standing_for("claude")
        return written.standing_for(UNKNOWN)

    def _command(self, node: Node) -> None:
        parts = [node.child_by_field_name("name"), *node.children_by_field_name("argument")]
        words = [word for part in parts if part for word in self._words(part)]
        inner = unwrapped(tuple(word.text for word in words), "transparent", "followed", "opaque")
        words = words[len(words) - len(inner) :]
        arguments = _arguments_of_claude(words)
        if arguments is None:
            for text in _handed_on(words) if self._depth < _DEEPEST else ():
                nested = ShellText(text, self._name, self._depth + 1)
                self.runs += nested.runs
                self.unexamined += nested.unexamined
                self._understood.update(text.offsets)
            return
        if len(self.runs) > limits.MAX_RUNS:
            raise limits.OverLimit(limits.TOO_MANY_RUNS)
        arguments = [*arguments, *(word for part in _after_redirects(node) for word in self._words(part))]
        self._understood.update(offset for word in arguments for offset in word.offsets)
        texts = [word.text for word in arguments]
        if not (texts[:1] and texts[0] in (*FACTS["subcommands"], *FACTS["inert_flags"])):
            run = Run(self._name, self._source(parts[0] or node).span)
            run.take_arguments(arguments)
            if node.has_error or (node.next_sibling and node.next_sibling.type in ("ERROR", "subshell")):
                run.unexamined.append(Unexamined("the command has a syntax error", self._source(node).span))
            self.runs.append(run)

    def _note_the_rest(self, root: Node) -> None:
        """A flag of Claude Code's that went to no command which was understood."""
        for flag in re.finditer(_TELLING_FLAG, self._text.text):
            if self._text.offsets[flag.start()] in self._understood:
                continue
            node = root.descendant_for_byte_range(*flag.span())
            while node and node.type not in _HOLDERS:
                node = node.parent
            if node and self._may_start_claude(node):
                span = self._text[flag.start() : flag.end()].span
                self.unexamined.append(Unexamined("it cannot be told which command gets this flag", span))
                return

    def _may_start_claude(self, node: Node) -> bool:
        if node.type != "command":
            return node.type in ("variable_assignment", "ERROR")
        name = node.child_by_field_name("name")
        is_text = name is not None and re.fullmatch(FACTS["printers"], self._source(name).text)
        return not is_text and "claude" in self._source(node).text.lower()


def _descendants(root: Node) -> Iterator[Node]:
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > limits.MAX_SHELL_DEPTH:
            raise limits.OverLimit(limits.TOO_DEEP_SHELL)
        yield node
        pending += ((child, depth + 1) for child in reversed(node.named_children))


def _after_redirects(command: Node) -> Iterator[Node]:
    """The grammar gives the words that follow `< file` to the redirection."""
    node = command
    while (parent := node.parent) and parent.type in ("pipeline", "list") and not node.next_sibling:
        node = parent
    if parent and parent.type == "redirected_statement":
        for redirect in parent.children_by_field_name("redirect"):
            yield from redirect.children_by_field_name("destination")[1:]
            yield from redirect.children_by_field_name("argument")


def _as_one_word(unknown: Placed) -> Placed:
    return unknown.standing_for(UNKNOWN)


def _unescaped(quoted: Placed) -> Placed:
    return quoted.replaced(r'\\[$`"\\\n]', lambda escape: escape[1 : 1 if "\n" in escape.text else 2])


def _arguments_of_claude(words: Sequence[Placed]) -> Sequence[Placed] | None:
    if not words:
        return None
    program = program_of(words[0].text)
    if program == "claude":
        return words[1:]
    if program in FACTS["package_runners"]:
        for at, word in enumerate(words[1:], 2):
            if not word.text.startswith("-") and word.text not in ("dlx", "exec", "x"):
                rest = words[at + (len(words) > at and words[at].text == "--") :]
                return rest if re.fullmatch(_PACKAGE, word.text) else None
    is_told = not words[0].is_known and any(re.match(_TELLING_FLAG, word.text) for word in words)
    return words[1:] if is_told and program in (UNKNOWN, UNKNOWN_WORDS) else None


def _handed_on(words: Sequence[Placed]) -> Sequence[Placed]:
    """The shell text that a command runs, or gives a name to."""
    match [word.text for word in words]:
        case ["eval", *_]:
            return [joined(words[1:], " ")]
        case ["alias", *_]:
            return [word[word.text.find("=") + 1 :] for word in words[1:]]
        case [shell, option, _, *_] if re.fullmatch(r"(ba|z|da)?sh", program_of(shell)):
            return words[2:3] if re.fullmatch(r"-\w*c", option) else ()
    return ()
