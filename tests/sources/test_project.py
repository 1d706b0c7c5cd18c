import json

import pytest
from support import lay_out

from permlint.model.permissions import Permissions
from permlint.model.place import Place, Site
from permlint.model.rule import parse_rule
from permlint.sources.document import Document
from permlint.sources.project import Project


def project(**scopes):
    documents = [
        Document(f"/{scope}.json", json.dumps(value).encode(), scope) for scope, value in scopes.items()
    ]
    return Project("/work", documents)


def permissions(**keys):
    return {"permissions": keys}


def texts(merged):
    return sorted(rule.text for rule in merged.rules)


def test_scalars_go_by_precedence_and_lists_unite():
    merged = project(
        local={
            "model": "c",
            "env": {"A": "local"},
            "fallbackModel": ["c"],
            "disableClaudeAiConnectors": False,
        },
        user={
            "model": "a",
            "env": {"A": "user", "B": "user"},
            "fallbackModel": ["a"],
            "claudeMdExcludes": ["x"],
        },
        project={"model": "b", "claudeMdExcludes": ["x", "y"], "disableClaudeAiConnectors": True},
    )
    assert merged.permissions.settings == {
        "model": "c",
        "env": {"A": "local", "B": "user"},
        "fallbackModel": ["c"],
        "claudeMdExcludes": ["x", "y"],
        "disableClaudeAiConnectors": True,
    }


def test_a_dropped_file_counts_only_as_intended():
    merged = project(project={"model": 3, **permissions(deny=["Read"])}, local=permissions(allow=["Edit"]))
    assert texts(merged.permissions) == ["Edit"]
    assert texts(merged.intended) == ["Edit", "Read"]
    assert "model" not in merged.intended.settings


@pytest.mark.parametrize(
    ("scopes", "mode"),
    [
        ({"project": {"defaultMode": "acceptEdits"}, "user": {"defaultMode": "plan"}}, "acceptEdits"),
        ({"local": {"defaultMode": "bypassPermissions"}}, "default"),
        ({"project": {"defaultMode": "auto"}, "user": {"defaultMode": "acceptEdits"}}, "acceptEdits"),
        ({"user": {"defaultMode": "bypassPermissions"}}, "bypassPermissions"),
        (
            {
                "user": {"defaultMode": "bypassPermissions"},
                "project": {"disableBypassPermissionsMode": "disable"},
            },
            "default",
        ),
        (
            {"user": {"defaultMode": "bypassPermissions"}, "managed": {"disableBypassPermissionsMode": True}},
            "default",
        ),
    ],
)
def test_the_mode(scopes, mode):
    assert project(**{scope: permissions(**keys) for scope, keys in scopes.items()}).permissions.mode == mode


@pytest.mark.parametrize(
    ("lock", "expected"), [(True, ["Read"]), ("yes", ["Read"]), ("false", ["Edit", "Read"])]
)
def test_managed_settings_can_shut_out_other_rules(lock, expected):
    managed = {"allowManagedPermissionRulesOnly": lock, **permissions(allow=["Read"])}
    merged = project(managed=managed, project=permissions(deny=["Edit"]))
    assert texts(merged.permissions) == expected
    assert bool(merged.permissions.setting("permissions", "deny")) == ("Edit" in expected)


def test_a_project_cannot_set_a_managed_key():
    merged = project(project={"allowManagedPermissionRulesOnly": True, **permissions(deny=["Edit"])})
    assert texts(merged.permissions) == ["Edit"]


def test_a_skill_grants_only_to_itself():
    skill = Document("/SKILL.md", b"---\nallowed-tools: Edit\n---\n", kind="skill")
    merged = project(project=permissions(deny=["Read"])).with_documents([skill])
    assert texts(merged.intended) == ["Read"]
    assert texts(merged.permissions_for(skill.rules[0])) == ["Edit", "Read"]


def test_neighbours(root):
    lay_out(root, {"package.json": {"name": "x"}, "broken.json": "{", "deep.json": "[" * 100_000})
    found = [
        Project(str(root), []).read_json(name)
        for name in ("package.json", "broken.json", "deep.json", "none")
    ]
    assert found == [{"name": "x"}, None, None, None]


def test_managed_settings_can_shut_out_a_skills_grants():
    skill = Document("/SKILL.md", b"---\nallowed-tools: Edit\n---\n", kind="skill")
    managed = {"allowManagedPermissionRulesOnly": True, **permissions(allow=["Read"])}
    assert texts(project(managed=managed).with_documents([skill]).permissions_for(skill.rules[0])) == ["Read"]


def test_grants_on_a_shared_index_answer_as_a_rebuilt_one():
    def rules_of(file, kind, *texts):
        return [parse_rule(text, kind, place=Place(file, (index,))) for index, text in enumerate(texts)]

    own = rules_of("settings", "deny", "Read(*.key)", "Read(!a.key)", "Bash(git push *)", "Agent(model:x)")
    grants = rules_of("skill", "allow", "Bash(git *)", "Read(*.key)", "Read(!b.key)", "Bash(")
    base = Permissions(own, Site("/p", "/h"))
    shared, rebuilt = base.with_grants(grants), base.with_rules([*own, *grants])
    assert (shared.rules, shared.parameter_rules) == (rebuilt.rules, rebuilt.parameter_rules)
    for call in [("Bash", "git push x"), ("Read", "/p/a.key"), ("Read", "/p/b.key"), ("Read", "/p/c.key")]:
        assert shared.matching(*call) == rebuilt.matching(*call) != []
    assert [shared.reach(rule) for rule in shared.rules] == [rebuilt.reach(rule) for rule in shared.rules]
