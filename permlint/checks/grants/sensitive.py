"""Access to keys, credentials and shell profiles."""

import os
import re
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from permlint import data
from permlint.checks.api import Finding, Fix, check, rules
from permlint.checks.files.exposure import strings_at
from permlint.checks.grants.allows import harms
from permlint.checks.rules.inert import INERT
from permlint.knowledge.files import is_named_as_harmless, is_named_as_secret, sensitive_in_home
from permlint.model.call import Call, Witness, bash
from permlint.model.decide import witness
from permlint.model.language import Glob, Language
from permlint.model.permissions import Permissions
from permlint.model.place import Place
from permlint.model.rule import Rule, write_rule
from permlint.model.subjects import call_for
from permlint.phrases import quoted
from permlint.sources.edit import Append
from permlint.sources.project import Project

_FOLDERS_SEARCHED = 40


class _Opened(NamedTuple):
    what: str
    name: str  # relative to the home folder
    witness: Witness


@check(
    "sensitive-access",
    "warning",
    security=7.5,
    bad=rules(allow=["Read(~/**)"]),
    good=rules(allow=["Read(~/notes/**)"]),
    yields_to=(*INERT, "secret-in-settings", "early-wildcard"),
)
def sensitive_access(project: Project) -> Iterator[Finding]:
    """An allow rule or an additional directory that reaches keys, cloud credentials or shell profiles.

    What Claude may read unasked, a prompt injection can have it send elsewhere. A deny or ask rule for the
    file settles the matter. A bare `Read`, `Edit` or `Write` covers every path on the machine, and is a note.
    So is a rule for a command that prints secrets, such as `gh auth token`.
    """
    for rule in project.rules:
        if rule.kind != "allow":
            continue
        if rule.tool in ("Read", "Edit", "Write") and (rule.content or "/").startswith(("/", "~")):
            yield from through_path_rule(project.permissions_for(rule), rule)
        elif rule.tool == "Bash" and rule.content and "~/." in rule.content:
            yield from _through_command(project.permissions_for(rule), rule, rule.content)
    for harm in harms(project, {"reads-secrets": "note"}):
        yield harm.finding("allow only the forms that print no secret")
    for document in project.settings_files:
        for place, folder in strings_at(document, "permissions", "additionalDirectories"):
            if folder.startswith(("/", "~")) or folder[1:2] == ":":
                yield from _through_directory(project.intended, place, folder)


def through_path_rule(permissions: Permissions, rule: Rule) -> Iterator[Finding]:
    reach = permissions.reach(rule)
    content = rule.content or ""
    homes = _homes_for(permissions, content[1:] if content.startswith("//") else "~")
    for tool in dict.fromkeys((rule.tool, "Read")):
        if tool in reach and (opened := _first_open(permissions, tool, homes, reach[tool])):
            verb = "read" if tool == "Read" else "changed"
            message = f"`{rule.text}` reaches {opened.what}: `~/{opened.name}` is {verb} unasked"
            help = "allow only the folders that the work needs, or deny the sensitive ones"
            yield Finding(rule, message, help, None if rule.content else "note", witness=opened.witness)
            return


def _through_directory(permissions: Permissions, place: Place, folder: str) -> Iterator[Finding]:
    path = permissions.absolute(folder).rstrip("/")
    inside = Glob((path.lower() + "/", ""))
    homes = _homes_for(permissions, folder if folder.startswith("~") else path)
    if opened := _first_open(permissions, "Read", homes, inside):
        message = f"`{folder}` holds {opened.what}: `~/{opened.name}` is read unasked"
        yield Finding(place, message, "list only the folders that the work needs", witness=opened.witness)


def _through_command(permissions: Permissions, rule: Rule, content: str) -> Iterator[Finding]:
    command = content.removesuffix(":*").removesuffix(" *")
    program, *arguments = command.split()
    if program not in _risks()["file_printers"]:
        return
    for what, name in sensitive_in_home():
        if f"~/{name}" in arguments and (shown := witness(permissions, bash(command))).verdict == "allow":
            yield Finding(rule, f"`{rule.text}` shows {what} to Claude unasked", "remove it", witness=shown)
            return


def _first_open(permissions: Permissions, tool: str, homes: list[str], paths: Language) -> _Opened | None:
    """The first sensitive file among `paths` that the tool gets at unasked.

    A home may be that of the file's author. To them, guards on `~` cover that folder.
    """
    near = [home for home in homes if paths.prefix[: len(home)] == home.lower()[: len(paths.prefix)]]
    for home, (what, name) in product(near, sensitive_in_home()):
        path, own = f"{home}/{name}", f"{permissions.site.home}/{name}"
        if paths.matches(path.lower()) and not any(rule.is_guard for rule in permissions.matching(tool, own)):
            shown = witness(permissions, call_for(permissions, tool, path))
            if shown.verdict == "allow":
                return _Opened(what, name, shown)
    return None


def _homes_for(permissions: Permissions, path: str) -> list[str]:
    """An absolute path is held against the usual homes, so that the finding is the same on every machine."""
    if path.startswith("~"):
        return [permissions.site.home]
    named = re.match(_risks()["home_folder"], path)
    return [named[0]] if named else _risks()["usual_homes"]


@check(
    "unguarded-secret",
    "note",
    security=5.0,
    bad={**rules(allow=["Bash(npm test)"]), ".env": "DEBUG=1\n"},
    good={**rules(allow=["Bash(npm test)"], deny=["Read(.env)"]), ".env": "DEBUG=1\n"},
)
def unguarded_secret(project: Project) -> Iterator[Finding]:
    """A `.env` or key file that Claude may read unasked.

    Reading inside the project needs no rule, and `.gitignore` does not stop it. The project's root and the
    folders directly in it are searched, by file name alone. Templates such as `.env.example` are left out.
    """
    own = [document for document in project.settings_files if document.scope in ("project", "local")]
    exposed = {}
    for name in secret_files(project.root) if own else ():
        shown = witness(project.intended, Call("Read", {"file_path": f"{project.site.project}/{name}"}))
        if shown.verdict == "allow":
            exposed[name] = shown
    if not exposed:
        return
    names = list(exposed)
    wanted = list(dict.fromkeys(write_rule("Read", name.rpartition("/")[2]) for name in names))
    deny = own[0].place.child("permissions", "deny")
    more = f", and {len(names) - 3} more like them," if len(names) > 3 else ""
    yield Finding(
        deny.key,
        f"{quoted(names[:3])}{more} can be read unasked: no deny rule is in the way",
        f"deny {quoted(wanted)}",
        witness=exposed[names[0]],
        fix=Fix(f"deny {quoted(wanted)}", False, tuple(Append(deny, text) for text in wanted)),
    )


def secret_files(root: str) -> Iterator[str]:
    folders, files = _listing(root)
    for folder in [name for name in folders if name[0] != "."][:_FOLDERS_SEARCHED]:
        files += (f"{folder}/{name}" for name in _listing(os.path.join(root, folder))[1])
    for path in files:
        folder, _, name = path.rpartition("/")
        if is_named_as_secret(name) and not is_named_as_harmless(folder):
            yield path


def _listing(folder: str) -> tuple[list[str], list[str]]:
    """The folders and the files in a folder; none if it cannot be read."""
    _, folders, files = next(os.walk(folder), ("", [], []))
    return sorted(name for name in folders if not os.path.islink(os.path.join(folder, name))), sorted(files)


def _risks() -> Any:
    return data.load("rules/risks.yaml")
