"""Follows the statements of a Python script, or of JavaScript that has been put into Python's syntax tree."""

import ast
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from permlint.sources.hook_code.expressions import Expressions
from permlint.sources.hook_code.flow import End, FlowState, Step
from permlint.sources.hook_code.modules import find_module, tree_of
from permlint.sources.hook_code.names import External, Function, Namespace
from permlint.sources.hook_code.values import (
    NOTHING,
    TRUE,
    UNKNOWN,
    ZERO,
    Constant,
    Either,
    Listing,
    Record,
    Series,
    Spot,
    Value,
    text_of,
)

_DEEPEST_CALL = 16
EXIT_CODE = "process.exitCode"


class _Thrown(NamedTuple):
    kinds: tuple[str, ...]
    value: Value  # for SystemExit, the status
    spot: Spot | None  # None for a failure that the script did not raise itself


class Interpreter(Expressions):
    def run(self) -> Value:
        self._returns: list[End] = []
        self._breaks: list[End] = []
        self._tries: list[list[tuple[list[End], _Thrown]]] = []
        self._handling = _Thrown(("Exception",), UNKNOWN, None)
        self._modules: dict[str, Namespace] = {}
        self._calls: list[Any] = []
        self._load(self.scope)
        code = self.world.state.variables.get(EXIT_CODE)
        return self.world.status(code, self.scope.listing.spot(0, 0), "status") if code else ZERO

    def _load(self, module: Namespace) -> Namespace:
        self._modules[module.listing.name] = module
        self.define(module, "__name__", Constant("__main__" if module is self.main else "module"))
        tree = tree_of(module.listing, self.is_javascript)
        self._within(module, lambda: self.block(tree.body))
        return module

    def _within(self, scope: Namespace, body: Step) -> Value:
        outer = self.scope, self._returns
        self.scope, self._returns = scope, []
        try:
            return self.world.enclosed(self._returns, body)
        finally:
            self.scope, self._returns = outer

    def module(self, name: str) -> Value:
        listing: Listing | None = find_module(self.launcher, self.scope.listing, name, self.is_javascript)
        if listing is None:
            return External(name.removeprefix("node:"))
        return self._modules.get(listing.name) or self._load(Namespace(listing))

    def invoke(self, function: Function, arguments: Sequence[Value], named: dict[str, Value]) -> Value:
        node, world = function.node, self.world
        if node in self._calls or len(self._calls) > _DEEPEST_CALL or not world.state.is_alive:
            return Value(*arguments)
        scope, signature = Namespace(function.scope.listing, function.scope), node.args
        given = [*([function.receiver] if function.receiver and not self.is_javascript else ()), *arguments]

        def run() -> Value:
            listed = [*signature.posonlyargs, *signature.args]
            defaults = [*[None] * (len(listed) - len(signature.defaults)), *signature.defaults]
            parameters = zip(
                [*listed, *signature.kwonlyargs], [*defaults, *signature.kw_defaults], strict=True
            )
            for at, (parameter, default) in enumerate(parameters):
                value = given[at] if at < min(len(given), len(listed)) else named.get(parameter.arg)
                absent = NOTHING if self.is_javascript else UNKNOWN
                self.define(scope, parameter.arg, value or (self.value(default) if default else absent))
            if signature.vararg:
                self.define(scope, signature.vararg.arg, Series(given[len(listed) :]))
            if signature.kwarg:
                self.define(scope, signature.kwarg.arg, Record(named, None))
            if function.receiver and self.is_javascript:
                self.define(scope, "this", function.receiver)
            return self.block(node.body) if isinstance(node.body, list) else self.value(node.body)

        self._calls.append(node)
        try:
            result = self._within(scope, run)
        finally:
            self._calls.pop()
        for name in () if scope.is_captured else scope.names:
            world.state.variables.pop((scope, name), None)
        return UNKNOWN if (scope, "yield") in world.state.variables else result

    def exit(self, status: Value, spot: Spot) -> Value:
        status = self.world.status(status, spot, "status")
        if self.is_javascript:
            return self.world.exit(status)
        return self._throw(_Thrown(("SystemExit",), status, spot))

    def _throw(self, thrown: _Thrown) -> Value:
        world = self.world
        if self._tries:
            ends: list[End] = []
            world.exits += 1
            world.leave(ends)
            self._tries[-1] += [(ends, thrown)] if ends else []
            return UNKNOWN
        if "SystemExit" in thrown.kinds:
            return world.exit(thrown.value)
        return world.exit(world.status(thrown.value, thrown.spot, "exception") if thrown.spot else TRUE)

    def block(self, statements: Sequence[Any]) -> Value:
        for statement in statements:
            if self.world.state.is_alive:
                self._statement(statement)
        return NOTHING

    def _statement(self, node: Any) -> None:
        world = self.world
        world.spend()
        match node:
            case ast.Expr(expression):
                self.value(expression)
            case ast.Assign(targets, written):
                value = self.value(written)
                for target in targets:
                    self.assign(target, value)
            case ast.AnnAssign(target, _, written) if written:
                self.assign(target, self.value(written), declares=True)
            case ast.AnnAssign(ast.Name(name)) if self.scope.is_class:
                self.define(self.scope, name, UNKNOWN)
            case ast.AugAssign(target, _, written):
                self.assign(target, self.added(self.value(target), self.value(written), self.spot(node)))
            case ast.Return(written):
                world.leave(self._returns, self.value(written) if written else NOTHING)
            case ast.If(test, body, orelse):
                world.branch(self.value(test), partial(self.block, body), partial(self.block, orelse))
            case ast.For(target, iterable, body, orelse) | ast.AsyncFor(target, iterable, body, orelse):
                values = self.value(iterable)
                self._loop(
                    values,
                    lambda: self.assign(target, self.item_of(values, node)) and self.block(body),
                    orelse,
                )
            case ast.While(test, body, orelse):
                self._loop(self.value(test), partial(self.block, body), orelse)
            case ast.Break() | ast.Continue():
                world.leave(self._breaks)
            case ast.With(items, body) | ast.AsyncWith(items, body):
                for item in items:
                    value = self.value(item.context_expr)
                    if item.optional_vars:
                        self.assign(item.optional_vars, value)
                self.block(body)
            case ast.Try() | ast.TryStar():
                self.attempt(partial(self.block, node.body), node.handlers, node.orelse, node.finalbody)
            case ast.Raise(written):
                self._raise(written, self.spot(node))
            case ast.Assert(test, message):
                thrown = _Thrown(
                    ("AssertionError",), self.value(message) if message else UNKNOWN, self.spot(node)
                )
                world.branch(world.negated(self.value(test)), partial(self._throw, thrown))
            case ast.Match(subject, cases):
                self._match(self.value(subject), cases)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                self.define(self.scope, name, self.function(node))
            case ast.ClassDef():
                self._class(node)
            case ast.Global(names) | ast.Nonlocal(names):
                self.scope.shared.update(names)
            case ast.Import(aliases):
                for alias in aliases:
                    name = alias.name if alias.asname else alias.name.partition(".")[0]
                    self.define(self.scope, alias.asname or name, self.module(name))
            case ast.ImportFrom(module, aliases, level):
                self._import("." * level + (module or ""), aliases, self.spot(node))

    def _import(self, name: str, aliases: Sequence[ast.alias], spot: Spot) -> None:
        module = self.module(name)
        for alias in aliases:
            if alias.name == "*" and isinstance(module, Namespace):
                for member in list(module.names - {"__name__"}):
                    self.define(self.scope, member, self.attribute(module, member, spot))
                continue
            value = self.attribute(module, alias.name, spot)
            if not (isinstance(module, Namespace) and alias.name in module.names):
                inner = self.module(f"{name.removesuffix('.')}.{alias.name}")
                value = inner if isinstance(inner, Namespace) else value
            self.define(self.scope, alias.asname or alias.name, value)

    def _class(self, node: ast.ClassDef) -> None:
        bases, own = list(map(self.value, node.bases)), Namespace(self.scope.listing, self.scope)
        own.classes = tuple(
            one for base in bases if isinstance(base, Namespace) for one in (base, *base.classes)
        )
        own.kinds, own.is_class = (node.name, *(kind for base in bases for kind in _kinds_of(base))), True
        own.fields = [
            one.target.id
            for one in node.body
            if isinstance(one, ast.AnnAssign) and isinstance(one.target, ast.Name)
        ]
        self.scope.is_captured = True
        self._within(own, partial(self.block, node.body))
        self.define(self.scope, node.name, own)

    def _loop(self, values: Value, body: Step, orelse: Sequence[Any]) -> None:
        """The body is followed once, unless there is known to be nothing to go through."""
        world, outer, self._breaks = self.world, self._breaks, []
        test = values
        if isinstance(values, Either | Series):
            test = world.each(values, lambda one: one if isinstance(one, Series | Constant) else TRUE)

        def run() -> Value:
            world.branch(test if isinstance(values, Either | Series) else TRUE, body)
            return self.block(orelse)

        try:
            world.enclosed(self._breaks, run)
        finally:
            self._breaks = outer

    def _match(self, subject: Value, cases: Sequence[ast.match_case]) -> Value:
        if not cases:
            return NOTHING
        world, case = self.world, cases[0]

        def fits(pattern: ast.pattern) -> Value:
            match pattern:
                case ast.MatchValue(value):
                    return world.equal(subject, self.value(value))
                case ast.MatchOr([first, *others]) if others:
                    return world.branch(fits(first), lambda: TRUE, lambda: fits(ast.MatchOr(others)))
                case ast.MatchOr([only]):
                    return fits(only)
                case ast.MatchAs(None, name):
                    return self.define(self.scope, name or "_", subject) and TRUE
            return world.match(subject, UNKNOWN)

        test = fits(case.pattern)
        if guard := case.guard:
            test = world.branch(test, lambda: self.value(guard), lambda: ZERO)
        return world.branch(test, partial(self.block, case.body), partial(self._match, subject, cases[1:]))

    def _raise(self, written: Any, spot: Spot) -> None:
        if written is None:
            self._throw(self._handling)
        elif isinstance(written, ast.Call) and getattr(written.func, "id", "") == "SystemExit":
            self.exit(self.value(written.args[0]) if written.args else ZERO, spot)
        else:
            value = self.value(written)
            kinds = _kinds_of(self.value(written.func) if isinstance(written, ast.Call) else value)
            self._throw(_Thrown(kinds, value, spot))

    def attempt(
        self, body: Step, handlers: Sequence[Any], orelse: Sequence[Any] = (), final: Sequence[Any] = ()
    ) -> Value:
        world, before, exits = self.world, self.world.state.fork(), self.world.exits
        returned, caught = len(self._returns), list[tuple[list[End], _Thrown]]()
        self._tries.append(caught)
        try:
            value = body()
        finally:
            self._tries.pop()
        self.block(orelse)
        ends: list[End] = [(world.state, value)]
        for handler in handlers:
            world.state = before.fork()
            failure = world.test("error", "", usually=False)
            world.state.route = before.route._replace(said="").through(world.options(failure)[0][1])
            if "SystemExit" not in self._caught_by(handler):
                ends.append(self._handle(handler, _Thrown(("Exception",), UNKNOWN, None)))
        for [(state, _)], thrown in caught:
            world.state = state
            handler = next((one for one in handlers if self._catches(one, thrown)), None)
            if handler:
                ends.append(self._handle(handler, thrown))
            else:
                self.block(final)
                self._throw(thrown)
        is_whole = world.exits == exits and len(self._returns) == returned
        value = world.join(ends, before.route, is_whole)
        self.block(final)
        return value

    def _caught_by(self, handler: ast.ExceptHandler) -> list[str]:
        written = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
        return [getattr(one, "id", None) or getattr(one, "attr", "BaseException") for one in written]

    def _catches(self, handler: ast.ExceptHandler, thrown: _Thrown) -> bool:
        kinds = {
            *thrown.kinds,
            "BaseException",
            "SystemExit" if "SystemExit" in thrown.kinds else "Exception",
        }
        return not kinds.isdisjoint(self._caught_by(handler))

    def _handle(self, handler: ast.ExceptHandler, thrown: _Thrown) -> tuple[FlowState, Value]:
        outer, self._handling = self._handling, thrown
        if handler.name:
            self.define(
                self.scope,
                handler.name,
                thrown.value if isinstance(thrown.value, Namespace) else Value(thrown.value),
            )
        self.block(handler.body)
        self._handling = outer
        return self.world.state, UNKNOWN


def _kinds_of(value: Value) -> tuple[str, ...]:
    if isinstance(value, External):
        return (value.name.rpartition(".")[2],)
    return value.kinds if isinstance(value, Namespace) else (text_of(value),)
