"""A policy as an installed package."""

import shutil
import subprocess
import sys

import pytest
from support import REPOSITORY, lay_out, permlint

RISKY = {".claude/settings.json": {"permissions": {"allow": ["Bash(terraform apply *)"]}}}
ENTRY_POINTS = "[permlint.policies]\nours = {}\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The example package, built and installed by pip."""
    folder = tmp_path_factory.mktemp("policy")
    source = shutil.copytree(REPOSITORY / "examples/policy-package", folder / "source")
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", folder / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    return folder / "site"


def test_the_example_is_extended_or_imposed_and_stays_locked(root, site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    lay_out(root, RISKY)
    assert "error[infra]" in permlint("--policy", "acme").out
    lay_out(root, {".permlint.yaml": "extends: [acme]\nchecks: {infra: off}"})
    for run in (permlint(), permlint("--policy", "acme")):
        assert (run.out.count("error[infra]"), run.out.count("error[policy-override]")) == (1, 1)


def test_an_entry_point_can_name_a_path_and_sync_takes_it(root, tmp_path, monkeypatch):
    files = {
        "ours-1.dist-info/entry_points.txt": ENTRY_POINTS.format("ours_path:FILE"),
        "ours_path.py": "import pathlib\nFILE = pathlib.Path(__file__).with_name('ours.yaml')",
        "ours.yaml": "permissions: {deny: [WebSearch]}",
    }
    lay_out(tmp_path / "site", files)
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert permlint("sync", "ours", ".").status == 0
    assert "WebSearch" in (root / ".claude/settings.json").read_text()


@pytest.mark.parametrize(("target", "words"), [("absent_module", "did not load"), ("json", "lacks")])
def test_a_broken_package_is_named(root, tmp_path, monkeypatch, target, words):
    lay_out(tmp_path / "site", {"ours-1.dist-info/entry_points.txt": ENTRY_POINTS.format(target)})
    monkeypatch.syspath_prepend(tmp_path / "site")
    run = permlint("--policy", "ours")
    assert run.status == 2 and words in run.err


def test_the_linted_repository_offers_none(root, monkeypatch):
    lay_out(root, {**RISKY, "ours-1.dist-info/entry_points.txt": ENTRY_POINTS.format("ours")})
    monkeypatch.syspath_prepend(root)
    assert "there is no preset `ours`" in permlint("--policy", "ours").err
