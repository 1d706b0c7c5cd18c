"""A jq filter. What is not understood becomes a value that is not known."""

import re
from collections.abc import Callable

from permlint.sources.hook_code.values import (
    FALSE,
    NOTHING,
    TRUE,
    UNKNOWN,
    Constant,
    Encoded,
    Record,
    Series,
    Spot,
    Value,
    filled,
    joined,
    text_of,
)
from permlint.sources.hook_code.world import World

type _Filter = Callable[[Value], Value]

NO_RESULT = Constant("")
_INTERPOLATION = r"\\\((?:[^()]|\([^()]*\))*\)"
_TOKEN = rf"""#.*|"(?:{_INTERPOLATION}|[^"\\]|\\.)*+"|[.$@]?[A-Za-z_]\w*|\d+|//|[=!<>|+]=|\S"""
_LEVELS = (("|",), (",",), ("//",), ("=", "|=", "+="), ("or",), ("and",), ("==", "!=", "<", ">", "<=", ">="))
_OPERATORS = (*_LEVELS, ("+", "-", "*", "/", "%"))
_MATCHES = ("test", "contains", "startswith", "endswith", "match", "inside", "index", "IN")
_LITERALS = {"true": TRUE, "false": FALSE, "null": NOTHING, "empty": NO_RESULT}


class JqProgram:
    """Parses into functions from an input to a result. Raises ValueError for syntax that it does not know."""

    def __init__(self, world: World, text: str, spot: Spot, variables: dict[str, Value]) -> None:
        self._world, self._spot, self._variables = world, spot, variables
        self._tokens: list[str] = [token for token in re.findall(_TOKEN, text) if token[0] != "#"][::-1]
        self.run = self._expression()
        if self._tokens:
            raise ValueError(self._tokens[-1])

    def _takes(self, *tokens: str) -> str:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in tokens else ""

    def _next(self) -> str:
        if not self._tokens:
            raise ValueError("the filter ends early")
        return self._tokens.pop()

    def _until(self, closer: str) -> _Filter:
        inner = self._expression()
        if not self._takes(closer):
            raise ValueError(closer)
        return inner

    def _expression(self, level: int = 0) -> _Filter:
        if level == len(_OPERATORS):
            return self._term()
        left = self._expression(level + 1)
        while operator := self._takes(*_OPERATORS[level]):
            left = self._operation(operator, left, self._expression(level + 1))
        return left

    def _operation(self, operator: str, left: _Filter, right: _Filter) -> _Filter:
        world = self._world

        def run(given: Value) -> Value:
            world.spend()
            first = left(given)
            match operator:
                case "|":
                    return world.each(first, lambda one: one if one is NO_RESULT else right(one))
                case "//":
                    return world.fallback(first, right(given))
                case "and":
                    return world.branch(first, lambda: right(given), lambda: FALSE)
                case "or":
                    return world.branch(first, lambda: TRUE, lambda: right(given))
                case "==":
                    return world.equal(first, right(given))
                case "!=":
                    return world.negated(world.equal(first, right(given)))
                case ">" | ">=":
                    return world.exceeds(first, right(given), operator == ">=")
                case "+" if isinstance(first, Constant):
                    return joined([first, right(given)], self._spot)
                case "=" | "|=" | "+=":
                    world.conduct.optional |= first.intakes
                    return Value(given)
            return Value(first, right(given))

        return run

    def _term(self) -> _Filter:
        term = self._primary(self._next())
        while self._tokens:
            if re.match(r"\.\w", self._tokens[-1]):
                term = self._index(term, self._constant(self._next()[1:]))
            elif self._takes("["):
                term = self._index(term, self._constant(None) if self._takes("]") else self._until("]"))
            elif self._takes("as"):
                return self._binding(term, self._next())
            elif not self._takes("?"):
                break
        return term

    def _binding(self, term: _Filter, name: str) -> _Filter:
        def run(given: Value) -> Value:
            self._variables[name[1:]] = term(given)
            return given

        return run

    def _constant(self, value: str | int | None) -> _Filter:
        return lambda _: Constant(value, self._spot)

    def _index(self, holder: _Filter, key: _Filter) -> _Filter:
        return lambda given: self._world.member(holder(given), text_of(key(given)), self._spot)

    def _primary(self, token: str) -> _Filter:
        if token == "." and self._tokens and self._tokens[-1][0] == '"':
            return self._index(lambda given: given, self._primary(self._next()))
        match token:
            case ".":
                return lambda given: given
            case "(":
                return self._until(")")
            case "[":
                inner = self._constant(None) if self._takes("]") else self._until("]")
                return lambda given: Value(inner(given))
            case "{":
                return self._object()
            case "if":
                return self._condition()
            case "try":
                tried = self._term()
                if self._takes("catch"):
                    self._term()
                return tried
            case _ if token in _LITERALS:
                return lambda _: _LITERALS[token]
            case _ if token[0] == ".":
                return self._index(lambda given: given, self._constant(token[1:]))
            case _ if token[0] == "$":
                return lambda _: self._variables.get(token[1:], UNKNOWN)
            case _ if token[0] == '"':
                return self._string(token[1:-1])
            case _ if token.isdecimal():
                return self._constant(int(token))
            case _ if re.match(r"@?\w", token) and token not in ("def", "reduce", "foreach", "label"):
                return self._function(token)
        raise ValueError(token)

    def _string(self, text: str) -> _Filter:
        holes = re.findall(_INTERPOLATION, text)
        parts = [JqProgram(self._world, hole[1:], self._spot, self._variables).run for hole in holes]
        text = text.replace('\\"', '"')
        return lambda given: filled(text, _INTERPOLATION, [part(given) for part in parts], self._spot)

    def _object(self) -> _Filter:
        members: list[tuple[_Filter, _Filter]] = []
        while not self._takes("}"):
            token = self._next()
            key = self._primary(token) if token[0] in '"(' else self._constant(token.lstrip("$"))
            if self._takes(":"):
                value = self._expression(2)
                while self._takes("|"):
                    value = self._operation("|", value, self._expression(2))
            else:
                value = self._primary(token) if token[0] == "$" else self._index(lambda given: given, key)
            members.append((key, value))
            self._takes(",")
        return lambda given: Record({text_of(key(given)): one(given) for key, one in members}, self._spot)

    def _condition(self) -> _Filter:
        test, then = self._until("then"), self._expression()
        word = self._next()
        other = self._condition() if word == "elif" else self._until("end") if word == "else" else None
        return lambda given: self._world.branch(
            test(given), lambda: then(given), lambda: other(given) if other else given
        )

    def _function(self, name: str) -> _Filter:
        arguments: list[_Filter] = []
        while self._takes(";" if arguments else "("):
            arguments.append(self._expression())
        if arguments and not self._takes(")"):
            raise ValueError(name)
        world = self._world

        def run(given: Value) -> Value:
            match name:
                case "select" if arguments:
                    return world.branch(arguments[0](given), lambda: given, lambda: NO_RESULT)
                case "not":
                    return world.negated(given)
                case "tojson" | "@json":
                    return Encoded(given)
                case "fromjson":
                    return world.parsed(given, self._spot)
                case "halt_error" | "error":
                    world.say(given.words)
                    status = arguments[0](given) if name == "halt_error" and arguments else Constant(5)
                    return world.exit(world.status(status, self._spot, "status"))
                case _ if name in _MATCHES and arguments:
                    return world.match(given, arguments[0](given))
            return Value(given, Series(argument(Value(given)) for argument in arguments))

        return run
