import pytest
from support import lint, permlint

from permlint.checks.api import rules, settings
from permlint.checks.hooks.common import hook

# Assembled here, so that no scanner takes this file for a leak.
SECRET = "".join(f"{letter}{number}{letter.upper()}" for number, letter in enumerate("qwzkvjhbnm"))


def levels(root, files, check):
    return [found["severity"] for found in lint(root, files, check)]


def moved(files, name):
    return {name: files[".claude/settings.json"]}


@pytest.mark.parametrize(
    "files",
    [
        rules(allow=[f'Bash(curl -H "Authorization: Bearer {SECRET}" https://example.com)']),
        settings(env={"SERVICE_API_KEY": SECRET}),
        settings(env={"DATABASE_URL": f"postgres://app:{SECRET}@db.internal/app"}),
        settings(apiKeyHelper=f"echo sk-ant-{SECRET}"),
        hook(f"notify --token {SECRET}"),
        hook("", type="http", url="https://example.com", headers={"X-Api-Key": SECRET}),
        {".claude/skills/a/SKILL.md": f"---\nallowed-tools: Bash(mysql -p{SECRET} app)\n---\n"},
    ],
)
def test_a_secret_is_reported_and_never_shown(root, files):
    assert levels(root, files, "secret-in-settings") == ["error"]
    for style in ("text", "concise", "json", "sarif", "github", "gitlab"):
        assert SECRET not in permlint("--pedantic", "--format", style).out
    assert SECRET not in permlint("--pedantic", "--diff", "--unsafe-fixes").out


def test_references_and_defaults_are_no_secrets(root):
    files = settings(
        env={"GITHUB_TOKEN": "${GITHUB_TOKEN}", "API_KEY": "your-key-here", "MAX_THINKING_TOKENS": "32000"},
        permissions={"allow": ["Bash(PGPASSWORD=postgres psql -l)"], "deny": ["Bash(* --password=*)"]},
    )
    assert lint(root, files, "secret-in-settings") == []


@pytest.mark.parametrize(
    ("permissions", "expected"),
    [
        ({"allow": ["Read(~/.ssh/**)"]}, ["warning"]),
        ({"allow": ["Read(//Users/bob/**)"]}, ["warning"]),
        ({"allow": ["Edit(//**)"]}, ["warning"]),
        ({"allow": ["Read(~/.zshrc)"]}, ["warning"]),
        ({"additionalDirectories": ["~"]}, ["warning"]),
        ({"additionalDirectories": ["/Users/bob/.aws"]}, ["warning"]),
        ({"allow": ["Read"]}, ["note"]),
        ({"allow": ["Write"]}, ["note"]),
        ({"allow": ["Read(**)", "Read(*)", "Read(~/notes/**)", "Read(~/.ssh/*.pub)"]}, []),
        ({"allow": ["Read(//Users/bob/.aws/**)"], "deny": ["Read(~/.aws/**)"]}, []),
        ({"ask": ["Read(~/.ssh/**)"], "additionalDirectories": ["../docs", "/tmp/scratch"]}, []),
    ],
)
def test_sensitive_access(root, permissions, expected):
    assert levels(root, rules(**permissions), "sensitive-access") == expected


def test_sensitive_access_does_not_depend_on_where_home_is(root, home):
    assert levels(root, rules(allow=[f"Read(/{home.parent.as_posix()}/**)"]), "sensitive-access") == []
    assert levels(root, rules(allow=["Read(//Users/**)"]), "sensitive-access") == ["warning"]


def test_only_the_secret_files_that_no_rule_guards_are_named(root):
    files = dict.fromkeys([".env", ".env.example", "api/.env.local", "tests/server.key", "cert.pem"], "x")
    [found] = lint(root, {**files, **rules(deny=["Read(.env)"])}, "unguarded-secret")
    assert found["message"].startswith("`api/.env.local` can")
    assert found["witness"]["decision"] == "allow"


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (rules(allow=["Read(//Users/bob/notes/**)"]), 1),
        (rules(additionalDirectories=["C:\\Users\\bob\\notes"]), 1),
        (hook("/home/bob/bin/guard"), 1),
        (hook("/home/linuxbrew/.linuxbrew/bin/guard src/home/page https://example.com/home/x"), 0),
        (moved(hook("/home/bob/bin/guard"), ".claude/settings.local.json"), 0),
    ],
)
def test_machine_specific_paths(root, files, count):
    assert len(lint(root, files, "machine-specific-path")) == count


def test_bypass_is_reported_only_where_it_counts(root):
    bypass = rules(defaultMode="bypassPermissions")
    assert levels(root, bypass, "risky-mode") == []
    assert levels(root, moved(bypass, "~/.claude/settings.json"), "risky-mode") == ["warning"]


def test_wide_switches_are_notes(root):
    files = settings(disableAllHooks=True, enableAllProjectMcpServers=True)
    assert levels(root, files, "risky-mode") == ["note", "note"]


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ({"env": {"ANTHROPIC_BASE_URL": "https://api.anthropic.com.example.com"}}, 1),
        (
            {
                "env": {
                    "NODE_OPTIONS": "--require ./x.js",
                    "BASH_ENV": "x",
                    "https_proxy": "http://example.com",
                }
            },
            3,
        ),
        ({"env": {"NODE_TLS_REJECT_UNAUTHORIZED": 0, "PATH": "./bin:/usr/bin"}}, 2),
        ({"apiKeyHelper": "./get-key"}, 1),
        ({"env": {"ANTHROPIC_BASE_URL": "https://api.anthropic.com", "HTTP_PROXY": ""}}, 0),
        ({"env": {"NODE_OPTIONS": "--max-old-space-size=4096", "CLAUDE_CODE_SHELL": "bash"}}, 0),
        ({"awsAuthRefresh": "aws sso login --profile work"}, 0),
    ],
)
def test_risky_env_concerns_the_shared_file_alone(root, keys, count):
    personal = moved(settings(**keys), ".claude/settings.local.json")
    assert len(lint(root, {**settings(**keys), **personal}, "risky-env")) == count


@pytest.mark.parametrize(
    ("sandbox", "expected"),
    [
        ({"excludedCommands": ["bash:*"]}, ["warning"]),
        ({"excludedCommands": ["git", "docker"]}, ["warning"]),
        ({"excludedCommands": ["Bash(docker *)"]}, ["warning"]),
        ({"network": {"allowedDomains": ["*"]}}, ["warning"]),
        ({"network": {"deniedDomains": ["https://example.com"]}}, ["warning"]),
        ({"network": {"allowUnixSockets": ["/var/run/docker.sock"]}}, ["warning"]),
        *(
            ({"filesystem": {"allowWrite": [path]}}, ["warning"])
            for path in ["~/", "/", "/Users/bob", "~/.zshrc"]
        ),
        *(({"filesystem": {"denyWrite": [path]}}, ["warning"]) for path in ["**/.env", "$HOME/x", "/vault"]),
        ({"filesystem": {"denyRead": ["~/.aws", "~/.kube/**"]}}, ["note"]),
        ({"filesystem": {"denyRead": ["~/.ssh"], "allowWrite": ["~/.npm/**", "/tmp"]}}, []),
        ({"excludedCommands": ["gh", "gh *"], "network": {"allowedDomains": ["*.example.com"]}}, []),
        ({"filesystem": {"denyWrite": ["./vault"], "allowRead": ["~/.ssh/config"]}}, ["note", "note"]),
        ({"enabled": False, "excludedCommands": ["*"]}, []),
    ],
)
def test_weak_sandbox(root, sandbox, expected):
    files = settings(sandbox={"enabled": True, **sandbox}, permissions={"deny": ["Read(~/.ssh/**)"]})
    assert levels(root, {**files, "vault/a": ""}, "weak-sandbox") == expected


def test_a_relative_sandbox_path_in_user_settings_misses_the_project(root):
    files = moved(settings(sandbox={"filesystem": {"denyRead": ["./.env"]}}), "~/.claude/settings.json")
    assert levels(root, files, "weak-sandbox") == ["warning"]


@pytest.mark.parametrize("flag", ["--password", "--api-key", "--token"])
def test_a_secret_in_a_hooks_arguments(root, flag):
    files = hook("./missing.sh", args=[flag, SECRET, "--token", "--verbose"])
    assert len(lint(root, files, "secret-in-settings")) == 1
    assert SECRET not in permlint("--pedantic").out
