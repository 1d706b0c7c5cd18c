"""Bring a settings file's allow, ask and deny lists in line with a preset or a policy file."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from permlint.checks.policy.validation import load_config
from permlint.commands.options import new_parser
from permlint.config.config import Config
from permlint.config.loader import is_file_name, load_preset
from permlint.config.packages import installed_names, installed_policy
from permlint.config.presets import preset_names
from permlint.errors import ChangedError, PermlintError
from permlint.knowledge.secrets import find, mask
from permlint.model.rule import KINDS, Rule
from permlint.phrases import count
from permlint.report.questions import can_ask
from permlint.report.terminal import columns, fit, paint, say, wants_colour, wrap
from permlint.sources.disk import read_if_present
from permlint.sources.locate import shown_path
from permlint.sources.writer import write_all
from permlint.sync.plan import Choice, Sync, unasked_choice
lazy from permlint.config.editing import with_rules
lazy from permlint.report.patch import unified_diff
lazy from permlint.sync.questions import ask_about

_MOST_RETRIES = 50
_EPILOG = """examples:
  permlint sync work-loss .claude/settings.json
  permlint sync .permlint.yaml . --extras remove --diff

exit status: 0 done, 1 --check or --diff found a change, or Claude Code drops
the file, 2 bad usage or input"""


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    for _ in range(_MOST_RETRIES):
        with suppress(ChangedError):  # another run wrote first, so start from its result
            return _sync(arguments)
    return _sync(arguments)


def _sync(arguments: argparse.Namespace) -> int:
    is_trial = arguments.check or arguments.diff
    sync = Sync(_policy(arguments.policy, arguments.extras), arguments.target)
    choices = _choices(sync, arguments.extras, is_trial)
    kept, removed, adopted = (
        [rule for rule in sync.extras if choices[rule] == choice] for choice in ("keep", "remove", "adopt")
    )
    result = sync.result(removed)
    changes = [(sync.target, result.text)] if result.text != sync.target.text else []
    if adopted:
        lists = {kind: [rule.text for rule in adopted if rule.kind == kind] for kind in reversed(KINDS)}
        changes.append(with_rules(sync.config.path, lists))
    if arguments.diff:
        sys.stdout.writelines(unified_diff(document.path, document.text, text) for document, text in changes)
    elif not is_trial:
        write_all(changes)
    if not (arguments.diff and changes):
        _summarise(sync, arguments.policy, (kept, removed, adopted), is_trial)
    # A check that fails, or that has no extras to doubt, need not wait for the proofs.
    is_settled = arguments.check and (changes or not kept) and not result.dropped
    warnings = [] if is_settled else list(sync.warnings(result))
    if arguments.extras == "remove" and kept:
        warnings.append("deny and ask rules are removed only where you tick them; use --extras ask")
    if arguments.extras == "adopt":
        warnings += (f"`{rule.text}` holds a secret, so it was not adopted" for rule in kept)
    for warning in warnings:
        lines = wrap(mask(warning), columns(), "warning: ", "  ")
        print("\n".join(lines), file=sys.stderr)
    return int(result.dropped or (is_trial and bool(changes)))


def _parser() -> argparse.ArgumentParser:
    parser = new_parser("sync", __doc__, _EPILOG)
    add = parser.add_argument
    add("policy", metavar="POLICY", help=f"a .yaml or .json file, or a preset: {', '.join(preset_names())}")
    add("target", metavar="TARGET", help="a settings file, which need not exist, or a project's folder")
    add(
        "--extras",
        choices=("keep", "remove", "adopt", "ask"),
        help="for rules that the policy lacks: leave them, delete the allows, write them into the "
        "policy file, or tick them in lists (default: ask in a terminal, else keep)",
    )
    add("--check", action="store_true", help="say what would change, and write nothing")
    add("--diff", action="store_true", help="print the change as a diff, and write nothing")
    return parser


def _policy(name: str, extras: str | None) -> Config:
    is_file = is_file_name(name) or (name not in preset_names() and os.path.isfile(name))
    if is_file:
        config = load_config(os.path.abspath(name), read_if_present)
    else:
        config = load_preset(name) if name in preset_names() else load_config(None, read_if_present, [name])
    if extras == "adopt" and not is_file:
        raise PermlintError(f"a preset cannot adopt rules; sync with a file that has `extends: [{name}]`")
    if not config.lists and extras not in ("adopt", "ask"):
        raise PermlintError(f"{name} lists no rules under `permissions`; --extras adopt fills it from TARGET")
    return config


def _choices(sync: Sync, extras: str | None, is_trial: bool) -> dict[Rule, Choice]:
    is_editable = bool(sync.config.files) and sync.config.path not in map(installed_policy, installed_names())

    def options_for(rule: Rule) -> tuple[Choice, ...]:
        """A policy file is shared, so no secret goes into it."""
        return ("keep", "remove", "adopt") if is_editable and not find(rule.text) else ("keep", "remove")

    if sync.extras and not is_trial and extras == "ask" and not can_ask():
        raise PermlintError("--extras ask needs a terminal; in a script, use keep, remove or adopt")
    if sync.extras and not is_trial and extras in ("ask", None) and can_ask():
        adviser = sync.adviser(sync.result())
        return ask_about([(rule, adviser.advice(rule), options_for(rule)) for rule in sync.extras])
    return {rule: unasked_choice(rule, extras, options_for(rule)) for rule in sync.extras}


def _summarise(sync: Sync, policy: str, extras: Sequence[Sequence[Rule]], is_trial: bool) -> None:
    kept, removed, adopted = extras
    target, colour = shown_path(sync.target.path), wants_colour(sys.stdout)
    moved = sync.moved(removed)
    if not (sync.missing or moved or removed or adopted or sync.target.dropped):
        say(f"{target} is already in sync with {policy}")
    sections = (
        (sync.missing, "+", "green", "Would add" if is_trial else "Added", f"to {target}"),
        (
            moved,
            "~",
            "yellow",
            "Would move" if is_trial else "Moved",
            "to the end, where `!` rules need them",
        ),
        (removed, "-", "red", "Would remove" if is_trial else "Removed", f"from {target}"),
        (adopted, ">", "cyan", "Would adopt" if is_trial else "Adopted", f"into {policy}"),
        (kept, "=", "dim", "Would keep" if is_trial else "Kept", "that the policy lacks"),
    )
    for rules, sign, style, verb, where in sections:
        if rules:
            say(f"{verb} {count(len(rules), 'rule')} {where}:")
        for rule in rules:
            first, *rest = fit(mask(rule.text), columns(), f"  {sign} {rule.kind:5} ")
            print(first.replace(sign, paint(sign, style, colour), 1), *rest, sep="\n")
