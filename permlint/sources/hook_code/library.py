"""What the functions and methods of Python's and JavaScript's libraries do, as far as a hook is concerned."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from permlint.model.hook_input import PROTOCOL
from permlint.sources.hook_code.names import External, Function
from permlint.sources.hook_code.shell_words import spaced
from permlint.sources.hook_code.values import (
    EMPTY,
    FALSE,
    HOLE,
    NOTHING,
    TRUE,
    UNKNOWN,
    ZERO,
    Constant,
    Encoded,
    Intake,
    Record,
    Series,
    Spot,
    Taken,
    Value,
    filled,
    joined,
    text_of,
)
from permlint.sources.hook_code.world import Streams, World
lazy from permlint.sources.hook_code.expressions import Expressions

_ROLES = {name: role for role, names in PROTOCOL["functions"].items() for name in names}
_METHODS = {name: role for role, names in PROTOCOL["methods"].items() for name in names}
_ENVIRONMENTS = ("os.environ", "process.env", "Bun.env", "Deno.env")
_RESOLVED = "resolved"


class LibraryCall(NamedTuple):
    code: Expressions
    name: str
    arguments: Sequence[Value]
    named: dict[str, Value]
    spot: Spot

    def argument(self, at: int, default: Value = NOTHING) -> Value:
        return self.arguments[at] if at < len(self.arguments) else default

    def back(self, callback: Value, *arguments: Value) -> Value:
        return self.code.call(callback, arguments, {}, self.spot)


def is_stdin(value: Value) -> bool:
    if isinstance(value, External):
        return bool(re.search(r"\bstdin\b", value.name))
    return text_of(value) in ("0", "/dev/stdin", "/dev/fd/0")


def attribute(code: Expressions, holder: External, name: str, spot: Spot) -> Value:
    world, dotted = code.world, f"{holder.name}.{name}"
    if holder.name in _ENVIRONMENTS and name not in ("get", "copy", "setdefault", "pop", "items", "update"):
        return world.variable(name, spot) if HOLE not in name else UNKNOWN
    if holder.name in ("sys.argv", "process.argv", "Bun.argv"):
        at = int(name) - (holder.name != "sys.argv") if name.isdecimal() else 0
        if at > 0:
            return (
                code.arguments[at - 1]
                if at <= len(code.arguments)
                else world.take("argument", spot.text, spot)
            )
    if dotted in ("import.meta.main", "sys.stdin.isatty", "process.stdin.isTTY"):
        return TRUE if dotted == "import.meta.main" and code.scope is code.main else FALSE
    return world.state.variables.get(dotted) or External(dotted[-200:], holder)


def length(value: Value) -> Value:
    return Constant(len(value.items)) if isinstance(value, Series) and not value.items else value


def updated(holder: Value, more: Value) -> Value:
    if not isinstance(holder, Record):
        return holder
    if not isinstance(more, Record) or any(HOLE in key for key in more.members):
        return Record(holder.members, holder.spot, is_open=True)
    return Record({**holder.members, **more.members}, holder.spot, holder.is_open or more.is_open)


def contains(world: World, holder: Value, item: Value) -> Value:
    match holder, item:
        case Taken(Intake("field", "" | ".tool_input")), Constant(str()):
            return world.test("other", "other")
        case Series(items), _ if all(isinstance(one, Constant) for one in items):
            return world.match(item, holder, set(map(text_of, items)).__contains__) if items else FALSE
        case Record(), _ if not holder.is_open:
            return world.match(item, Series(map(Constant, holder.members)), holder.members.__contains__)
        case _, Constant(str(text)):
            return world.match(holder, item, lambda one: text in one)
    return world.match(item if item.has_input else holder, Value(holder, item))


def mutation(call: LibraryCall, receiver: Value) -> Value | None:
    """The new value of a list or a dictionary that a method changes."""
    world, first = call.code.world, call.argument(0)
    if not any(isinstance(one, Series | Record) for one, _ in world.options(receiver)):
        return None
    match _METHODS.get(call.name):
        case "append":
            return Series([Value(receiver, *call.arguments)]) if call.arguments else None
        case "extend":
            return world.branch(first, lambda: Series([Value(receiver, first)]), lambda: receiver)
        case "update":
            more = first if call.arguments else Record(call.named, None)
            return world.each(receiver, lambda one: updated(one, more))
    return None


def method(call: LibraryCall, receiver: Value) -> Value:
    world, first, spot = call.code.world, call.argument(0), call.spot
    match _METHODS.get(call.name):
        case "same":
            return receiver
        case "get" if isinstance(first, Constant):
            return world.member(receiver, text_of(first), spot, call.argument(1))
        case "contains":
            return contains(world, receiver, first)
        case "edge":
            edges = tuple(map(text_of, first.items if isinstance(first, Series) else [first]))
            is_start = call.name.startswith("start")
            fits = (lambda one: one.startswith(edges)) if is_start else (lambda one: one.endswith(edges))
            return world.match(receiver, first, fits if HOLE not in "".join(edges) else None)
        case "search":
            is_subject = call.code.is_javascript and call.name not in ("test", "exec")
            return world.search(*((receiver, first) if is_subject else (first, receiver)))
        case "index":
            found = world.match(receiver, first) if not isinstance(first, Function) else _any(call, receiver)
            return world.each(found, lambda one: Constant(-1) if one is FALSE else ZERO)
        case "find" if not isinstance(first, Function):
            return method(call._replace(name="indexOf"), receiver)
        case "find" | "filter":
            hit, miss = (Series([Value(receiver)]), Series(())) if call.name == "filter" else (None, NOTHING)
            return world.branch(_any(call, receiver), lambda: hit or _something(receiver), lambda: miss)
        case "any":
            return _any(call, receiver)
        case "then":
            return call.back(first, receiver)
        case "format" if isinstance(receiver, Constant) and not call.named:
            text = text_of(receiver).replace("{{", "\1").replace("}}", "\2")
            if not re.search("[\1\2]", text):
                return filled(text, r"\{\d*}", call.arguments, spot)
    return unknown(call, receiver)


def _something(source: Value) -> Value:
    """A value that is not known, but for being true."""
    return joined([Value(source), Constant(" ")])


def _any(call: LibraryCall, values: Value) -> Value:
    if isinstance(values, Series) and not values.items:
        return FALSE
    return call.back(call.argument(0), call.code.item_of(values, None))


def unknown(call: LibraryCall, callee: Value) -> Value:
    """Callbacks are followed, and whatever is passed may be a message."""
    world = call.code.world
    result = Value(callee, *call.arguments, *call.named.values())
    for callback in (one for one in call.arguments if isinstance(one, Function)):
        run = partial(call.back, callback, Value(result), Value(result))
        result = Value(result, world.branch(Value(), run) if call.name not in ("forEach", "map") else run())
    if re.search(r"(?:error|warn|warning|critical|print|echo|log|write)$", call.name):
        world.say(Value(*call.arguments).words)
    return result


def function(call: LibraryCall, callee: External) -> Value:
    code, world, first, spot = call.code, call.code.world, call.argument(0), call.spot
    holder, _, last = call.name.rpartition(".")
    match _ROLES.get(call.name) or _ROLES.get(f"*.{last}"):
        case "exit":
            return code.exit(call.argument(0, world.state.variables.get("process.exitCode", ZERO)), spot)
        case "halt":
            return world.exit(world.status(first, spot, "status"))
        case "print":
            _write(call, call.named.get("file"), spaced(call.arguments, spot))
        case "complain":
            world.emit(spaced(call.arguments, spot), spot, to_errors=True)
        case "write":
            _write(call, first, call.argument(1))
        case "dump":
            _write(call, call.named.get("fp") or call.argument(1), Encoded(first))
        case "encode":
            return world.each(first, Encoded)
        case "parse":
            return world.parsed(
                world.stdin(spot) if isinstance(first, External) and is_stdin(first) else first, spot
            )
        case "input":
            return world.stdin(spot)
        case "read" if call.arguments and is_stdin(first):
            return world.stdin(spot)
        case "open" if call.arguments and is_stdin(first):
            return External("stdin")
        case "lines" if isinstance(first, Record) and is_stdin(first.members.get("input", UNKNOWN)):
            return External("stdin")
        case "variable" if HOLE not in text_of(first):
            return world.fallback(world.variable(text_of(first), spot), call.argument(1))
        case "search":
            return world.search(call.argument(1), first)
        case "glob":
            return world.match(first, call.argument(1))
        case "same":
            return first
        case "length":
            return world.each(first, length)
        case "any":
            return world.each(
                first, lambda one: one.items[0] if isinstance(one, Series) and len(one.items) == 1 else one
            )
        case "first":
            return world.branch(first, lambda: _something(first), lambda: call.argument(1))
        case "record" if not call.arguments:
            return Record(call.named, spot)
        case "arguments" if text_of(first) == "2":
            return Series(code.arguments or [world.take("argument", spot.text, spot)])
        case "kind":
            return world.test("", "error", usually=True)
        case "require":
            return code.module(text_of(first))
        case "promise":
            outer = world.state.variables.get(_RESOLVED, UNKNOWN)
            world.state.variables[_RESOLVED] = UNKNOWN
            call.back(first, External(_RESOLVED), External("reject"))
            result, world.state.variables[_RESOLVED] = world.state.variables.get(_RESOLVED, UNKNOWN), outer
            return result
        case "resolve":
            world.state.variables[_RESOLVED] = first
        case "later":
            world.branch(world.test("error", "", usually=False), partial(call.back, first))
        case "listen":
            return _listen(call, External(holder))
        case "spawn":
            return _spawn(call)
        case "download":
            return world.download(first, spot)
        case "execute":
            world.execute(first, spot)
        case "locate":
            return world.test("", "missing", usually=True)
        case _ if is_stdin(External(holder)) and last in ("read", "readline", "readlines", "text", "json"):
            return world.parsed(world.stdin(spot), spot) if last == "json" else world.stdin(spot)
        case _ if is_stdin(callee):
            return callee
        case _ if holder and last in _METHODS:
            return method(call._replace(name=last), Value(callee))
        case _:
            return unknown(call, callee)
    return NOTHING


def _write(call: LibraryCall, file: Value | None, text: Value) -> None:
    name = "stdout" if file is None else file.name if isinstance(file, External) else text_of(file)
    if found := re.search(r"(stdout|^1$)|stderr|^2$", name):
        call.code.world.emit(text, call.spot, to_errors=not found[1])


def _listen(call: LibraryCall, source: External) -> Value:
    world, event, callback = call.code.world, text_of(call.argument(0)), call.argument(1)
    if is_stdin(source) and event in ("data", "line"):
        call.back(callback, world.stdin(call.spot))
    elif is_stdin(source) and event != "error":
        call.back(callback)
    else:
        world.branch(world.test("error", "", usually=False), partial(call.back, callback, UNKNOWN))
    return source


def _spawn(call: LibraryCall) -> Value:
    """Only a line that downloads is followed. What any other program does is not known."""
    world, first = call.code.world, call.argument(0)
    words = [text_of(one) for one in (first.items if isinstance(first, Series) else [first])]
    line = words[-1] if len(words) == 1 or words[-2:-1] == ["-c"] else ""
    if re.search(r"\b(?:curl|wget) ", line):
        with world.redirected(Streams(EMPTY, "nowhere", "nowhere")):
            call.code.launcher.run_text("shell", Constant(line, call.spot), [], call.spot)
    result = world.output_of(call.spot, *call.arguments, *call.named.values())
    world.conduct.is_partial |= result.comes_from("text")
    return unknown(
        call._replace(arguments=[one for one in call.arguments if isinstance(one, Function)], named={}),
        result,
    )
