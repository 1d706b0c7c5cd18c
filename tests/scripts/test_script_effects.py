"""A command that starts a project script has the effects of what the script runs."""

import json
import os

import pytest
from support import lay_out, permlint

HARMLESS, UNKNOWN = [], None
PUBLISHES, LOSES, INFRA = ["publishes"], ["loses-work"], ["changes-infrastructure"]

PACKAGE = {
    "package.json": {
        "workspaces": ["packages/*"],
        "scripts": {
            "ship": "npm run build && npm publish",
            "build": "rm -rf dist .next && NODE_ENV=production tsc && cp README.md dist/",
            "test": "cross-env CI=1 jest > report.txt",
            "predocs": "git push origin docs",
            "docs": "echo done",
            "wipe": "rm -rf data",
            "loop": "npm run back",
            "back": "npm run loop && terraform apply",
            "custom": "node tools/custom.js",
            "all": "run-s test db:*",
            "db:drop": "dropdb app",
            "both": 'concurrently -n a,b "npm:test" "npm run ship"',
            "shell": "sh -c 'git status && git log'",
            "file": "./tools/out.sh",
            "inner": "cd packages/web && npm run up",
            "every": "pnpm -r check",
            "variable": 'rm -rf "$TARGET"',
            "lint": "make wipe",
        },
    },
    "tools/out.sh": '#!/bin/bash\nset -eu\nsay() { echo "$1"; }\nsay hello\ncargo publish\n',
    "packages/web/package.json": {"name": "@a/web", "scripts": {"up": "terraform apply", "check": "tsc"}},
    "packages/api/package.json": {"name": "@a/api", "scripts": {"up": "echo up"}},
    "Makefile": "wipe:\n\tgit reset --hard\n",
}
MAKE = {
    "Makefile": """\
-include .env
TF ?= terraform
OUT := build
define announce
@echo $(1)
git push origin $(1)
endef
.PHONY: all test
all: test app  # the default
test: ## runs the tests
\t@go test ./... \\
\t\t-count=1
app: main.o
\tgo build -o $@ .
clean:
\t-rm -rf $(OUT) *.o
\tfind . -name '*.pyc' -delete
\tfind . -type d -name __pycache__ -exec rm -rf {} +
wipe: ; rm -rf $$HOME/data
apply: test
ifeq ($(CI),1)
\t$(TF) apply
endif
again:
\t$(MAKE) -C infra destroy
tag:
\t$(call announce,main)
release-%:
\tdocker push app:$*
prod: release-web
vague:
\t$(TOOL) run
sneaky:
\techo $(shell git push)
include mk/more.mk
""",
    "mk/more.mk": "included:\n\tgit clean -fd\n",
    "infra/Makefile": "destroy:\n\tterraform destroy\n",
}
JUST = {
    "justfile": """\
set dotenv-load
import 'more.just'
mod ops
tool := "cargo"
alias r := release

# The default
check: && lint
    {{tool}} test

@lint:
    -cargo clippy

[group('out')]
release version="1:0": check (tag version)
    {{ tool }} publish

tag name:
    git tag --list {{name}}

block:
    #!/usr/bin/env bash
    if true; then
      git reset --hard
    fi

python:
    #!/usr/bin/env python3
    print("ls")

nested:
    just ops::up
""",
    "more.just": "imported:\n\tgit push\n",
    "ops/mod.just": "up:\n  terraform apply\n",
}
MISE = {
    "mise.toml": """\
[vars]
tf = "terraform"
[tasks]
fmt = "gofmt -l ."
[tasks.test]
run = ["go vet ./...", "go test ./..."]
depends = ["fmt"]
[tasks.ci]
depends = ["test", "out:*"]
[tasks.up]
alias = "u2"
run = "{{vars.tf}} apply"
[tasks.steps]
run = [{ task = "up" }]
[tasks.python]
shell = "python -c"
run = "ls"
""",
    "mise-tasks/out/crate": "#!/usr/bin/env bash\ncargo publish\n",
    ".mise/tasks/nightly.sh": '#!/bin/sh\n#MISE depends=["up"]\necho done\n',
}
TASK = {
    "Taskfile.yml": """\
version: '3'
vars: {TF: terraform}
includes:
  db: ./db
x-base: &base
  deps: [up]
tasks:
  default: go test ./...
  test:
    cmds: [go vet ./..., {cmd: go test ./...}]
  up:
    aliases: [u]
    cmds: ['{{.TF}} apply']
  merged: {<<: *base, cmds: [echo done]}
  later:
    cmds: [{defer: git push}]
  reset:
    cmds: [{task: 'db:drop'}]
  vague: '{{.TOOL}} run'
""",
    "db/Taskfile.yml": "version: '3'\ntasks:\n  drop:\n    deps: [':test', inner]\n  inner: [dropdb app]\n",
}

CASES = [
    (PACKAGE, PUBLISHES, "npm run ship|pnpm ship|yarn run ship|bun run ship|npm run --silent ship"),
    (PACKAGE, PUBLISHES, "npm run docs|npm run both|npm run file|timeout 60 npm run ship|ls && yarn ship"),
    (PACKAGE, HARMLESS, "npm run build|npm test|npm t|npm run shell|npm run every|npm run format|yarn tsc"),
    (PACKAGE, HARMLESS, "pnpm --filter @a/api run up|npm run up -w packages/api|npm run test -- ship"),
    (PACKAGE, LOSES, "yarn prisma migrate reset|npm run wipe|npm run all|npm run lint"),
    (PACKAGE, INFRA, "npm run loop|npm run inner|npm run up -w @a/web|yarn workspace @a/web run up"),
    (PACKAGE, INFRA, "npm --prefix packages/web run up|cd packages/web && npm run up"),
    (PACKAGE, UNKNOWN, "npm run custom|npm run missing|npm run variable"),
    (MAKE, HARMLESS, "make|make -n wipe|make test|make -j 4 all clean|make app CI=1"),
    (MAKE, LOSES, "make wipe|make test wipe|make included|make V=1 -s wipe"),
    (MAKE, INFRA, "make apply|make again|make -C infra"),
    (MAKE, PUBLISHES, "make tag|make prod|make release-api|make sneaky"),
    (MAKE, UNKNOWN, "make vague|make missing|make -f other.mk test"),
    (JUST, HARMLESS, "just|just check|just lint|just tag release"),
    (JUST, PUBLISHES, "just release|just r 2|just lint release|just imported"),
    (JUST, LOSES, "just block"),
    (JUST, INFRA, "just nested|just ops::up|just ops"),
    (JUST, UNKNOWN, "just python|just missing"),
    (MISE, HARMLESS, "mise run test|mise r fmt|mise run test up"),
    (MISE, PUBLISHES, "mise run ci|mise run out:crate|mise ci"),
    (MISE, INFRA, "mise run u2|mise run steps|mise run nightly|mise run test ::: up"),
    (MISE, UNKNOWN, "mise run python|mise run missing"),
    (TASK, HARMLESS, "task|task test|task test -- up"),
    (TASK, INFRA, "task up|task u|task merged|task test up"),
    (TASK, PUBLISHES, "task later"),
    (TASK, LOSES, "task reset|task db:drop"),
    (TASK, UNKNOWN, "task vague"),
    ({}, HARMLESS, "npm run test|pnpm lint|make test|just fmt|mise run test:unit|task build"),
    ({}, UNKNOWN, "npm run ship|make wipe|npm run build:deploy"),
]


def effects(command):
    run = permlint("explain", "--format", "json", f"Bash({command})")
    assert run.status < 2, run.err
    return json.loads(run.out)["effects"]


@pytest.mark.parametrize(("files", "expected", "commands"), CASES, ids=[case[2] for case in CASES])
def test_effects(root, files, expected, commands):
    lay_out(root, {**files, ".claude/settings.json": {}})
    found = {command: effects(command) for command in commands.split("|")}
    assert found == dict.fromkeys(found, expected)


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("package.json", '{"scripts": {"test": "jest"', "npm test"),
        ("package.json", "[" * 100_000, "npm test"),
        ("Makefile", "test:\n\techo\n" + "#" * 600_000, "make test"),
        ("Makefile", "include Makefile\ntest:\n\techo\n", "make test"),
        ("Makefile", "A = $(A) $(A)\ntest:\n\techo $(A)\n", "make test"),
        ("Makefile", "".join(f"t{n}:\n" for n in range(2001)) + "test:\n", "make test"),
        ("justfile", "import 'justfile'\ntest:\n  echo\n", "just test"),
        ("mise.toml", "[tasks", "mise run test"),
        ("Taskfile.yml", "vars: {A: '{{.A}}{{.A}}'}\ntasks: {test: 'echo {{.A}}'}", "task test"),
        ("Taskfile.yml", "tasks: &a {test: *a}", "task test"),
        (
            "Taskfile.yml",
            "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "task test",
        ),
    ],
    ids=range(11),
)
def test_a_file_that_is_broken_or_past_a_limit_leaves_its_scripts_unknown(root, name, text, command):
    lay_out(root, {name: text, ".claude/settings.json": {}})
    assert effects(command) is None


def test_a_bom_and_crlf_change_nothing(root):
    lay_out(
        root, {"Makefile": "\ufeffup: one\r\none:\r\n\tgit \\\r\n\tpush\r\n", ".claude/settings.json": {}}
    )
    assert effects("make up") == PUBLISHES


def test_a_link_out_of_the_repository_is_not_read(root):
    lay_out(root, {"../outside.mk": "test:\n\tgit push\n", ".claude/settings.json": {}, ".git/HEAD": ""})
    os.symlink("../outside.mk", root / "Makefile")
    assert effects("make test") is None
