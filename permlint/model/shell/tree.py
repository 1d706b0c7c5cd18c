"""From tree-sitter's syntax tree to a `Line`. The walk keeps its own stack, so depth costs no recursion."""

import re

from tree_sitter import Node, Parser

from permlint import data
from permlint.model.shell.grammar import BASH
from permlint.model.shell.line import PARSE_ERROR, QUOTED, Appending, Command, Line, Obstacle, Redirect
from permlint.model.shell.words import Words, text_of

_SEQUENCES = ("list", "pipeline", "negated_command")
_UNFOLLOWED = {
    "subshell": Obstacle("syntax", "a subshell", spellable=False, is_late=True),
    "compound_statement": Obstacle("syntax", "a group in braces or double parentheses"),
    "function_definition": Obstacle("syntax", "a function definition"),
    "case_statement": Obstacle("syntax", "a `case` statement"),
    "c_style_for_statement": Obstacle("syntax", "a counting loop"),
}
_LOST_DASH = re.compile(rb"[ \t]+-(?=[ \t]+\d*[<>])")  # the grammar skips it in `python - <<EOF`
_COMMENT = re.compile(rb"[ \t]+#")  # after a redirection, Claude Code takes it for a second target
_OPERATORS = ("&&", "||", ";", "|", "|&", "&", "if", "while", "until", "case")


def read_line(text: str, home: str) -> Line:
    source = text.encode(errors="replace")
    root = Parser(BASH).parse(source).root_node
    # Claude Code lets a single quote that is never closed run to the end of the line.
    if root.has_error and not (closed := Parser(BASH).parse(source + b"'").root_node).has_error:
        root = closed
    reader = _Reader(source, home)
    reader.walk(root)
    obstacles = [PARSE_ERROR] if root.has_error else _ambiguities(text) + reader.words.obstacles
    obstacle = min(obstacles, key=lambda found: (found.is_late, found.spellable), default=None)
    return Line(text, tuple(reader.commands), obstacle, frozenset(reader.operators), reader.unredirected())


def _ambiguities(text: str) -> list[Obstacle]:
    facts = data.load("rules/shell.yaml")
    found = [what for what, pattern in facts["ambiguous_text"].items() if re.search(pattern, text)]
    bare_braces = re.sub(QUOTED, lambda quoted: quoted[0].replace("{", " "), text)
    if re.search(r"""\{[^{}'"]*+['"]""", bare_braces):
        found.append("a quote after an opening brace")
    return [Obstacle("syntax", what) for what in found]


class _Reader:
    def __init__(self, source: bytes, home: str) -> None:
        self.source = source
        self.words = Words(home)
        self.commands: list[Command] = []
        self.operators: set[str] = set()
        self._edits: list[tuple[int, int, bytes]] = []  # they turn the source into its unredirected form
        self._trailing: dict[int, list[Node]] = {}  # by node id, the redirections written after a command

    def walk(self, root: Node) -> None:
        pending = [root]
        while pending:
            children = self._visit(pending.pop())
            pending += reversed(self.words.nested + children)
            self.words.nested = []

    def unredirected(self) -> str | None:
        pieces, at = [], 0
        for start, end, replacement in sorted(self._edits):
            pieces += [self.source[at:start].strip(b" "), replacement]
            at = max(at, end)
        pieces.append(self.source[at:].strip(b" "))
        return b" ".join(filter(None, pieces)).decode(errors="replace") if self._edits else None

    def _visit(self, node: Node) -> list[Node]:
        """Take in what a node says by itself, and return the children that are still to be visited."""
        match node.type:
            case "command" | "declaration_command" | "unset_command":
                self._command(node, node.children)
            case "variable_assignment":
                self._command(node, [node])
            case "variable_assignments":
                self._command(node, node.children)
            case "test_command":
                self._command(node, _test_words(node))
            case "redirected_statement":
                return self._redirected(node)
            case "for_statement":
                self.operators.add("for")
                for value in node.children_by_field_name("value"):
                    self.words.value(value)
                return node.children_by_field_name("body")
            case kind if kind in _OPERATORS:
                self.operators.add("|" if kind == "|&" else kind)
                if kind == "|":
                    self._edits.append((node.start_byte, node.end_byte, b"|"))
            case kind:
                if kind == "function_definition":
                    self.operators.add("function")
                if kind in _UNFOLLOWED:
                    self.words.obstacles.append(_UNFOLLOWED[kind])
                return node.children
        return []

    def _redirected(self, node: Node) -> list[Node]:
        """The grammar hangs the redirections of `a && b > f` on the list, but they are those of `b`."""
        body = node.child_by_field_name("body")
        redirects = [child for child in node.named_children if child != body and child.type != "comment"]
        last = body
        while last and last.type in _SEQUENCES:
            last = last.named_children[-1]
        if last and last.type.endswith("command"):
            self._trailing.setdefault(last.id, []).extend(redirects)
        else:
            text = self._text(redirects[0] if redirects else node, node)
            self.commands.append(Command(text, redirects=self._redirects(redirects, [])))
        return [body] if body else []

    def _command(self, node: Node, parts: list[Node]) -> None:
        words: list[str] = []
        typed: list[str] = []
        assignments, redirects = [], []
        lasting = node.type != "command"
        for part in parts:
            if part.type.endswith("redirect"):
                redirects.append(part)
            elif part.type == "variable_assignment" and not words:
                self.words.assign(part, lasting=lasting)
                assignments.append(text_of(part))
            elif text_of(part):
                words.append(self._word(part, typed[-1] if typed else ""))
                typed.append(text_of(part))
        text = self._text(node, node)
        if dash := _LOST_DASH.match(self.source, node.end_byte):
            text, words, typed = text + dash[0].decode(), [*words, "-"], [*typed, "-"]
        swallowed: list[Node] = []
        files = self._redirects(redirects + self._trailing.pop(node.id, []), swallowed)
        words += map(self.words.value, swallowed)
        typed += map(text_of, swallowed)
        if words[:1] == ["read"]:
            self.words.variables.update(dict.fromkeys(words[1:]))
        self.commands.append(Command(text, tuple(words), tuple(typed), tuple(assignments), files))

    def _text(self, first: Node, last: Node) -> str:
        return self.source[first.start_byte : last.end_byte].decode(errors="replace")

    def _word(self, node: Node, previous: str) -> str:
        if node.type == "variable_assignment":
            return self.words.assign(node, lasting=True)
        if not node.is_named and node.type != "$":
            return text_of(node)
        return self.words.value(node, after_option=previous.startswith("-"))

    def _redirects(self, nodes: list[Node], swallowed: list[Node]) -> tuple[Redirect, ...]:
        """The files that are named. Arguments that follow a redirection are added to `swallowed`."""
        found = []
        for node in nodes:
            if node.type == "heredoc_redirect":
                nodes += self._heredoc(node)
                continue
            targets = [child for child in node.named_children if child.type != "file_descriptor"]
            operator = next((child.type for child in node.children if not child.is_named), "")
            if len(targets) != 1 or _COMMENT.match(self.source, node.end_byte):
                self.words.obstacles.append(Obstacle("syntax", "a redirection without exactly one target"))
                swallowed += targets[1:]
            if ">" in operator:
                self._edits.append((node.start_byte, targets[0].end_byte if targets else node.end_byte, b""))
            target = self.words.value(targets[0]) if targets else ""
            if target and operator != "<<<" and not (operator.endswith("&") and target.isdigit()):
                found.append((Appending if ">>" in operator else Redirect)(">" in operator, target))
        return tuple(found)

    def _heredoc(self, node: Node) -> list[Node]:
        """Returns the redirections that follow the start marker."""
        redirects = []
        self._edits.append((node.start_byte, node.end_byte, b""))
        for child in node.named_children:
            if child.type == "heredoc_start":
                if not re.search(r"""['"\\]""", text_of(child)):
                    self.words.obstacles.append(Obstacle("syntax", "a here-document with an unquoted marker"))
            elif child.type == "heredoc_body":
                self.words.nested += child.named_children
            elif child.type == "file_redirect":
                self.words.obstacles.append(
                    Obstacle("syntax", "a redirection after a here-document's marker")
                )
                redirects.append(child)
            elif child.type not in ("heredoc_end", "file_descriptor"):
                self.words.obstacles.append(Obstacle("syntax", "a command after a here-document's marker"))
                self.words.nested.append(child)
        return redirects


def _test_words(node: Node) -> list[Node]:
    """The words of `[ ... ]`, which the grammar arranges as an expression."""
    found, pending = [], node.children[::-1]
    while pending:
        child = pending.pop()
        if child.type in ("unary_expression", "binary_expression", "parenthesized_expression"):
            pending += child.children[::-1]
        else:
            found.append(child)
    return found
