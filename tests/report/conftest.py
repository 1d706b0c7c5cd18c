import pytest


@pytest.fixture(autouse=True)
def terminal(root, monkeypatch):
    """Reports are made in an empty folder, for a terminal of 80 columns."""
    monkeypatch.setenv("COLUMNS", "80")
