"""The value of an expression in Python's syntax tree."""

import ast
import re
from collections.abc import Sequence
from functools import lru_cache, partial, reduce
from typing import Any

from permlint.sources.hook_code import library
from permlint.sources.hook_code.flow import Step
from permlint.sources.hook_code.names import External, Function, Namespace
from permlint.sources.hook_code.values import (
    EMPTY,
    FALSE,
    HOLE,
    NOTHING,
    TRUE,
    UNKNOWN,
    Constant,
    Either,
    Listing,
    Record,
    Series,
    Spot,
    Taken,
    Template,
    Value,
    filled,
    joined,
    text_of,
)
lazy from permlint.sources.hook_code.launch import Launcher


class Expressions:
    def __init__(
        self, launcher: Launcher, listing: Listing, arguments: Sequence[Value], is_javascript: bool
    ) -> None:
        self.launcher, self.world = launcher, launcher.world
        self.arguments, self.is_javascript = arguments, is_javascript
        self.main = self.scope = Namespace(listing)

    def block(self, statements: Sequence[Any]) -> Value:
        raise NotImplementedError

    def invoke(self, function: Function, arguments: Sequence[Value], named: dict[str, Value]) -> Value:
        raise NotImplementedError

    def attempt(self, body: Step, handlers: Sequence[Any]) -> Value:
        raise NotImplementedError

    def module(self, name: str) -> Value:
        raise NotImplementedError

    def exit(self, status: Value, spot: Spot) -> Value:
        raise NotImplementedError

    def spot(self, node: Any) -> Spot:
        listing = self.scope.listing
        starts = _line_starts(listing)
        start = starts[getattr(node, "lineno", 1) - 1] + getattr(node, "col_offset", 0)
        end = starts[(getattr(node, "end_lineno", 0) or 1) - 1] + (getattr(node, "end_col_offset", 0) or 0)
        return listing.spot(start, end)

    def define(self, scope: Namespace, name: str, value: Value) -> Value:
        scope.names.add(name)
        self.world.state.variables[scope, name] = value
        return value

    def _holder(self, name: str) -> Namespace | None:
        scope: Namespace | None = self.scope
        while scope and (name not in scope.names or (scope.is_class and scope is not self.scope)):
            scope = scope.outer
        return scope

    def function(self, node: Any) -> Value:
        self.scope.is_captured = True
        return Function(node, self.scope)

    def assign(self, target: Any, value: Value, declares: bool = False) -> Value:
        match target:
            case ast.Name(name):
                is_shared = name in self.scope.shared or (self.is_javascript and not declares)
                self.define((is_shared and self._holder(name)) or self.scope, name, value)
            case ast.Tuple(parts) | ast.List(parts):
                for at, part in enumerate(parts):
                    self.assign(part, self._item(value, Constant(at), self.spot(part)), declares)
            case ast.Attribute(holder, key):
                self._store(holder, key, value)
            case ast.Subscript(holder, key):
                self._store(holder, text_of(self.value(key)), value)
        return value

    def _store(self, written: Any, key: str, value: Value) -> None:
        holder = self.value(written)
        if isinstance(holder, Namespace):
            self.define(holder, key, value)
        elif isinstance(holder, External):
            self.world.state.variables[f"{holder.name}.{key}".removeprefix("os.environ.")] = value
            if holder.name in ("module", "exports", "module.exports"):
                members = (
                    value.members if holder.name == "module" and isinstance(value, Record) else {key: value}
                )
                for name, member in members.items():
                    self.define(self.scope, name, member)
        else:
            self.change(
                written, self.world.each(holder, lambda one: library.updated(one, Record({key: value}, None)))
            )

    def change(self, written: Any, value: Value) -> None:
        """A list or a dictionary is changed in place."""
        if isinstance(written, ast.Name):
            self.define(self._holder(written.id) or self.scope, written.id, value)
        else:
            self.assign(written, value)

    def value(self, node: Any) -> Value:
        world = self.world
        world.spend()
        match node:
            case ast.Constant(str() | int() | float() | None as known):
                world.refusals += known in ("deny", "block", "ask")
                return Constant(known, self.spot(node))
            case ast.Name(name):
                holder = self._holder(name)
                return world.state.variables.get((holder, name), UNKNOWN) if holder else External(name)
            case ast.Attribute(holder, name):
                return self.attribute(self.value(holder), name, self.spot(node))
            case ast.Subscript(holder, key):
                return self._item(self.value(holder), self.value(key), self.spot(node))
            case ast.Call():
                return self._call(node)
            case ast.Dict():
                return self._record(node)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return Series(map(self.value, items))
            case ast.JoinedStr(parts):
                return joined(map(self.value, parts), self.spot(node))
            case ast.FormattedValue(inner) | ast.Await(inner) | ast.Starred(inner):
                return self.value(inner)
            case ast.NamedExpr(target, inner):
                return self.assign(target, self.value(inner))
            case ast.Lambda():
                return self.function(node)
            case ast.IfExp(test, body, orelse):
                return world.branch(self.value(test), partial(self.value, body), partial(self.value, orelse))
            case ast.BoolOp(operator, operands):
                return self._logic(isinstance(operator, ast.Or), operands)
            case ast.UnaryOp(ast.Not(), operand):
                return world.negated(self.value(operand))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return Constant(-number, self.spot(node))
            case ast.Compare(left, [operator], [right]):
                return self._comparison(self.value(left), operator, self.value(right))
            case ast.BinOp(left, ast.Add(), right):
                return self.added(self.value(left), self.value(right), self.spot(node))
            case ast.BinOp(ast.Constant(str(pattern)), ast.Mod(), right):
                values = self.value(right)
                return filled(
                    pattern, r"%\w", values.items if isinstance(values, Series) else [values], self.spot(node)
                )
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                return self._comprehension(node.elt, node.generators)
            case ast.Yield() | ast.YieldFrom():
                self.scope.is_captured = True
                self.define(self.scope, "yield", UNKNOWN)
        return Value(*(self.value(one) for one in ast.iter_child_nodes(node) if isinstance(one, ast.expr)))

    def attribute(self, holder: Value, name: str, spot: Spot) -> Value:
        def member(one: Value) -> Value:
            if isinstance(one, Namespace):
                owner = next((scope for scope in (one, *one.classes) if name in scope.names), None)
                found = self.world.state.variables.get((owner, name), Value(one))
                if isinstance(found, Function) and owner and owner.is_class:
                    decorators = [
                        getattr(each, "id", "") for each in getattr(found.node, "decorator_list", ())
                    ]
                    found = Function(found.node, found.scope, None if "staticmethod" in decorators else one)
                    return self.invoke(found, [], {}) if "property" in decorators else found
                return found
            if isinstance(one, External):
                return library.attribute(self, one, name, spot)
            if name in ("length", "size", "value") and not isinstance(one, Record):
                return library.length(one) if name != "value" else one
            return self.world.member(one, name, spot) if self.is_javascript else Value(one)

        return self.world.each(holder, member)

    def _item(self, holder: Value, key: Value, spot: Spot) -> Value:
        def item(one: Value) -> Value:
            match one, key:
                case Series(items), Constant() if isinstance(key.value, int) and 0 <= key.value < len(items):
                    return items[key.value]
                case External(), _:
                    return library.attribute(self, one, text_of(key), spot)
                case Record(), _ if HOLE in text_of(key) and any(
                    isinstance(f, Function) for f in one.members.values()
                ):
                    return self.world.either(
                        (f, self.world.options(UNKNOWN)[0][1]) for f in one.members.values()
                    )
                case _, Constant(str(name)):
                    return self.world.member(one, name, spot)
            return Value(one, key)

        return self.world.each(holder, item)

    def item_of(self, values: Value, node: Any) -> Value:
        if library.is_stdin(values):
            return self.world.stdin(self.spot(node))

        def item(one: Value) -> Value:
            if (
                isinstance(one, Series)
                and one.items
                and all(isinstance(each, Function) for each in one.items)
            ):
                return Either([(each, self.world.options(UNKNOWN)[0][1]) for each in one.items])
            return Value(one)

        return item(values)

    def _record(self, node: ast.Dict) -> Value:
        record: Value = Record({}, self.spot(node))
        for key, written in zip(node.keys, node.values, strict=True):
            value = self.value(written)
            record = library.updated(
                record, Record({text_of(self.value(key)): value}, None) if key else value
            )
        return record

    def added(self, left: Value, right: Value, spot: Spot) -> Value:
        match left, right:
            case _, Constant() if isinstance(right.value, int) and right.value > 0 and not left.intakes:
                return Constant(right.value)  # a counter
            case Series(items), Series(more):
                return Series((*items, *more))
            case Series(()), _:
                return right
        is_text = any(isinstance(one, Constant | Template | Taken) for one in (left, right))
        return joined([left, right], spot) if is_text else Value(left, right)

    def _logic(self, is_or: bool, operands: Sequence[Any]) -> Value:
        world, first = self.world, self.value(operands[0])
        if len(operands) == 1:
            return first
        rest = partial(self._logic, is_or, operands[1:])
        if (
            is_or
            and any(isinstance(one, Taken) for one, _ in world.options(first))
            and not isinstance(operands[1], ast.Compare | ast.UnaryOp)
        ):
            return world.fallback(first, rest())

        def kept(side: Constant) -> Value:
            """The first operand, on the side of the test where it is the result."""
            own = world.each(first, lambda one: one if world.truth(one) is side else side)
            return own if is_or else world.each(own, lambda one: one if isinstance(one, Constant) else FALSE)

        if is_or:
            return world.branch(first, partial(kept, TRUE), rest)
        return world.branch(first, rest, partial(kept, FALSE))

    def _comparison(self, left: Value, operator: ast.cmpop, right: Value) -> Value:
        world = self.world
        match operator:
            case ast.Eq() | ast.Is() | ast.NotEq() | ast.IsNot():
                if isinstance(left, External) and left.name == "require.main":
                    result: Value = TRUE if self.scope is self.main else FALSE
                else:
                    result = world.equal(left, right)
                return result if isinstance(operator, ast.Eq | ast.Is) else world.negated(result)
            case ast.In():
                return library.contains(world, right, left)
            case ast.NotIn():
                return world.negated(library.contains(world, right, left))
            case ast.Gt() | ast.GtE():
                return world.exceeds(left, right, isinstance(operator, ast.GtE))
        return world.negated(world.exceeds(left, right, isinstance(operator, ast.Lt)))

    def _comprehension(self, element: Any, generators: Sequence[ast.comprehension]) -> Value:
        """A list with one item that stands for all."""
        for generator in generators:
            self.assign(generator.target, self.item_of(self.value(generator.iter), generator.iter), True)
        tests = [test for generator in generators for test in generator.ifs]
        test = self._logic(False, tests) if tests else TRUE
        return self.world.branch(test, lambda: Series([self.value(element)]), lambda: Series(()))

    def _call(self, node: ast.Call) -> Value:
        written, spot = node.func, self.spot(node)
        if isinstance(written, ast.Attribute) and written.attr == "catch" and node.args:
            handler = ast.ExceptHandler(
                None, None, [ast.Expr(ast.Call(node.args[0], [ast.Name("error")], []))]
            )
            return self.attempt(partial(self.value, written.value), [handler])
        receiver = self.value(written.value) if isinstance(written, ast.Attribute) else None
        arguments = list(map(self.value, node.args))
        named = {keyword.arg or HOLE: self.value(keyword.value) for keyword in node.keywords}
        if receiver is None or not isinstance(written, ast.Attribute):
            return self.call(self.value(written), arguments, named, spot)
        call = library.LibraryCall(self, written.attr, arguments, named, spot)
        if (changed := library.mutation(call, receiver)) is not None:
            self.change(written.value, changed)
            return NOTHING
        owners = [
            (one, route)
            for one, route in self.world.options(receiver)
            if isinstance(one, Namespace | External)
            or (isinstance(one, Record) and isinstance(one.members.get(written.attr), Function))
        ]
        if owners and written.attr != "then":
            return self.call(self.attribute(owners[0][0], written.attr, spot), arguments, named, spot)
        return library.method(call, receiver)

    def call(self, callee: Value, arguments: Sequence[Value], named: dict[str, Value], spot: Spot) -> Value:
        world = self.world
        match callee:
            case Function():
                return self.invoke(callee, arguments, named)
            case Namespace() if callee.is_class:
                return self._instance(callee, arguments, named)
            case Namespace() if {"default", "exports"} & callee.names:
                name = "default" if "default" in callee.names else "exports"
                return self.call(self.attribute(callee, name, spot), arguments, named, spot)
            case External(name):
                return library.function(library.LibraryCall(self, name, arguments, named, spot), callee)
            case Either() if known := [one for one, _ in world.options(callee) if isinstance(one, Function)]:
                steps = [partial(self.invoke, one, arguments, named) for one in dict.fromkeys(known)]
                return reduce(
                    lambda rest, step: partial(world.branch, UNKNOWN, step, rest), steps[1:], steps[0]
                )()
        return library.unknown(library.LibraryCall(self, "", arguments, named, spot), callee)

    def _instance(self, kind: Namespace, arguments: Sequence[Value], named: dict[str, Value]) -> Value:
        instance = Namespace(kind.listing)
        instance.classes, instance.kinds = (kind, *kind.classes), kind.kinds
        instance.words = Value(*arguments).words
        start = self.attribute(
            instance, "constructor" if self.is_javascript else "__init__", kind.listing.spot(0, 0)
        )
        if isinstance(start, Function):
            self.invoke(start, arguments, named)
        else:
            for name, value in (dict(zip(kind.fields, arguments, strict=False)) | named).items():
                self.define(instance, name, value or EMPTY)
        return instance


@lru_cache(maxsize=32)
def _line_starts(listing: Listing) -> list[int]:
    return [0, *(end.end() for end in re.finditer(rb"\r\n?|\n", listing.data))]
