"""The conditions of `test`, `[`, `[[` and `((`."""

from collections.abc import Iterator, Sequence
from functools import partial

from tree_sitter import Node

from permlint.sources.hook_code.shell_words import ShellWords
from permlint.sources.hook_code.values import FALSE, TRUE, Constant, Value, joined, text_of

_EXPRESSIONS = ("binary_expression", "unary_expression", "parenthesized_expression")


def condition_in(shell: ShellWords, node: Node) -> Value:
    """The grammar binds the operators wrongly, so the words are taken out of it and read again."""
    words: list[Value] = []
    end = None
    for leaf in _leaves(node.children[1:-1]):
        value = shell.word(leaf)
        is_glued = leaf.start_byte == end and leaf.is_named and node.type == "test_command"
        words.append(joined([words.pop(), value], shell.spot(leaf)) if is_glued else value)
        end = leaf.end_byte if leaf.is_named else None
    return condition(shell, words)


def _leaves(nodes: Sequence[Node]) -> Iterator[Node]:
    for node in nodes:
        if node.type != "comment":
            yield from _leaves(node.children) if node.type in _EXPRESSIONS else [node]


def condition(shell: ShellWords, words: Sequence[Value]) -> Value:
    world, texts = shell.world, [text_of(word) for word in words]
    for operators in (("||", "-o"), ("&&", "-a")):
        depth = 0
        for at, text in enumerate(texts):
            depth += (text == "(") - (text == ")")
            if text in operators and depth == 0 and 0 < at < len(words) - 1:
                left, right = condition(shell, words[:at]), partial(condition, shell, words[at + 1 :])
                if "||" in operators:
                    return world.branch(left, lambda: TRUE, right)
                return world.branch(left, right, lambda: FALSE)
    match texts:
        case ["!", _, *_]:
            return world.negated(condition(shell, words[1:]))
        case ["(", *_, ")"]:
            return condition(shell, words[1:-1])
        case [_] | ["-n", _]:
            return words[-1]
        case ["-z", _]:
            return world.negated(words[1])
        case ["-t", _]:
            return FALSE
        case ["-x", _]:
            return world.test("", "missing", usually=True)
        case [_, _]:
            return world.test("other", "other")
        case [_, operator, _, *_]:
            return _comparison(shell, words[0], operator, joined(words[2:]))
    return Value(*words)


def _comparison(shell: ShellWords, left: Value, operator: str, right: Value) -> Value:
    world = shell.world
    match operator:
        case "=" | "==" | "-eq":
            return shell.fitting(left, right)
        case "!=" | "-ne":
            return world.negated(shell.fitting(left, right))
        case "=~":
            return world.search(left, right)
        case "-gt" | ">" | "-ge" | ">=":
            return world.exceeds(left, right, operator in ("-ge", ">="))
        case "-le" | "<=" | "-lt" | "<":
            return world.negated(world.exceeds(left, right, operator in ("-lt", "<")))
    return Value(left, right, Constant(""))
