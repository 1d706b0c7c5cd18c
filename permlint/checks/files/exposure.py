"""What a settings file gives away: secrets, and the layout of one person's machine."""

import re
from collections.abc import Iterator
from typing import Any

from permlint import data
from permlint.checks.api import Finding, Related, check, rules
from permlint.checks.rules.inert import INERT, removal
from permlint.knowledge import secrets
from permlint.model.place import Keys, Place
from permlint.model.rule import Rule
from permlint.sources.document import Document
from permlint.sources.project import Project

_REGEX_SYNTAX = (
    r"\[[\^:]|\\[swdS]|\w-\w]|][*+{]|\.[*+]"  # a guard that looks for secrets holds their patterns
)


@check(
    "secret-in-settings",
    "error",
    security=9.0,
    bad=rules(allow=["Bash(curl -u deploy:" + "Zq81vKw03x" + " https://example.com)"]),
    good=rules(allow=['Bash(curl -u "deploy:$DEPLOY_PASSWORD" https://example.com)']),
)
def secret_in_settings(project: Project) -> Iterator[Finding]:
    """A token or password in a rule, in `env`, in a hook, its script or a header.

    "Don't ask again" saves the whole command, credentials included, and settings files get committed, shared
    and read by Claude. Variables, placeholders and throw-away defaults such as `postgres:postgres` are not
    reported. permlint masks secrets in everything that it prints.
    """
    for document in project.documents:
        if not document.value or not secrets.find(document.text):
            continue
        for at, text in _strings(document):
            keys = (at.place if isinstance(at, Rule) else at).keys
            found = secrets.find(_in_context(document, keys, text))
            if secret := next((secret for secret in found if secret.certain), None):
                yield _leak(at, keys[-1], secret.kind)
    yield from _in_hook_scripts(project)


def _in_hook_scripts(project: Project) -> Iterator[Finding]:
    handlers = (one for file in project.documents for group in file.hook_groups for one in group.handlers)
    conducts = ((handler, project.conduct(handler)) for handler in handlers)
    for path, handler in {
        path: one for one, own in conducts for path in (own.scripts if own else ())
    }.items():
        text = project.document(path).text
        for secret in secrets.find(text):
            if not secret.certain or re.search(_REGEX_SYNTAX, text[secret.start : secret.end]):
                continue
            finding = _leak(Place(path, offsets=(secret.start, secret.end)), 0, secret.kind)
            yield finding._replace(related=(Related(handler.place.child("command"), "the hook"),))


def _in_context(document: Document, keys: Keys, text: str) -> str:
    """A value with what may mark it as a secret: its key, or the flag before it in a list."""
    *holder, key = keys
    if isinstance(key, str):
        return f'"{key}": "{text}"'
    before = document.get(*holder)[key - 1] if key else None
    return f'"{before}", "{text}"' if isinstance(before, str) and re.fullmatch(r"-[\w-]+", before) else text


def _leak(at: Rule | Place, key: str | int, kind: str) -> Finding:
    if isinstance(at, Rule):
        help = "remove the rule, and replace the secret if the file was ever shared"
        return Finding(at, f"this rule holds {kind}", help, fix=None if at.is_guard else removal([at], False))
    holder = f"`{key}`" if isinstance(key, str) else "this value"
    help = "take it from the environment or a secret store, and replace it if the file was ever shared"
    return Finding(at, f"{holder} holds {kind}", help)


@check(
    "machine-specific-path",
    "note",
    bad=rules(allow=["Read(//Users/alice/notes/**)"]),
    good=rules(allow=["Read(~/notes/**)"]),
    yields_to=("malformed-rule", "leftover-rule", *INERT),
)
def machine_specific_path(project: Project) -> Iterator[Finding]:
    """Someone's home folder in a file that the whole team shares.

    The rule or hook works on one machine, and publishes a user name. Local and user settings are personal,
    and are not reported.
    """
    for document in project.documents:
        if document.scope != "project" or not ("Users" in document.text or "/home/" in document.text):
            continue
        for at, text in _strings(document):
            if folder := _home_folder_in(text):
                help = "start from `~` or the project's root, or move it to `settings.local.json`"
                yield Finding(at, f"`{folder}` exists on one person's machine only", help)


def _home_folder_in(text: str) -> str | None:
    risks = data.load("rules/risks.yaml")
    matches = re.finditer(risks["home_folder"], text)
    return next((match[0] for match in matches if match[1] not in risks["common_users"]), None)


def strings_at(document: Document, *keys: str) -> list[tuple[Place, str]]:
    """The strings of a list in a document, each with its place."""
    listed = document.get(*keys)
    return list(_walk(listed, document.place.child(*keys))) if isinstance(listed, list) else []


def _strings(document: Document) -> Iterator[tuple[Rule | Place, str]]:
    """Each string of the configuration, with the rule that it is, or else its place."""
    by_place = {rule.place: rule for rule in document.rules}
    for key, value in document.value.items():
        if not document.is_markdown or key in ("allowed-tools", "disallowed-tools", "hooks", "mcpServers"):
            for place, text in _walk(value, document.place.child(key)):
                yield by_place.get(place, place), text


def _walk(value: Any, place: Place) -> Iterator[tuple[Place, str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk(member, place.child(key))
