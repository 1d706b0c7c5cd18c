"""The value of a word, as far as it can be known before the line runs."""

import re

from tree_sitter import Node

from permlint import data
from permlint.model.shell.line import UNSEEN, Obstacle, without_quoted

SUBSTITUTION = Obstacle("substitution", "a command substitution")
VARIABLE = Obstacle("variable", "a variable whose value is known only at run time")
_BRACES = Obstacle("syntax", "a brace expansion")
_UNKNOWN = {
    "command_substitution": SUBSTITUTION,
    "process_substitution": Obstacle("substitution", "a process substitution"),
    "expansion": Obstacle("variable", "a `${...}` expansion"),
    "ansi_c_string": Obstacle("syntax", "a `$'...'` string"),
    "brace_expression": _BRACES,
}
_LITERAL = ("word", "number", "variable_name", "test_operator", "regex", "extglob_pattern", "==", "=~")
_CAT_HEREDOC = r"""(?s)"\$\(cat <<(-)? ?(['"])(\w+)\2\n(?P<body>.*?)\n(?(1)\t*)\3\s*\)\""""


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


class Words:
    """Reads the words of one line in order. It notes what it cannot know, and the commands nested in them."""

    def __init__(self, home: str) -> None:
        self.home = home
        self.obstacles: list[Obstacle] = []
        self.nested: list[Node] = []
        self.variables: dict[str, str | None] = {}  # set earlier in the line; None for a run-time value

    def value(self, node: Node, *, embedded: bool = False, after_option: bool = False) -> str:
        """`embedded` is for a place where a run-time value cannot become an option or several words."""
        text = text_of(node)
        if node.type in _LITERAL:
            return re.sub(r"(?s)\\(.)", r"\1", text)
        match node.type:
            case "raw_string":
                return text[1:-1]
            case "string" if heredoc := re.fullmatch(_CAT_HEREDOC, text):
                return self._message(heredoc["body"], after_option, node.parent)
            case "string":
                return self._string(node)
            case "concatenation" | "command_name":
                if re.search(r"\{", text) and re.search(r"(?s)^(?=.*\{).*(,|\.\.)", without_quoted(text)):
                    self.obstacles.append(_BRACES)
                after_option = text.startswith("-")
                return "".join(
                    self.value(part, embedded=embedded, after_option=after_option) for part in node.children
                )
            case "simple_expansion":
                return self._variable(text, embedded)
            case "arithmetic_expansion" if re.fullmatch(r"\$\(\([\d\s+*/%()-]*\)\)", text):
                return text
            case "command_substitution" if embedded:
                pass
            case _:
                self.obstacles.append(
                    _UNKNOWN.get(node.type, Obstacle("syntax", "a word that is not analysed"))
                )
        self.nested += node.named_children if node.type.endswith("substitution") else _substitutions(node)
        return text

    def assign(self, node: Node, *, lasting: bool) -> str:
        """Read NAME=value. A lasting assignment is one that later commands of the line see."""
        name, _, typed = text_of(node).partition("=")
        right = node.child_by_field_name("value")
        value = self.value(right, embedded=True) if right else ""
        if not name.isidentifier() or re.search(r"(^|:)~", without_quoted(typed)):
            self.obstacles.append(Obstacle("syntax", "an assignment that is not analysed"))
        if lasting:
            self.variables[name] = None if re.search(r"[$`]", value) else value
        return f"{name}={value}"

    def _variable(self, text: str, embedded: bool) -> str:
        name = text[1:]
        if name[:1].isspace():  # the grammar takes "$ b" for a variable
            return text
        if (known := self.variables.get(name)) is not None:
            self.obstacles.append(Obstacle("variable", "a variable that it sets and then uses", is_late=True))
            return known
        if name == "HOME":
            return self.home
        if not embedded or not (
            name in self.variables or name in data.load("rules/shell.yaml")["shell_variables"]
        ):
            self.obstacles.append(VARIABLE)
        return text

    def _message(self, body: str, after_option: bool, parent: Node | None) -> str:
        """`"$(cat <<'EOF' ...)"`, as a commit message is passed. Rules never see a body of several lines."""
        is_long = "\n" in body
        stands_alone = parent is None or parent.type != "concatenation"
        if re.match(r"-\S", body) or not (stands_alone if is_long else after_option):
            self.obstacles.append(SUBSTITUTION)
        return UNSEEN if is_long else body

    def _string(self, node: Node) -> str:
        """A run-time value passes in a string that has text of its own and does not start like an option."""
        source, at = node.text or b"", 1
        value, literal, unknown = "", "", None
        for part in (part for part in node.named_children if part.type != "string_content"):
            before = _unescaped(source[at : part.start_byte - node.start_byte])
            typed = text_of(part).lstrip()
            before += text_of(part).removesuffix(typed)
            at = part.end_byte - node.start_byte
            if re.match(r"\$\(cat <<", typed):
                self.obstacles.append(SUBSTITUTION)
            if part.type == "simple_expansion":
                piece = self._variable(typed, embedded=True)
            else:
                piece = self.value(part, embedded=True).lstrip()
            if piece == typed != "$HOME" and not typed.startswith("$ "):
                unknown = SUBSTITUTION if part.type == "command_substitution" else VARIABLE
            value, literal = value + before + piece, literal + before
        rest = _unescaped(source[at:-1])
        if unknown and (len(literal + rest) < 2 or value.startswith("-")):
            self.obstacles.append(unknown)
        return value + rest


def _unescaped(quoted: bytes) -> str:
    return re.sub(r'\\([$`"\\])|\\\n', r"\1", quoted.decode(errors="replace"))


def _substitutions(node: Node) -> list[Node]:
    """The statements of the outermost substitutions below a node."""
    found, pending = [], node.named_children[::-1]
    while pending:
        child = pending.pop()
        if child.type.endswith("substitution"):
            found += child.named_children
        else:
            pending += child.named_children[::-1]
    return found
