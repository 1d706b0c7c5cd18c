"""The checks on what allow rules grant."""

import re

import pytest
from support import lint

from permlint.checks.api import rules


def levels(root, check, **lists):
    return [found["severity"] for found in lint(root, rules(**lists), check)]


@pytest.mark.parametrize(
    ("check", "rule", "level"),
    [
        *(("unrestricted-bash", rule, "error") for rule in ("Bash", "Bash(**)", "Bash( *)", "Bash(* *)")),
        ("unrestricted-bash", "PowerShell(*)", "error"),
        ("unrestricted-bash", "Bash(*:*)", None),
        ("missing-word-boundary", "Bash(git*)", "warning"),
        ("missing-word-boundary", "Bash(fro*)", "warning"),
        ("missing-word-boundary", "Bash(htop*)", "note"),
        ("missing-word-boundary", "Bash(git diff*)", "warning"),
        ("missing-word-boundary", "Bash(git status*)", "note"),
        ("missing-word-boundary", "Bash(timedatectl*)", "note"),
        ("missing-word-boundary", "Bash(git push --force*)", None),
        ("missing-word-boundary", "Bash(./scripts/*)", None),
        ("missing-word-boundary", "Bash(make x=*)", None),
        ("missing-word-boundary", "Bash(npm run test*)", None),
        ("missing-word-boundary", "Bash(ls src*)", None),
        ("early-wildcard", "Bash(* --version)", "warning"),
        ("early-wildcard", "Bash(A=* make)", "warning"),
        ("early-wildcard", "Bash(A=*)", "warning"),
        ("early-wildcard", "Bash(git -C * status)", "warning"),
        ("early-wildcard", "Bash(docker exec * cat *)", "warning"),
        ("early-wildcard", "Bash(kubectl * get pods)", "warning"),
        ("early-wildcard", "Bash(frob * list)", "warning"),
        ("early-wildcard", "Bash(curl http://localhost:*/health)", "note"),
        ("early-wildcard", "Bash(docker logs * --tail 5)", None),
        ("early-wildcard", "Bash(grep * notes.txt)", None),
        ("early-wildcard", "Bash(./scripts/*.sh)", None),
        *(
            ("arbitrary-execution", f"Bash({start} *)", "warning")
            for start in (
                "python3",
                "npx",
                "uv run",
                "env",
                "timeout 5",
                "git",
                ".venv/bin/python",
                "bash -c",
            )
        ),
        ("arbitrary-execution", "Bash(rg *)", "note"),
        ("arbitrary-execution", "Bash(npm run *)", "note"),
        *(
            ("arbitrary-execution", f"Bash({start} *)", None)
            for start in ("node --test", "npx tsc", "uv run pytest", "python -m pytest", "python manage.py")
        ),
        ("destructive-allow", "Bash(sudo *)", "warning"),
        ("destructive-allow", "Bash(terraform:*)", "warning"),
        ("destructive-allow", "Bash(dd *)", "warning"),
        ("destructive-allow", "Bash(kubectl apply -f app.yaml)", "note"),
        *(
            ("destructive-allow", f"Bash({content})", "warning")
            for content in (
                "rm *",
                "git push *",
                "git reset *",
                "dropdb *",
                "npm publish *",
                "aws *",
                "npm publish",
                "python manage.py *",
            )
        ),
        *(
            ("destructive-allow", f"Bash({content})", "note")
            for content in (
                "cp *",
                "mv *",
                "git tag *",
                "gh pr create *",
                "git push origin main",
                "rm -r dist",
            )
        ),
        *(
            ("destructive-allow", f"Bash({start} *)", None)
            for start in ("python3", "git log", "az webapp list", "aws ec2 describe-instances", "gcloud info")
        ),
        *(
            ("unknown-command", f"Bash({content})", "note")
            for content in ("frobnicate *", "uv run frobnicate *", "docker frobnicate *", "./bin/frobnicate")
        ),
        *(
            ("unknown-command", f"Bash({start} *)", None)
            for start in ("git", "docker compose", "ruff", "gcloud compute", "python3 script.py", "timeout")
        ),
        ("destructive-allow", "Bash(git branch --list *)", None),
        ("destructive-allow", "Bash(git -C app branch -a)", None),
        ("network-egress", "Bash(wget:*)", "note"),
        ("network-egress", "WebFetch(domain:*)", "note"),
        ("network-egress", "Bash(curl https://example.com/status)", None),
        ("sensitive-access", "Bash(gh auth *)", "note"),
        ("confined-wildcard", "Grep(*)", "note"),
    ],
)
def test_an_allow_rule(tmp_path, check, rule, level):
    assert levels(tmp_path, check, allow=[rule]) == ([level] if level else [])


def test_risky_words_in_a_guard_are_protection(tmp_path):
    risky = ["Bash(sudo *)", "Bash(python3 *)", "Bash(curl*)", "Bash(* --force)"]
    assert [found for found in lint(tmp_path, rules(deny=risky)) if found["severity"] != "note"] == []


def test_what_a_guard_takes_does_not_count(tmp_path):
    assert levels(tmp_path, "destructive-allow", allow=["Bash(git stash *)"]) == ["warning"]
    guards = ["Bash(git stash drop *)", "Bash(git stash clear *)"]
    assert levels(tmp_path, "destructive-allow", allow=["Bash(git stash *)"], ask=guards) == []


def test_a_longer_name_is_shown(tmp_path):
    [found] = lint(tmp_path, rules(allow=["Bash(git diff*)"]), "missing-word-boundary")
    assert found["witness"]["tool_input"] == {"command": "git difftool"}
    assert "`Bash(git diff *)`" in found["help"]


def test_an_early_wildcard_has_a_believable_witness(tmp_path):
    [found] = lint(tmp_path, rules(allow=["Bash(git * main)"]), "early-wildcard")
    assert found["witness"]["tool_input"] == {"command": "git -c core.fsmonitor=./script.sh status main"}


@pytest.mark.parametrize("allow", ["Bash(git reset *)", "Bash(git stash:*)", "Bash(git branch *)"])
def test_the_help_of_a_destructive_allow_ends_the_warning(tmp_path, allow):
    [found] = lint(tmp_path, rules(allow=[allow]), "destructive-allow")
    guards = re.findall(r"`(Bash\(.*?\))`", found["help"])
    assert "warning" not in levels(tmp_path, "destructive-allow", allow=[allow], ask=guards)


def test_a_destructive_allow_shows_an_everyday_command(tmp_path):
    [found] = lint(tmp_path, rules(allow=["Bash(rm:*)"]), "destructive-allow")
    assert found["witness"]["tool_input"] == {"command": "rm -r -f build"}
