"""Every entry of the knowledge base is its own example."""

from pathlib import Path

import jsonschema
import pytest

from permlint import data
from permlint.knowledge import inventory
from permlint.knowledge.base import FILES, SCHEMA, Knowledge, builtin_knowledge
from permlint.knowledge.forms import literal, parse_form
from permlint.knowledge.inventory import AS_TYPED, FAMILIES, forms_in

KNOWLEDGE = builtin_knowledge()
FAMILY_FILES = sorted(f"{FAMILIES}/{path.name}" for path in Path(data.ROOT, FAMILIES).iterdir())


@pytest.mark.parametrize("name", [*FILES, *FAMILY_FILES])
def test_the_files_fit_their_schema(name):
    jsonschema.validate(data.load(name), data.load(SCHEMA))


@pytest.mark.parametrize("name", FAMILY_FILES)
def test_each_form_has_its_effect_under_each_name(name):
    wrong = [
        example
        for effect, text, _ in forms_in(data.load(name))
        for form in [parse_form(text)]
        for example in examples_of(form)
        if not has_effect(example, effect.removesuffix(AS_TYPED), form)
    ]
    assert wrong == []


def examples_of(form):
    """For each program, and for each name of the last word."""
    last = form.words[-1] if form.words and form.words[-1].is_literal else None
    endings = [(*form.words[:-1], literal(word)) for word in last.patterns] if last else [form.words]
    return [
        form._replace(programs=(name,), words=words).example for name in form.programs for words in endings
    ]


def has_effect(example, effect, form):
    if "harmless" in effect:
        return KNOWLEDGE.effects(example) == ()
    if form.inner:
        return effect in KNOWLEDGE.risks(example.removesuffix(form.inner) + "*")
    return (
        effect in KNOWLEDGE.risks(example.split()[0] + " *")
        if effect == "reaches-network"
        else effect in (KNOWLEDGE.effects(example) or ())
    )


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


def test_a_run_reads_only_the_families_that_it_meets(monkeypatch):
    read = []
    family = inventory._family
    monkeypatch.setattr(inventory, "_family", lambda name: read.append(name) or family(name))
    assert Knowledge().effects("git status") == ()
    assert set(read) == {"git"}
