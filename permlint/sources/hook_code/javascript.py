"""Puts JavaScript and TypeScript into Python's syntax tree, so that one interpreter follows all three."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from permlint.sources.hook_code.facts import Unreadable
from permlint.sources.hook_code.values import Listing

_COMPARISONS: dict[str, type[ast.cmpop]] = {
    **dict.fromkeys(("==", "==="), ast.Eq),
    **dict.fromkeys(("!=", "!=="), ast.NotEq),
    **{">": ast.Gt, ">=": ast.GtE, "<": ast.Lt, "<=": ast.LtE, "in": ast.In},
}
_LITERALS = {"true": True, "false": False, "null": None, "undefined": None}
_FUNCTIONS = ("arrow_function", "function_expression", "method_definition", "generator_function")
_TRANSPARENT = ("parenthesized_expression", "await_expression", "as_expression", "satisfies_expression")
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "this")


@cache
def _grammar() -> Language:
    """TypeScript's grammar reads JavaScript too."""
    return Language(tree_sitter_typescript.language_typescript())


def translate(listing: Listing) -> ast.Module:
    root = Parser(_grammar()).parse(listing.data).root_node
    if root.has_error:
        raise Unreadable("permlint cannot parse it as JavaScript or TypeScript", listing.place)
    return ast.Module(_block(root), [])


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _at(node: Node, tree: Any) -> Any:
    """The whole file counts as one line."""
    tree.lineno, tree.col_offset, tree.end_lineno, tree.end_col_offset = 1, node.start_byte, 1, node.end_byte
    return tree


def _block(node: Node | None) -> list[Any]:
    nodes = _parts(node) if node and node.type in ("program", "statement_block", "else_clause") else [node]
    return _hoisted([one for one in nodes if one])


def _hoisted(nodes: Sequence[Node]) -> list[Any]:
    statements = [_at(node, one) for node in nodes for one in _statements(node)]
    return sorted(statements, key=lambda one: not isinstance(one, ast.FunctionDef))


def _declared(name: str, value: Any) -> ast.AnnAssign:
    return ast.AnnAssign(ast.Name(name), ast.Name(""), value, 1)


def _bound(pattern: Node, value: Any) -> Iterator[Any]:
    """The declarations that a pattern makes."""
    field = pattern.child_by_field_name
    if pattern.type in _NAMES:
        yield _declared(_text(pattern), value)
    elif pattern.type in ("assignment_pattern", "object_assignment_pattern"):
        yield from _bound(_parts(pattern)[0], ast.BoolOp(ast.Or(), [value, _expression(field("right"))]))
    elif pattern.type in ("object_pattern", "array_pattern"):
        whole = f"whole at {pattern.start_byte}"
        yield _declared(whole, value)
        for at, part in enumerate(_parts(pattern)):
            key = part.child_by_field_name("key") or part.child_by_field_name("left") or part
            index = ast.Constant(_text(key).strip("'\"") if pattern.type == "object_pattern" else at)
            member = (
                ast.Attribute(ast.Name(whole), index.value)
                if isinstance(index.value, str)
                else ast.Subscript(ast.Name(whole), index)
            )
            if part.type == "rest_pattern":
                yield _declared(_text(part)[3:], ast.Name(whole))
            else:
                yield from _bound(part.child_by_field_name("value") or part, _at(key, member))


def _statements(node: Node) -> Iterator[Any]:
    field, parts = node.child_by_field_name, _parts(node)
    match node.type:
        case "expression_statement":
            yield ast.Expr(_expression(parts[0]))
        case "lexical_declaration" | "variable_declaration":
            for part in parts:
                yield from _bound(_parts(part)[0], _expression(part.child_by_field_name("value")))
        case "if_statement":
            yield ast.If(
                _expression(field("condition")), _block(field("consequence")), _block(field("alternative"))
            )
        case "for_in_statement":
            body = [*_bound(field("left") or node, ast.Name("item")), *_block(field("body"))]
            yield ast.For(ast.Name("item"), _expression(field("right")), body, [])
        case "for_statement" | "while_statement" | "do_statement":
            yield from _block(field("initializer"))
            counted = node.type == "for_statement" and re.match(
                r"(?:let|var) (\w+)", _text(field("initializer"))
            )
            yield from [_declared(counted[1], ast.Name("index"))] if counted else []
            test = _expression(field("condition")) if node.type == "while_statement" else ast.Constant(True)
            yield ast.While(test, _block(field("body")), [])
        case "switch_statement":
            yield ast.While(
                ast.Constant(True), [_switch(_expression(field("value")), _parts(field("body")))], []
            )
        case "try_statement":
            handler, final = field("handler"), field("finalizer")
            name = _text(handler and handler.child_by_field_name("parameter")) or None
            handlers = [ast.ExceptHandler(None, name, _block(_parts(handler)[-1]))] if handler else []
            yield ast.Try(_block(field("body")), handlers, [], _block(_parts(final)[0]) if final else [])
        case "return_statement":
            yield ast.Return(_expression(parts[0]) if parts else None)
        case "throw_statement":
            yield ast.Raise(_expression(parts[0]))
        case "break_statement" | "continue_statement":
            yield ast.Break()
        case "function_declaration" | "generator_function_declaration" | "method_definition":
            yield ast.FunctionDef(_text(field("name")), *_function(node), [])
        case "public_field_definition" | "enum_assignment":
            yield _declared(_text(field("name")), _expression(field("value")))
        case "class_declaration" | "enum_declaration":
            bases = [ast.Name(name) for name in re.findall(r"^[^{]*extends (\w+)", _text(node))]
            yield ast.ClassDef(_text(field("name")), list(bases), [], _hoisted(_parts(field("body"))), [])
        case "import_statement" | "export_statement":
            yield from _exchange(node)
        case "statement_block":
            yield from _block(node)
        case "labeled_statement":
            yield from _block(parts[-1])


def _switch(subject: Any, cases: Sequence[Node]) -> ast.Match:
    arms, patterns, default = [], list[Any](), []
    for case in cases:
        value, body = case.child_by_field_name("value"), _hoisted(case.children_by_field_name("body"))
        if value is None:
            patterns, default = [], [ast.match_case(ast.MatchAs(), None, body)]
            continue
        patterns.append(ast.MatchValue(_expression(value)))
        if body:
            arms.append(ast.match_case(ast.MatchOr(list(patterns)), None, body))
            patterns = []
    return ast.Match(subject, [*arms, *default])


def _exchange(node: Node) -> Iterator[Any]:
    """An import or an export."""
    field = node.child_by_field_name
    module = ast.Call(ast.Name("require"), [_expression(field("source"))], [])
    if declaration := field("declaration"):
        yield from _statements(declaration)
        if node.children[1].type == "default":
            yield _declared("default", ast.Name(_text(declaration.child_by_field_name("name"))))
    elif value := field("value"):
        yield _declared("default", _expression(value))
    elif _text(node).startswith("export * from"):
        yield ast.ImportFrom(_text(field("source"))[1:-1], [ast.alias("*")], 0)
    elif field("source") and not _text(node).startswith("import type"):
        pending = _parts(node)[:-1]
        for part in pending:
            if part.type == "identifier":
                yield _declared(_text(part), module)
            elif name := part.child_by_field_name("name"):
                yield _declared(_text(_parts(part)[-1]), ast.Attribute(module, _text(name)))
            else:
                pending += _parts(part)


def _function(node: Node) -> tuple[ast.arguments, Any]:
    field, names, start = node.child_by_field_name, [], list[Any]()
    rest = None
    for at, parameter in enumerate(_parts(field("parameters")) or node.children_by_field_name("parameter")):
        pattern, name = parameter.child_by_field_name("pattern") or parameter, f"parameter {at}"
        value: Any = ast.Name(name)
        if default := parameter.child_by_field_name("value"):
            value = ast.IfExp(
                ast.Compare(value, [ast.Is()], [ast.Constant(None)]), _expression(default), value
            )
        if pattern.type == "rest_pattern":
            rest = ast.arg(_text(pattern)[3:])
        else:
            names.append(ast.arg(name))
            start += _bound(pattern, value)
    body = field("body")
    statements = _block(body) if body and body.type == "statement_block" else [ast.Return(_expression(body))]
    return ast.arguments([], names, rest, [], [], None, []), [*start, *statements]


def _expression(node: Node | None) -> Any:
    return _at(node, _bare_expression(node)) if node else ast.Constant(None)


def _bare_expression(node: Node) -> Any:
    field, parts, kind = node.child_by_field_name, _parts(node), node.type
    operator = _text(field("operator"))
    match kind:
        case _ if kind in _LITERALS:
            return ast.Constant(_LITERALS[kind])
        case _ if kind in _NAMES or kind in ("meta_property", "import"):
            return ast.Name("require" if kind == "import" else _text(node))
        case _ if kind in _TRANSPARENT or kind in (
            "non_null_expression",
            "spread_element",
            "template_substitution",
        ):
            return ast.Await(_expression(parts[0]))
        case _ if kind in _FUNCTIONS:
            return ast.Lambda(*_function(node))
        case "number":
            return ast.Constant(int(text) if (text := _text(node)).isdecimal() and len(text) < 10 else 0.5)
        case "string" | "template_string":
            pieces = [_expression(part) for part in parts]
            is_plain = all(isinstance(piece, ast.Constant) for piece in pieces)
            return (
                ast.Constant("".join(piece.value for piece in pieces)) if is_plain else ast.JoinedStr(pieces)
            )
        case "string_fragment":
            return ast.Constant(_text(node))
        case "escape_sequence":
            return ast.Constant({"\\n": "\n", "\\t": "\t"}.get(_text(node), _text(node)[1:]))
        case "regex":
            return ast.Constant("(?i)" * ("i" in _text(field("flags"))) + _text(field("pattern")))
        case "array":
            return ast.List(list(map(_expression, parts)))
        case "object":
            keys = [
                part.child_by_field_name("key") or part.child_by_field_name("name") or part for part in parts
            ]
            values = [_expression(part.child_by_field_name("value") or part) for part in parts]
            return ast.Dict(list(map(_key, keys)), values)
        case "member_expression":
            return ast.Attribute(_expression(field("object")), _text(field("property")))
        case "subscript_expression":
            return ast.Subscript(_expression(field("object")), _expression(field("index")))
        case "call_expression" | "new_expression":
            callee = _expression(field("function") or field("constructor"))
            return ast.Call(callee, list(map(_expression, _parts(field("arguments")))), [])
        case "ternary_expression":
            return ast.IfExp(*map(_expression, parts[:3]))
        case "assignment_expression":
            return ast.NamedExpr(_expression(parts[0]), _expression(parts[1]))
        case "augmented_assignment_expression" | "update_expression":
            more = _expression(parts[1]) if parts[1:] else ast.Constant(1)
            return ast.NamedExpr(
                _expression(parts[0]), _operation(operator[:-1], _expression(parts[0]), more)
            )
        case "unary_expression" if operator in ("!", "-", "void"):
            return ast.UnaryOp(
                {"!": ast.Not(), "-": ast.USub()}.get(operator, ast.UAdd()), _expression(parts[0])
            )
        case "binary_expression" if _text(field("left")).startswith("typeof ") and operator in _COMPARISONS:
            test = ast.Call(ast.Name("isinstance"), [], [])
            return ast.UnaryOp(ast.Not(), test) if operator[0] == "!" else test
        case "binary_expression":
            return _operation(operator, _expression(field("left")), _expression(field("right")))
    return ast.Slice(ast.Tuple(list(map(_expression, parts))))


def _key(node: Node) -> Any:
    if node.type == "spread_element":
        return None
    return (
        _expression(node) if node.type in ("string", "computed_property_name") else ast.Constant(_text(node))
    )


def _operation(operator: str, left: Any, right: Any) -> Any:
    if operator in ("&&", "||", "??"):
        return ast.BoolOp(ast.And() if operator == "&&" else ast.Or(), [left, right])
    if operator in _COMPARISONS:
        return ast.Compare(left, [_COMPARISONS[operator]()], [right])
    return ast.BinOp(left, ast.Add() if operator == "+" else ast.Sub(), right)
