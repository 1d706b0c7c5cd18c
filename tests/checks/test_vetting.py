import pytest
from support import lay_out

from permlint.checks.vetting import Objection, Offer, Vetting
from permlint.lint.setup import Setups
from permlint.model.call import bash
from permlint.model.decide import decide
from permlint.sources.discover import project_at


def vet(root, text, config=None, **lists):
    lay_out(
        root,
        {".claude/settings.json": {"permissions": lists}} | ({".permlint.yaml": config} if config else {}),
    )
    project = project_at(str(root), [])
    verdict = Vetting(project, Setups().config_of(str(root))).vet(text)
    return verdict, project.intended.with_grants(verdict.rules if isinstance(verdict, Offer) else ())


@pytest.mark.parametrize("command", ["git add", "npm run lint"])
def test_a_harmless_rule_needs_no_guard(root, command):
    assert vet(root, f"Bash({command} *)")[0].guards == ()


@pytest.mark.parametrize(
    ("text", "lists", "runs", "stopped"),
    [
        ("Bash(python3 -m pytest *)", {}, "python3 -m pytest -x", "python3 -m pip install x"),
        ("Bash(go test *)", {}, "go test ./...", "go test ./... -exec ./x.sh"),
        (
            "Bash(git commit *)",
            {"deny": ["Bash(git commit --no-verify *)"]},
            "git commit -m x",
            "git commit -an",
        ),
    ],
)
def test_a_rule_that_one_flag_spoils_comes_with_its_guards(root, text, lists, runs, stopped):
    _, after = vet(root, text, **lists)
    assert (decide(after, bash(runs)).verdict, decide(after, bash(stopped)).verdict) == ("allow", "prompt")


@pytest.mark.parametrize(
    ("text", "lists", "config", "reason"),
    [
        ("Bash(less *)", {"deny": ["Read(.env)"]}, None, "way round `Read(.env)`"),
        ("Bash(less *)", {}, None, "outside the project"),
        ("Bash(ssh host ls *)", {}, None, "risky"),
        ("Bash(python3 *)", {}, None, "`Bash(python3 *)`"),
        ("Bash(frobnicate *)", {}, None, "does not know"),
        ("Bash(git add *)", {"ask": ["Bash(git *)"]}, None, "contradict"),
        ("Bash(git add *)", {}, "permissions: {ask: ['Bash(git add *)']}", "contradict"),
        ("Bash(git add *)", {}, "policy: [{id: staging, never-allow: ['Bash(git add *)']}]", "`staging`"),
        ("WebFetch(domain:a.example)", {}, "policy: [{id: web, never-allow: [WebFetch]}]", "`web`"),
    ],
)
def test_objections(root, text, lists, config, reason):
    verdict, _ = vet(root, text, config, **lists)
    assert isinstance(verdict, Objection)
    assert reason in verdict.reason
