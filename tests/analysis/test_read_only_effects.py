"""The knowledge of commands agrees with what Claude Code takes for read-only."""

import pytest

from permlint.analysis.sets import having
from permlint.analysis.unasked import unasked
from permlint.sources.document import Document
from permlint.sources.project import Project


@pytest.mark.parametrize("effect", ["loses-work", "changes-machine", "changes-infrastructure", "publishes"])
def test_empty_settings_are_proved_to_run_nothing_destructive(effect):
    project = Project("/nowhere/app", [Document("/nowhere/app/.claude/settings.json", b"{}", "project")])
    assert list(unasked(having(project.knowledge, effect), project.contexts)) == []
