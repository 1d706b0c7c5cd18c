"""Which calls a rule matches: for each tool that it reaches, a language of subjects.

A call's subject is its command, absolute path, host, agent or skill, and for any other tool the tool's name.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from permlint.model import tools
from permlint.model.command_pattern import command_pattern
from permlint.model.language import ANYTHING, EVERYTHING, Glob, Language, Letters, Token, Tokens
from permlint.model.path_pattern import path_language
from permlint.model.place import Site
from permlint.model.rule import Rule

Reach = Mapping[str, Language]


def reach_of(
    rule: Rule, site: Site, directories: Sequence[str] = (), exemptions: tuple[str, ...] = ()
) -> Reach:
    """`directories` are the working directories; `exemptions` the `!` patterns that follow the rule."""
    tool, content = rule.tool, rule.content
    if rule.fault:
        return {}
    if content is None or (content == "*" and (rule.is_guard or tools.syntax_of(tool) != "path")):
        return _whole_tools(tool, rule.kind == "deny")
    if tools.syntax_of(tool) != "path":
        return _by_content(tool, content)
    if content == "*":
        return {
            tool: Glob(*[(folder.lower().rstrip("/") + "/", "") for folder in directories or [site.project]])
        }
    if tool not in tools.FACTS["path_reach"] or rule.is_exemption:
        return {}
    paths = path_language(content, not rule.is_guard, rule.scope, site, exemptions)
    return dict.fromkeys(tools.FACTS["path_reach"][tool][rule.kind], paths)


@lru_cache(maxsize=1 << 12)
def _whole_tools(name: str, denies: bool) -> Reach:
    if name in tools.PATTERNED:
        also = tools.FACTS["bare_deny_reach"].get(name, []) if denies else []
        return dict.fromkeys([name, *also], EVERYTHING)
    is_server = tools.is_mcp(name) and name.count("__") == 1 and "*" not in name
    names = Glob((name + "__", "")) if is_server else Glob(name.split("*"))
    return {**dict.fromkeys(filter(names.matches, tools.PATTERNED), EVERYTHING), tools.BY_NAME: names}


@lru_cache(maxsize=1 << 15)
def _by_content(tool: str, content: str) -> Reach:
    content = tools.fold(tool, content)
    match tools.syntax_of(tool):
        case "command":
            return {tool: command_pattern(content).language}
        case "domain":
            return {tool: _hosts(content.removeprefix("domain:"))}
        case "skill" if content.endswith((":*", " *")):
            return {tool: Glob((content[:-2].removeprefix("/"), ""))}
        case "skill":
            return {tool: Glob((content.removeprefix("/").removeprefix("skill:"),))}
        case "agent":
            return {tool: Glob((content,))}
    return {}


def _hosts(pattern: str) -> Language:
    """A leading `*.` is any depth of subdomain; any other `*` stays within one label."""
    pattern = pattern.removesuffix(".")
    if pattern == "*":
        return Tokens([ANYTHING], ["*.com"])
    tokens: list[Token] = [Letters(".", True, True) if letter == "*" else letter for letter in pattern]
    if pattern.startswith("*."):
        tokens[0] = ANYTHING
    return Tokens(tokens, [pattern])
