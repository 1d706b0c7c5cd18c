"""What the docs show is what permlint does."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from support import REPOSITORY, lay_out, permlint

from permlint import api

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])
DECISION_ROW = r"(?m)^\| (.+?) \| `(.+?)` \| (allow|prompt|deny) \|"


def read(name):
    return (REPOSITORY / name).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", read(page))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
def test_the_console_blocks_show_real_output(root, monkeypatch, page):
    monkeypatch.setenv("COLUMNS", "80")
    shutil.copytree(REPOSITORY / "examples", root / "examples")
    for step in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        assert program in ("cd", "permlint")
        if program == "cd":
            monkeypatch.chdir(*arguments)
            continue
        printed = permlint(*arguments).out
        pattern = "".join(
            "(?s:.*)" if line == "...\n" else re.escape(line) for line in shown.splitlines(True)
        )
        assert re.fullmatch(pattern, printed), f"`{command}` prints:\n{printed}"


@pytest.mark.parametrize(("rules", "call", "verdict"), re.findall(DECISION_ROW, read("docs/matching.md")))
def test_a_row_on_matching_is_what_the_model_decides(root, rules, call, verdict):
    lists = {}
    for kind, rule in re.findall(r"(allow|ask|deny) `(.+?)`", rules.replace(r"\|", "|")):
        lists.setdefault(kind, []).append(rule)
    lay_out(root, {".claude/settings.json": {"permissions": lists}})
    assert permlint("explain", call.replace(r"\|", "|")).out.startswith(f"{verdict}:")


def test_the_generated_files_are_current():
    for name, text in runpy.run_path(str(REPOSITORY / "tools/docs.py"))["generated"]().items():
        assert read(name) == text, "run `python tools/docs.py`"


def test_the_step_summary_is_real(monkeypatch):
    monkeypatch.chdir(REPOSITORY / "examples/change")
    assert permlint("diff", "before", "after", "--format", "markdown").out in read("docs/ci.md")


def test_the_configs_load(root):
    configs = [block for block in blocks("docs/policy.md", "yaml") if "policy:" in block]
    assert configs
    for config in configs:
        lay_out(root, {".permlint.yaml": config})
        assert permlint("rules").status == 0


def test_the_sample_check_works(root):
    from permlint.sources.discover import project_at

    names = {}
    exec(*blocks("docs/plugins.md", "python"), names)
    sample = names["no_web_search"]
    for example, findings in ((sample.bad, 1), (sample.good, 0)):
        lay_out(root, example)
        assert len(list(sample.run(project_at(root)))) == findings


def test_the_whole_api_is_described():
    assert set(api.__all__) - set(re.findall(r"`(\w+)", read("docs/plugins.md"))) <= {
        "Check",
        "Level",
        "Permissions",
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#\s]*)#?([^)\s]*)\)", read(page)):
        target = Path(page.parent, path) if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", read(target))
            assert anchor in [re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in headings]


def test_the_reference_of_checks_is_plain_text():
    assert (REPOSITORY / "docs/checks.md").read_text(encoding="utf-8").replace("\n", "").isprintable()
