"""Start a .permlint.yaml and settings that fit the project, and show how to run permlint in hooks and CI."""

import os
from collections.abc import Mapping, Sequence

from permlint.commands.options import new_parser
from permlint.config.presets import preset_names
from permlint.errors import PermlintError
from permlint.init.texts import PRE_COMMIT_FILE, WORKFLOW_FILE, config_text, snippets
from permlint.lint.setup import CONFIG, Setups
from permlint.phrases import count, listed
from permlint.report.questions import ask_text, can_ask, tick
from permlint.report.terminal import columns, printable, wrap
from permlint.sources.disk import read_if_present
from permlint.sources.locate import shown_path
from permlint.sources.target import load_target, require_loaded
from permlint.sources.writer import refuse_planted_link, write
lazy from permlint.init.settings import FirstSettings
lazy from permlint.knowledge.secrets import mask
lazy from permlint.model.rule import Rule

_EPILOG = """examples:
  permlint init
  permlint init --yes --preset work-loss

Outside a terminal and without --yes, it writes only the config."""
_PURPOSES = {
    "policy": "Add the rules of the policy",
    "loop": "Let the test, lint and build loop run",
    "grave": "Ask before what deploys or destroys",
    "secrets": "Deny reading secret files",
}
_FILES = {CONFIG: "Write the config", PRE_COMMIT_FILE: "Lint before each commit", WORKFLOW_FILE: "Lint in CI"}


def main(argv: list[str]) -> int:
    presets = preset_names()
    parser = new_parser("init", __doc__, _EPILOG)
    add = parser.add_argument
    add("folder", nargs="?", default=".", metavar="FOLDER", help="the project (default: .)")
    add("--preset", choices=presets, metavar="NAME", help=f"extend {', '.join(presets)}")
    add("-y", "--yes", action="store_true", help="write the settings and the config without asking")
    arguments = parser.parse_args(argv)
    root, is_guided = os.path.abspath(arguments.folder), arguments.yes or can_ask()
    if not os.path.isdir(root):
        raise PermlintError(f"{arguments.folder} is not a folder")
    path = os.path.join(root, CONFIG)
    if os.path.lexists(path) and (arguments.preset or not is_guided):
        raise PermlintError(f"{shown_path(path)} exists already, and was left alone")
    texts = {CONFIG: config_text(arguments.preset)}
    if is_guided:
        texts = _guide(root, texts[CONFIG], arguments.yes)
    for name, text in texts.items():
        _create(os.path.join(root, name), text)
    if missing := {name: text for name, text in snippets().items() if name not in texts}:
        _say("", "In what follows, put the repository and commit of your permlint for OWNER and COMMIT.")
        print("".join(f"\n# {name}\n{text}" for name, text in missing.items()), end="")
    return 0


def _guide(root: str, config: str, takes_all: bool) -> dict[str, str]:
    """Writes the settings that are wanted, and returns the other files to write."""
    target = load_target("project", root)
    require_loaded(target)
    path = os.path.join(root, CONFIG)
    # A new config would hide one in a folder above.
    has_config = Setups().of(root).config is not None
    is_new = not os.path.lexists(path) and (not has_config or config != config_text(None))
    setups = Setups(read=lambda name: config.encode() if is_new and name == path else read_if_present(name))
    plan = FirstSettings(root, target, setups.of(root).config)
    files = [CONFIG] * is_new + [name for name in snippets() if not os.path.lexists(os.path.join(root, name))]
    _say(f"Found {listed(plan.found)}." if plan.found else "Found no stack and no scripts.")
    groups = plan.groups
    chosen, texts = [*groups, *[CONFIG] * is_new], {CONFIG: config}
    if not takes_all:
        _show(groups)
        labels = {name: f"{_PURPOSES[name]} ({count(len(rules), 'rule')})" for name, rules in groups.items()}
        labels |= {name: f"{_FILES[name]} ({name})" for name in files}
        chosen = tick("What should be added?", labels, chosen)
    if not snippets().keys().isdisjoint(chosen):
        source = ask_text("Your permlint on GitHub, as OWNER/NAME@COMMIT:", r"([\w.-]+/[\w.-]+@[\w./-]+)?")
        texts |= snippets(source) if source else {}
    result = plan.result([name for name in chosen if name in groups])
    if result.text != target.text:
        write(target, result.text)
        had = {(rule.kind, rule.text) for rule in target.rules}
        added = [rule for rule in result.rules if (rule.kind, rule.text) not in had]
        _say(f"Added {count(len(added), 'rule')} to {shown_path(target.path)}" + ":" * takes_all)
        _list(added if takes_all else ())
    _say(*(mask(f"Left out: {reason}.") for reason in plan.refusals))
    return {name: text for name, text in texts.items() if name in chosen}


def _show(groups: Mapping[str, Sequence[Rule]]) -> None:
    for name, rules in groups.items():
        _say("", f"{_PURPOSES[name]}:")
        _list(rules)
    print()


def _list(rules: Sequence[Rule]) -> None:
    for rule in rules:
        print(f"  + {rule.kind:5} {printable(rule.text)}")


def _say(*paragraphs: str) -> None:
    for paragraph in paragraphs:
        print("\n".join(wrap(paragraph, columns(), "", "  ")))


def _create(path: str, text: str) -> None:
    refuse_planted_link(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "x", encoding="utf-8") as file:
        file.write(text)
    print(printable(f"Wrote {shown_path(path)}"))
