"""The HTML page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import lay_out, permlint

from permlint.access import page
from permlint.access.audit import Ability, Audit, ProjectAccess

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not BROWSER, reason="no browser is installed")
MARKUP = "<img src=x onerror=document.title=1>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def tab(browser):
    """The page may report no error, and ask for no other file."""
    tab, events = browser.new_page(), []
    for name in ("pageerror", "console"):
        tab.on(name, lambda event: events.append(event))
    tab.on("request", lambda request: request.url.endswith("access.html") or events.append(request))
    yield tab
    assert events == []
    tab.close()


def names(tab):
    return tab.locator("#matrix tbody th").all_inner_texts()


def test_it_sorts_filters_and_opens_a_cell(root, tab):
    rules = {"a": ["Bash(ls *)"], "b": ["Bash(terraform apply *)"], MARKUP: [f"Bash(rm '{MARKUP}</script>')"]}
    lay_out(
        root, {f"{name}/.claude/settings.json": {"permissions": {"allow": rules[name]}} for name in rules}
    )
    lay_out(root, {"org.yaml": "policy: [{id: infra, never-allow: [{operation: terraform-apply}]}]"})
    permlint("access", *rules, "--policy", "org.yaml", "--format", "html", "--output", "access.html")
    tab.goto((root / "access.html").as_uri())
    assert names(tab) == ["b", MARKUP, "a"]
    tab.locator("#matrix thead th").first.click()
    assert names(tab) == [MARKUP, "a", "b"]
    tab.locator("#matrix tbody th").first.click()
    assert f"{MARKUP}</script>" in tab.inner_text("dialog") and tab.locator("img").count() == 0
    tab.keyboard.press("Escape")
    tab.fill("#search", "TERRAFORM")
    assert names(tab) == ["b"]
    tab.get_by_title("b: changes-infrastructure").click()
    details = tab.inner_text("dialog")
    assert all(
        text in details for text in ("terraform apply", "b/.claude/settings.json:4", "infra", "broken")
    )


def test_a_large_fleet_is_shown_in_parts(root, tab):
    can = {
        "loses-work": [
            Ability("rm -rf src", {}, "Bash(rm *)", "Bash(rm *)", "x.json", 1, "main conversation")
        ]
    }
    projects = [ProjectAccess(f"app-{number:04}", can if number % 100 == 0 else {}) for number in range(2500)]
    lay_out(root, {"access.html": page.render(Audit(projects))})
    tab.goto((root / "access.html").as_uri())
    assert len(names(tab)) == 100
    tab.click("#more")
    assert len(names(tab)) == 500
    tab.select_option("#column", label="Only: loses-work")
    assert len(names(tab)) == 25
