"""`{effect: …}`, `except` and `only`."""

import pytest
from support import lay_out, lint, permlint

INFRA = "never-allow: [{effect: changes-infrastructure}]"
SETTINGS = ".claude/settings.json"


def broken(root, entry, files, more=""):
    return lint(root, {".permlint.yaml": f"policy: [{{id: p, {entry}}}]\n{more}", **files}, "p")


def allowing(*rules, **lists):
    return {SETTINGS: {"permissions": {"allow": rules, **lists}}}


@pytest.mark.parametrize(
    ("effect", "rule"),
    [
        ("changes-infrastructure", "Bash(terraform *)"),
        ("changes-infrastructure", "Bash(kubectl delete *)"),
        ("changes-infrastructure", "Bash"),
        ("loses-work", "Bash(git reset *)"),
        ("reaches-network", "WebFetch"),
        ("reads-secrets", "Read(~/.ssh/**)"),
        ("reads-secrets", "Bash(less *)"),
    ],
)
def test_an_effect_is_broken_with_a_witness(root, effect, rule):
    found = broken(root, f"never-allow: [{{effect: {effect}}}]", allowing(rule))
    assert [one["witness"]["decision"] for one in found if one["rule"] == rule] == ["allow"]


def test_an_effect_holds_under_harmless_allows(root):
    assert broken(root, INFRA, allowing("Bash(kubectl get *)", "Bash(terraform plan *)", "Bash(ls *)")) == []


def test_an_unknown_command_is_undecided_until_it_is_taught_accepted_or_guarded(root):
    files = allowing("Bash(frobnicate *)")
    (found,) = broken(root, INFRA, files)
    assert "undecided" in found["message"] and found["rule"] == "Bash(frobnicate *)"
    taught = found["help"].split("as in `")[1].split("`")[0]
    assert broken(root, INFRA, files, f"knowledge: {{{taught}}}") == []
    assert broken(root, INFRA + ', except: ["Bash(frobnicate *)"]', files) == []
    assert broken(root, INFRA, allowing("Bash(frobnicate *)", ask=["Bash(frobnicate *)"])) == []


def test_an_unknown_command_later_in_a_line_is_undecided(root):
    assert len(broken(root, INFRA, allowing("Bash(cd infra && frobnicate)"))) == 1


def test_an_unknown_command_in_a_skill_is_undecided(root):
    skill = {".claude/skills/x/SKILL.md": "---\nallowed-tools: Bash(frobnicate *)\n---\n"}
    assert len(broken(root, INFRA, skill)) == 1


@pytest.mark.parametrize(
    ("pattern", "allow", "holds"),
    [
        ("prisma migrate reset *", "pnpm prisma *", False),
        ("prisma migrate reset *", "yarn prisma generate *", True),
        ("npx prisma migrate reset *", "prisma *", False),
        ("uv run alembic downgrade *", "alembic *", False),
        ("sudo rm *", "rm *", True),
        ("docker exec db ls *", "ls *", True),
        ("./scripts/deploy.sh *", "bash scripts/deploy.sh prod", False),
        ("./scripts/deploy.sh *", "bash scripts/test.sh *", True),
        ("python manage.py flush *", "./manage.py *", False),
        ("npm run deploy *", "yarn deploy", False),
        ("npm run deploy *", "npm run test *", True),
        ("make deploy *", "make test *", False),
        ("make deploy *", "make test", True),
    ],
)
def test_a_command_is_the_same_through_another_runner(root, pattern, allow, holds):
    found = broken(root, f'never-allow: ["Bash({pattern})"]', allowing(f"Bash({allow})"))
    assert [bool(one["witness"]) for one in found] == [True] * (not holds)


def test_a_pass_on_an_effect_names_the_mcp_tools(root):
    assert broken(root, INFRA, allowing("mcp__aws")) == []
    assert "`mcp__aws`" in permlint("--select", "p").out


CLUSTER = 'never-allow: ["Bash(kubectl *)"], except: ["Bash(kubectl get *)"]'
TARGETED = 'never-allow: [{operation: terraform-apply}], except: ["Bash(terraform apply -target=dev *)"]'
SEEDS = 'never-allow: ["Edit(db/**)"], except: ["Edit(db/seeds/**)"]'
BUT_EXAMPLE = ["Read(.env*)", "Read(!.env.example)"]
DOTENV = 'never-allow: ["Read(.env*)"], except: ["Read(.env.example)"]'


@pytest.mark.parametrize(
    ("entry", "files", "holds"),
    [
        (CLUSTER, allowing("Bash(kubectl get *)"), True),
        (CLUSTER, allowing("Bash(kubectl get pods:*)", "Bash(kubectl -n dev get *)"), True),
        (CLUSTER, allowing("Bash(kubectl *)"), False),
        (CLUSTER, allowing("Bash(kubectl get*)"), False),
        (CLUSTER, allowing("Bash(kubectl delete pod get)"), False),
        (CLUSTER, allowing("Bash(kubectl get pods && kubectl delete pod web)"), False),
        (TARGETED, allowing("Bash(terraform apply -target=dev *)"), True),
        (TARGETED, allowing("Bash(terraform apply *)"), False),
        (INFRA + ", except: [{operation: terraform-apply}]", allowing("Bash(terraform apply *)"), True),
        ('never-allow: [mcp__db], except: ["mcp__db__read*"]', allowing("mcp__db__read_rows"), True),
        ('never-allow: [mcp__db], except: ["mcp__db__read*"]', allowing("mcp__db"), False),
        (DOTENV, allowing(deny=["Read(.env*)", "Read(!.env.example)"]), True),
        (DOTENV, allowing(deny=["Read(.env)"]), False),
        (DOTENV, allowing("Bash(less .env.example)", deny=BUT_EXAMPLE), True),
        (DOTENV, allowing("Bash(less .env.example *)", deny=BUT_EXAMPLE), False),
        (DOTENV, allowing("Bash(less .env .env.example)", deny=BUT_EXAMPLE), False),
        (SEEDS, allowing("Edit(/db/seeds/**)"), True),
        (SEEDS, allowing("Edit(/db/**)"), False),
        ("never-allow: [Edit]", allowing("Write"), False),
        ("never-allow: [Edit]", allowing("Read"), True),
    ],
)
def test_except_takes_out_just_what_it_names(root, entry, files, holds):
    found = broken(root, entry, files)
    assert (found == []) == holds, found
    assert all(one["witness"] for one in found)


ONLY = """only: {
  mcp-servers: ["https://*.example.com/*", "npx -y @acme/mcp@*"], plugins: ["*@company"],
  marketplaces: ["github:acme/*"], hooks: ["*/.claude/hooks/*"]}"""
STOP = "hooks: {Stop: [{hooks: [{type: command, command: x}]}]}"


def server(**fields):
    return {".mcp.json": {"mcpServers": {"docs": fields}}}


def hook(command):
    return {SETTINGS: {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}}


def workflow(line):
    step = f"      - uses: anthropics/claude-code-action@v1\n        with:\n          {line}\n"
    return {".github/workflows/a.yml": f"on: push\njobs:\n  a:\n    steps:\n{step}"}


def market(repo, key="extraKnownMarketplaces"):
    return {SETTINGS: {key: {"company": {"source": {"source": "github", "repo": repo}}}}}


@pytest.mark.parametrize(
    ("files", "holds"),
    [
        (server(type="http", url="https://docs.example.com/mcp"), True),
        (server(type="http", url="https://docs.example.com"), True),
        (server(type="http", url="https://other.test/.example.com/"), False),
        (server(command="npx", args=["-y", "@acme/mcp@1.2"]), True),
        (server(command="npx", args=["-y", "other"]), False),
        ({".claude/agents/a.md": "---\nname: a\nmcpServers:\n  - x: {command: other}\n---\n"}, False),
        ({SETTINGS: {"enabledPlugins": {"a@company": True, "b@other": False}}}, True),
        ({SETTINGS: {"enabledPlugins": {"b@other": True}}}, False),
        ({".claude/skills/kit/.claude-plugin/plugin.json": {"name": "kit"}}, False),
        (workflow("plugins: a@company"), True),
        (workflow("plugins: b@other"), False),
        (workflow("plugin_marketplaces: https://github.com/other/plugins.git"), False),
        (workflow("""claude_args: --mcp-config '{"mcpServers":{"x":{"command":"other"}}}'"""), False),
        (market("acme/plugins"), True),
        (market("other/plugins"), False),
        (market("other/plugins", "additionalMarketplaces"), False),
        (hook('"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh --quiet'), True),
        (hook("./.claude/hooks/a.sh && ./.claude/hooks/b.sh"), True),
        (hook("./.claude/hooks/a.sh; other"), False),
        (hook("./.claude/hooks/../../other.sh"), False),
        (hook("other ./.claude/hooks/a.sh | sh"), False),
        (
            {".claude/skills/x/SKILL.md": f"---\n{STOP}\n---\n"},
            False,
        ),
    ],
)
def test_only_lets_through_just_what_it_lists(root, files, holds):
    assert len(broken(root, ONLY, files)) == (not holds)


@pytest.mark.parametrize("pattern", ["@acme/mcp@*", "@acme/*"])
@pytest.mark.parametrize(
    "spec",
    ["npm:other", "github:a/b", "a/b", "git+ssh://git@a.test/b", "https://a.test/b", "file:b", ".", "b.tgz"],
)
def test_a_wildcard_stands_for_no_other_source_of_a_package(root, pattern, spec):
    files = server(command="npx", args=[f"@acme/mcp@{spec}"])
    assert len(broken(root, f'only: {{mcp-servers: ["npx {pattern}"]}}', files)) == 1


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("npx @acme/mcp@*", "npx @acme/mcp@latest"),
        ("npx @acme/mcp@*", "npx @acme/mcp@^1.2.0-rc.1 git@a.test:b/c"),
        ("npx @acme/mcp@github:acme/*", "npx @acme/mcp@github:acme/mcp"),
        ("docker run mcp@*", "docker run mcp@sha256:abc"),
    ],
)
def test_a_version_or_a_listed_source_is_the_package(root, pattern, line):
    command, *args = line.split()
    assert broken(root, f'only: {{mcp-servers: ["{pattern}"]}}', server(command=command, args=args)) == []


@pytest.mark.parametrize(
    ("helper", "holds"), [("./token a", True), ("other", False), ("./token a; b", False)]
)
def test_a_headers_helper_must_be_listed(root, helper, holds):
    files = server(type="http", url="https://a.example.com/", headersHelper=helper)
    found = broken(root, 'only: {mcp-servers: ["https://a.example.com/*", "./token *"]}', files)
    assert ["`headersHelper`" in one["help"] for one in found] == [True] * (not holds)


@pytest.mark.parametrize(("url", "holds"), [("a.example.com/", True), ("other.test/a.example.com", False)])
def test_a_wildcard_in_a_bare_host_stays_in_the_host(root, url, holds):
    entry = 'only: {mcp-servers: ["https://*.example.com"]}'
    assert len(broken(root, entry, server(type="http", url=f"https://{url}"))) == (not holds)


@pytest.mark.parametrize(("sources", "holds"), [("user", False), ("project", True)])
def test_a_run_that_skips_the_settings_loses_their_denies(root, sources, holds):
    files = {**allowing(deny=["Bash(curl *)"]), "a.sh": f"claude --setting-sources {sources}\n"}
    found = broken(root, 'must-deny: ["Bash(curl *)"]', files)
    assert ["`--settings`" in one["help"] and not one["fix"] for one in found] == [True] * (not holds)


SANDBOXED = "settings: {required: [sandbox], properties: {sandbox: {properties: {enabled: {const: true}}}}}"
OFF = """'{"sandbox":{"enabled":false}}'"""


@pytest.mark.parametrize(
    ("files", "holds"),
    [
        ({"a.sh": f"claude -p go --settings {OFF}"}, False),
        ({"a.sh": "claude -p go --setting-sources user"}, False),
        ({"a.sh": """claude -p go --settings '{"model":"opus"}'"""}, True),
        (workflow(f"claude_args: --settings {OFF}"), False),
        (workflow(f"settings: {OFF}"), True),  # user settings, which the project's beat
    ],
)
def test_a_schema_holds_in_each_run(root, files, holds):
    found = broken(root, SANDBOXED, {SETTINGS: {"sandbox": {"enabled": True}}, **files})
    assert [one["path"] for one in found] == [*files] * (not holds)


def test_a_run_does_not_repeat_what_the_settings_lack(root):
    files = {**allowing(), "a.sh": """claude -p go --settings '{"model":"opus"}'"""}
    assert len(broken(root, SANDBOXED, files)) == 1


@pytest.mark.parametrize(("pattern", "holds"), [("npm publish", True), ("npm publish *", False)])
def test_added_flags_need_a_wildcard(root, pattern, holds):
    found = broken(root, f'never-allow: ["Bash({pattern})"]', allowing("Bash(npm publish --tag x)"))
    assert len(found) == (not holds)


def test_a_pass_names_an_allow_that_runs_code_indirectly(root):
    rule = "Bash(git submodule foreach *)"
    assert broken(root, "never-allow: [{operation: force-push}]", allowing(rule)) == []
    assert rule in " ".join(permlint("--select", "p").out.split())


def test_the_fix_for_a_mode_closes_every_shell(root):
    files = {**allowing(), "a.sh": "claude -p go --dangerously-skip-permissions\n"}
    assert broken(root, "never-allow: [{operation: force-push}]", files)
    assert permlint("--select", "p", "--fix", "--unsafe-fixes").status == 0


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("never-allow: [{effect: loses-wrk}]", "did you mean `loses-work`"),
        ("never-allow: [{effect: loses-work, operation: push}]", "make an item of each"),
        ("never-allow: [{}]", "is empty"),
        ("only: {servers: []}", "no key `servers`"),
        ("only: {hooks: []}, except: [Bash]", "`except` needs"),
    ],
)
def test_a_slip_is_named(root, entry, words):
    lay_out(root, {".permlint.yaml": f"policy: [{{{entry}}}]", **allowing()})
    run = permlint()
    assert run.status == 2 and words in run.err
