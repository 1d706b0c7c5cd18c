"""Seeded inputs for the benchmark, shaped like the settings that people really have."""

import json
import random
import shutil
from pathlib import Path

COMMANDS = {
    "git": "status log diff show add commit push pull fetch branch checkout stash rebase merge tag restore",
    "gh": "pr issue run repo api release search",
    "npm": "test install run ci audit ls view",
    "pnpm": "test install build lint exec",
    "cargo": "check test build clippy fmt run",
    "docker": "ps build compose logs images run",
    "kubectl": "get describe logs apply delete",
    "go": "test build vet mod",
    "uv": "run sync add lock",
    "make": "test build lint clean",
    "terraform": "plan fmt validate apply",
}
PLAIN = "ls cat grep rg find sed awk jq wc head tail mkdir cp mv curl python3 node pytest ruff tree diff sort"
OPTIONS = "--force -f --all -v --dry-run --json -n --hard --watch origin main src build"
PATHS = ".env .env.* secrets/** src/** docs/** **/*.pem ~/.ssh/** /migrations/** *.lock dist/**"


def rule(chance: random.Random, names: int) -> str:
    """One rule. `names` is how many project-specific words there are to draw from."""
    name, roll = f"part{chance.randrange(names)}", chance.random()
    program = chance.choice(list(COMMANDS))
    command = f"{program} {chance.choice(COMMANDS[program].split())}"
    ending = chance.choice([":*", " *", " *", ""])
    if roll < 0.3:
        return f"Bash({command}{ending})"
    if roll < 0.45:
        return f"Bash({chance.choice(PLAIN.split())}{ending})"
    if roll < 0.65:
        return f"Bash({command} {chance.choice(OPTIONS.split())} {name}{ending})"
    if roll < 0.75:
        return f"Bash(./scripts/{name}.sh{ending})"
    if roll < 0.87:
        path = chance.choice([chance.choice(PATHS.split()), f"{name}/**", f"**/{name}.json"])
        return f"{chance.choice(['Read', 'Edit'])}({path})"
    return f"WebFetch(domain:{name}.example.com)" if roll < 0.94 else f"mcp__tracker__{name}"


def settings(size: int, seed: int) -> dict[str, object]:
    chance = random.Random(seed)
    rules: dict[str, None] = {}
    while len(rules) < size:
        rules[rule(chance, names=max(size, 1000))] = None
    lists: dict[str, list[str]] = {"allow": [], "ask": [], "deny": []}
    for text in rules:
        lists[chance.choices(list(lists), weights=[85, 5, 10])[0]].append(text)
    return {"permissions": lists}


def write_project(folder: Path, content: str) -> Path:
    (folder / ".claude").mkdir(parents=True)
    (folder / ".claude/settings.json").write_text(content, encoding="utf-8")
    return folder


def made_project(folder: Path, size: int, seed: int = 0) -> Path:
    return write_project(folder, json.dumps(settings(size, seed), indent=2))


def made_tree(folder: Path, projects: int) -> Path:
    """Most real files are short and a few are long: the median here is 20 rules, and the mean about 35."""
    chance = random.Random(projects)
    for number in range(projects):
        made_project(folder / f"{number:05}", min(int(chance.lognormvariate(3, 1.05)) + 1, 1000), number)
    return folder


def made_skills(folder: Path, skills: int) -> Path:
    """A project of 100 rules, with skills that grant three more each."""
    chance = random.Random(skills)
    for number in range(skills):
        skill = folder / f".claude/skills/skill{number}/SKILL.md"
        skill.parent.mkdir(parents=True)
        granted = json.dumps([rule(chance, names=1000) for _ in range(3)])
        skill.write_text(f"---\ndescription: A task.\nallowed-tools: {granted}\n---\n", encoding="utf-8")
    (folder / ".claude/settings.json").write_text(json.dumps(settings(100, 0)), encoding="utf-8")
    return folder


def copies(corpus: Path, folder: Path, count: int) -> Path:
    """Each copy of a project gets an allow rule of its own, so that no two are alike."""
    for number in range(count):
        shutil.copytree(corpus, folder / str(number))
    for number, file in enumerate(sorted(folder.rglob("settings*.json"))):
        file.write_bytes(
            file.read_bytes().replace(b'"allow": [\n', b'"allow": [\n"Bash(./run%d.sh)",' % number, 1)
        )
    return folder
