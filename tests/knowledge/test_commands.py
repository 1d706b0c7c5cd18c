"""Every entry of the knowledge base is its own example."""

from pathlib import Path

import jsonschema
import pytest

from permlint import data
from permlint.knowledge.base import FILES, SCHEMA, Knowledge, builtin_knowledge
from permlint.knowledge.forms import parse_form
from permlint.knowledge.inventory import FAMILIES, forms_in

KNOWLEDGE = builtin_knowledge()
FAMILY_FILES = sorted(f"{FAMILIES}/{path.name}" for path in Path(data.ROOT, FAMILIES).iterdir())
COMMANDS = [(form.effect, form.text) for name in FAMILY_FILES for form in forms_in(data.load(name))]


@pytest.mark.parametrize("name", [*FILES, *FAMILY_FILES])
def test_the_files_fit_their_schema(name):
    jsonschema.validate(data.load(name), data.load(SCHEMA))


@pytest.mark.parametrize(("effect", "line"), COMMANDS)
def test_a_command_has_its_effect(effect, line):
    form = parse_form(line)
    for program in form.programs:
        example = program + form.example.removeprefix(form.programs[0])
        if effect.endswith("harmless"):
            assert KNOWLEDGE.effects(example) == (), example
        elif form.inner:
            assert effect in KNOWLEDGE.risks(example.removesuffix(form.inner) + "*"), example
        else:
            assert effect in KNOWLEDGE.effects(example), example


@pytest.mark.parametrize("operation", KNOWLEDGE.operations)
def test_each_example_does_its_operation(operation):
    entries = KNOWLEDGE.entries_of(operation)
    spellings = KNOWLEDGE.spellings(entries)
    assert [entry.form.example for entry in entries if not spellings.has(entry.form.example)] == []


@pytest.mark.parametrize(
    ("command", "effects"),
    [
        ("git -C . switch main", ()),
        ("git switch -C main", ("loses-work",)),
        ("git -C app branch -a", ()),
        ("git clean -n -f", ()),
        ("timeout 60 cargo test", ()),
        (".venv/bin/python3.12 -m pytest -x", ()),
        ("uv run python x.py", ("runs-code",)),
        ("xargs rm -rf", ("loses-work",)),
        ("frobnicate --all", None),
        ("ls > list.txt", ("loses-work",)),
    ],
)
def test_effects(command, effects):
    assert KNOWLEDGE.effects(command) == effects


def test_a_team_adds_commands_and_spellings():
    own = {
        "commands": {"loses-work": ["dbctl wipe <prod>"]},
        "operations": {"force-push": {"forms": ["gt submit --force"]}},
    }
    knowledge = Knowledge([own])
    assert knowledge.effects("dbctl wipe staging") == ("loses-work",)
    spellings = knowledge.spellings(knowledge.entries_of("force-push"))
    assert all(map(spellings.has, ["gt submit --force", "git push origin +main"]))
