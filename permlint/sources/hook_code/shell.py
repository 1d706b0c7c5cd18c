"""Follows a shell script. The value of a statement is its exit status."""

import re
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node, Parser

from permlint.model.shell.grammar import BASH
from permlint.sources.hook_code.facts import Unreadable
from permlint.sources.hook_code.flow import End, Step
from permlint.sources.hook_code.shell_programs import run_program
from permlint.sources.hook_code.shell_tests import condition, condition_in
from permlint.sources.hook_code.shell_words import ShellWords
from permlint.sources.hook_code.values import (
    EMPTY,
    FALSE,
    HOLE,
    TRUE,
    UNKNOWN,
    ZERO,
    Constant,
    Listing,
    Series,
    Spot,
    Value,
    joined,
    text_of,
)
from permlint.sources.hook_code.world import Streams
lazy from permlint.sources.hook_code.launch import Launcher

_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_FORGIVING = ("case_item", "expansion", "command", "test_command", "binary_expression", "subscript")
_DEEPEST_CALL = 12


class ShellScript(ShellWords):
    def __init__(self, launcher: Launcher, listing: Listing, arguments: Sequence[Value] | None) -> None:
        super().__init__(launcher.world, listing, arguments)
        self._launcher = launcher
        self._functions: dict[str, tuple[Node, Listing]] = {}
        self._options: set[str] = set()
        self._traps: dict[str, Listing] = {}
        self._returns: list[End] | None = None
        self._breaks: list[End] = []
        self._locals: dict[str, Value] = {}  # what they hide
        self._is_tested = False  # a failure here does not trigger `set -e`
        self._pending: dict[int, list[Node]] = {}  # redirects, by the command that they belong to

    def run(self) -> Value:
        world = self.world
        ends, world.ends, before = world.ends, [], world.state.route
        status = self._source(self.listing)
        ends, world.ends = world.ends, ends
        if trap := self._traps.get("EXIT"):
            status = world.state.variables["?"] = world.join([*ends, (world.state, status)], before)
            self._options.clear()
            self._source(trap)
        else:
            world.ends += ends
        return status

    def _source(self, listing: Listing) -> Value:
        root = Parser(BASH).parse(listing.data).root_node
        if _is_garbled(root):
            raise Unreadable("permlint cannot parse it as a shell script", listing.place)
        outer, self.listing = self.listing, listing
        try:
            return self._block(root.children)
        finally:
            self.listing = outer

    def substitute(self, node: Node) -> Value:
        world, inner = self.world, node.named_children
        if node.children[0].type == ">(":
            return Constant("/dev/stdout" if re.fullmatch(r">\(tee [^>]*\)", self.text(node)) else "file")
        if inner and inner[0].type == "file_redirect":
            return self._streams(inner).input or world.stdin(self.spot(node))
        world.state.variables["?"], output = self._subshell(lambda: self._tested(inner), captures=True)
        return output

    def _subshell(self, body: Step, captures: bool = False) -> tuple[Value, Value]:
        returns, breaks, options = self._returns, self._breaks, set(self._options)

        def run() -> Value:
            self._returns = self._breaks = self.world.ends
            return body()

        try:
            return self.world.process(run, captures)
        finally:
            self._returns, self._breaks, self._options = returns, breaks, options

    def _block(self, nodes: Sequence[Node]) -> Value:
        status: Value = ZERO
        for node in nodes:
            if node.is_named and node.type != "comment" and self.world.state.is_alive:
                if node.next_sibling and node.next_sibling.type == "&":
                    self._subshell(partial(self._statement, node))
                    status = ZERO
                else:
                    status = self._statement(node)
                    self._exit_on_failure(node, status)
        return status

    def _exit_on_failure(self, node: Node, status: Value) -> None:
        """`set -e`, for the statuses that the script itself has chosen."""
        is_simple = node.type in ("command", "pipeline", "subshell", "variable_assignment")
        is_simple |= node.type == "redirected_statement" and node.children[0].type != "list"
        if is_simple and not self._is_tested and ("e" in self._options or "ERR" in self._traps):
            world = self.world
            chosen = world.each(status, lambda one: one if isinstance(one, Constant) and one.spot else ZERO)

            def fail() -> Value:
                if trap := self._traps.pop("ERR", None):
                    self._source(trap)
                    self._traps["ERR"] = trap
                return world.exit(chosen) if "e" in self._options else UNKNOWN

            world.branch(chosen, fail)
            if type(status) is Value:  # an unknown program may fail with status 2
                world.conduct.statuses.append((status, world.state.route))

    def _tested(self, nodes: Sequence[Node]) -> Value:
        was_tested, self._is_tested = self._is_tested, True
        try:
            return self._block(nodes)
        finally:
            self._is_tested = was_tested

    def _statement(self, node: Node) -> Value:
        world = self.world
        world.spend()
        redirects = self._pending.pop(node.id, [])
        if node.type not in ("redirected_statement", "function_definition"):
            redirects = [child for child in node.children if child.type in _REDIRECTS] + redirects
        if not redirects:
            status = self._plain(node, [])
        elif node.type == "command" and self.text(node).strip() == "exec":
            world.streams, status = self._streams(redirects), ZERO
        else:
            stray = [word for one in redirects for word in one.children_by_field_name("destination")[1:]]
            stray += [word for one in redirects for word in one.children_by_field_name("argument")]
            with world.redirected(self._streams(redirects)):
                status = self._plain(node, stray)
        world.state.variables["?"] = status
        return status

    def _plain(self, node: Node, stray: Sequence[Node]) -> Value:
        world, parts = self.world, [child for child in node.named_children if child.type != "comment"]
        match node.type:
            case "command":
                return self._command(node, stray)
            case "redirected_statement":
                return self._redirected(node)
            case "variable_assignment":
                return self._assign(node)
            case "declaration_command":
                for part in parts:
                    name = self.text(part.child_by_field_name("name") or part)
                    if node.children[0].type == "local":
                        self._locals.setdefault(name, world.state.variables.get(name, EMPTY))
                    if part.type == "variable_assignment":
                        self._assign(part)
                    elif node.children[0].type != "export":
                        world.state.variables[name] = EMPTY
                return ZERO
            case "list":
                operator = next(child.type for child in node.children if not child.is_named)
                return self._list(self._tested(parts[:1]), operator, parts[-1])
            case "pipeline":
                is_negated = parts[0].type == "negated_command"
                stages = [parts[0].named_children[0] if is_negated else parts[0], *parts[1:]]
                status = self._pipeline([partial(self._statement, stage) for stage in stages])
                return world.negated(status) if is_negated else status
            case "negated_command":
                return world.negated(self._tested(parts))
            case "test_command" | "compound_statement" if node.children[0].type != "{":
                if re.search(r"\+[+=]|\w ?= ?\w+ ?\+", self.text(node)) and node.children[0].type == "((":
                    return self.word(node) and ZERO
                return world.negated(condition_in(self, node))
            case "subshell":
                return self._subshell(lambda: self._block(node.children))[0]
            case "if_statement":
                return self._if(node.children)
            case "case_statement":
                return self._case(self.word(parts[0]), [part for part in parts if part.type == "case_item"])
            case "for_statement" | "c_style_for_statement" | "while_statement":
                return self._loop(node)
            case "function_definition":
                self._functions[self.text(parts[0])] = node, self.listing
                return ZERO
            case "unset_command":
                return ZERO
        return self._block(node.children)

    def _list(self, status: Value, operator: str, right: Node) -> Value:
        world = self.world
        test = world.negated(status) if operator == "&&" else status
        return world.branch(test, lambda: self._block([right]), lambda: self._narrowed(status, operator))

    def _narrowed(self, status: Value, operator: str) -> Value:
        """The status of a list whose right side does not run. A false test there is no chosen status."""
        if operator == "||":
            return ZERO
        return self.world.each(
            status, lambda one: TRUE if isinstance(one, Constant) and one.value != 2 else one
        )

    def _redirected(self, node: Node) -> Value:
        """The grammar hangs a redirect on a whole list, and the rest of a line on a heredoc."""
        body = last = node.child_by_field_name("body")
        redirects = [child for child in node.children if child.type in _REDIRECTS]
        if body is None or last is None:
            return ZERO
        while last.type in ("list", "pipeline", "negated_command"):
            last = last.named_children[-1]
        self._pending[last.id] = redirects + self._pending.pop(node.id, [])
        for heredoc in (one for one in redirects if one.type == "heredoc_redirect"):
            if piped := next((child for child in heredoc.children if child.type == "pipeline"), None):
                return self._pipeline([lambda: self._statement(body), lambda: self._block(piped.children)])
            if right := heredoc.child_by_field_name("right"):
                return self._list(
                    self._tested([body]), self.text(heredoc.child_by_field_name("operator")), right
                )
        return self._statement(body)

    def _streams(self, redirects: Sequence[Node]) -> Streams:
        given, output, errors = self.world.streams
        for node in (
            one for outer in redirects for one in (outer, *outer.children) if one.type in _REDIRECTS
        ):
            if node.type == "herestring_redirect":
                given = self.word(node.named_children[-1])
            elif node.type == "heredoc_redirect":
                given = self._heredoc(node)
            elif target := node.child_by_field_name("destination"):
                operator = next(child.type for child in node.children if not child.is_named)
                source, value = self.text(node.child_by_field_name("descriptor")), self.word(target)
                name = text_of(value)
                if operator[0] == "<":
                    is_piped = target.type == "process_substitution"
                    given = given if name in ("/dev/stdin", "0") else value if is_piped else Value(value)
                    continue
                known = {
                    "1": output,
                    "/dev/stdout": output,
                    "2": errors,
                    "/dev/stderr": errors,
                    "/dev/null": "nowhere",
                }
                stream = known.get(name) or ("stdout" if name.isdecimal() else self._launcher.file_key(value))
                output = stream if source in ("", "1") else output
                errors = stream if source == "2" or operator[0] == "&" else errors
        return Streams(given, output, errors)

    def _heredoc(self, node: Node) -> Value:
        parts = {child.type: child for child in node.children}
        if "heredoc_body" not in parts:
            return EMPTY
        if re.search(r"""['"\\]""", self.text(parts["heredoc_start"])):
            return Constant(self.text(parts["heredoc_body"]), self.spot(parts["heredoc_body"]))
        return self.interpolated(parts["heredoc_body"], 0, r"\\([$`\\])|\\\n")

    def _assign(self, node: Node) -> Value:
        world, name = self.world, self.text(node.child_by_field_name("name")).partition("[")[0]
        written, last = node.child_by_field_name("value"), world.state.variables.get("?")
        value = self.word(written) if written else EMPTY
        if re.search(r"^\$\(\(.*\+ ?1 ?\)\)", self.text(written)):
            value = Constant(1)
        elif node.children[1].type == "+=":
            old = world.state.variables.get(name, EMPTY)
            value = value if isinstance(value, Series) else joined([old, value])
        world.state.variables[name] = value
        world.refusals += text_of(value) in ("deny", "block", "ask")
        status = world.state.variables.get("?", ZERO)
        return ZERO if status is last else status

    def _pipeline(self, stages: Sequence[Step]) -> Value:
        world, statuses, given = self.world, [], self.world.streams.input
        for stage in stages:
            with world.redirected(world.streams._replace(input=given)):
                if stage is stages[-1] and "lastpipe" in self._options:
                    status = stage()
                else:
                    status, given = self._subshell(stage, captures=stage is not stages[-1])
            statuses.append(status)
        world.state.variables["PIPESTATUS"] = Series(statuses)
        for earlier in statuses[-2::-1] if "pipefail" in self._options else ():
            if any(isinstance(one, Constant) and one.spot for one, _ in world.options(earlier)):
                status = world.each(status, partial(_unless_failed, earlier))
        return status

    def _if(self, nodes: Sequence[Node]) -> Value:
        then = next(at for at, node in enumerate(nodes) if node.type == "then")
        clauses = [node for node in nodes if node.type in ("elif_clause", "else_clause")]
        body = [node for node in nodes[then:] if node not in clauses]

        def otherwise() -> Value:
            if clauses and clauses[0].type == "elif_clause":
                return self._if([*clauses[0].children, *clauses[1:]])
            return self._block(clauses[0].children) if clauses else ZERO

        test = self.world.negated(self._tested(nodes[:then]))
        return self.world.branch(test, lambda: self._block(body), otherwise)

    def _case(self, subject: Value, items: Sequence[Node]) -> Value:
        if not items:
            return ZERO
        nodes, world = items[0].children, self.world
        close = next((at for at, node in enumerate(nodes) if node.type == ")"), 1)
        patterns: list[list[Value]] = [[]]
        for node in nodes[:close]:
            if node.type == "|":
                patterns.append([])
            elif node.is_named:
                patterns[-1].append(self.word(node))

        def fits(rest: Sequence[list[Value]]) -> Value:
            pattern = joined(rest[0], self.spot(nodes[0]))
            test = TRUE if text_of(pattern) == "*" else self.fitting(subject, pattern)
            return world.branch(test, lambda: TRUE, lambda: fits(rest[1:])) if rest[1:] else test

        if len(patterns) > 40:
            patterns = [[Constant(HOLE + "*")]]
        body, rest = partial(self._block, nodes[close:]), partial(self._case, subject, items[1:])
        return world.branch(fits(patterns), body, rest)

    def _loop(self, node: Node) -> Value:
        """The body is followed once."""
        world, body = self.world, node.child_by_field_name("body")
        test: Value = TRUE
        if node.type == "for_statement":
            values = self.words(node.children_by_field_name("value"))
            test = values[0] if len(values) == 1 and not values[0].has_input else TRUE
            test = TRUE if type(test) is Value else test if values else FALSE
            item = values[0] if len(values) == 1 and not isinstance(values[0], Constant) else None
            world.state.variables[self.text(node.child_by_field_name("variable"))] = Value(
                *values if item is None else [item]
            )
        elif node.type == "while_statement":
            status = self._tested(node.children_by_field_name("condition"))
            test = FALSE if status is TRUE and node.children[0].type == "while" else TRUE
        outer, self._breaks = self._breaks, []
        try:
            once = partial(self._block, body.children if body else [])
            return world.enclosed(self._breaks, lambda: world.branch(test, once, lambda: ZERO))
        finally:
            self._breaks = outer

    def _command(self, node: Node, stray: Sequence[Node]) -> Value:
        for child in node.children:
            if child.type == "variable_assignment":
                self._assign(child)
        name = node.children_by_field_name("name")
        words = self.words([*name, *node.children_by_field_name("argument"), *stray])
        return self.start(words, self.spot(node)) if words else ZERO

    def start(self, words: Sequence[Value], spot: Spot) -> Value:
        """A function, a builtin that steers the script, or else a program."""
        world, (name, *texts), rest = self.world, map(text_of, words), words[1:]
        last = world.state.variables.get("?", ZERO)
        match name:
            case _ if name in self._functions:
                return self._call(*self._functions[name], rest)
            case "exit":
                return world.exit(world.status(rest[0], spot, "status") if rest else last)
            case "return" if self._returns is not None:
                return world.leave(self._returns, world.status(rest[0], spot, "status") if rest else last)
            case "break" | "continue":
                return world.leave(self._breaks, ZERO)
            case "exec" if rest:
                return world.exit(self.start(rest, spot))
            case "set" | "shopt":
                self._set(texts)
            case "shift":
                count = texts[0] if texts else "1"
                is_known = self.arguments is not None and count.isdecimal() and self.depth
                self.arguments = (self.arguments or ())[int(count) :] if is_known else None
            case "trap" if len(rest) > 1 and HOLE not in texts[0]:
                for signal in texts[1:]:
                    self._traps["EXIT" if signal == "0" else signal] = Listing.inside(
                        spot, texts[0], self.script
                    )
            case "test" | "[":
                return world.negated(condition(self, rest[:-1] if name == "[" else rest))
            case "source" | "." | "eval" if rest:
                listing = self._launcher.open(rest[0]) if name != "eval" else None
                if listing and self.depth < _DEEPEST_CALL:
                    return self._enter(lambda: self._source(listing), self.depth)
                world.execute(Value(*rest, self._launcher.content_of(rest[0])), spot)
                world.may_set_anything = True
                return UNKNOWN
            case _:
                return run_program(self._launcher, words, spot)
        return ZERO

    def _set(self, texts: Sequence[str]) -> None:
        for flag, value in zip(texts, [*texts[1:], ""], strict=False):
            names = {*flag[1:], {"errexit": "e"}.get(value, value)} if re.match(r"[-+]\w", flag) else set()
            self._options = self._options | names if flag.startswith("-") else self._options - names
        if "--" in texts:
            self.arguments = None

    def _enter(self, body: Step, depth: int) -> Value:
        outer = self._returns, self.depth
        self._returns, self.depth = [], depth
        self._launcher.nesting += 1
        try:
            return (
                self.world.enclosed(self._returns, body)
                if self._launcher.nesting < _DEEPEST_CALL
                else UNKNOWN
            )
        finally:
            self._returns, self.depth = outer
            self._launcher.nesting -= 1

    def _call(self, node: Node, listing: Listing, arguments: Sequence[Value]) -> Value:
        outer = self.listing, self.arguments, self._locals
        self.listing, self.arguments, self._locals = listing, arguments, {}
        try:
            body = node.children_by_field_name("body")
            self._pending[body[0].id] = node.children_by_field_name("redirect")
            status = self._enter(lambda: self._statement(body[0]), self.depth + 1)
            self.world.state.variables.update(self._locals.items())
            return status
        finally:
            self.listing, self.arguments, self._locals = outer


def _is_garbled(node: Node) -> bool:
    """The grammar stumbles over some valid words. That is no matter if it recovers within the line."""
    if not node.has_error:
        return False
    if node.is_error or node.is_missing:
        is_local = node.parent is not None and node.parent.type in _FORGIVING
        return not is_local or node.start_point.row != node.end_point.row
    return any(map(_is_garbled, node.children))


def _unless_failed(earlier: Value, status: Value) -> Value:
    return status if isinstance(status, Constant) and status.value else earlier
