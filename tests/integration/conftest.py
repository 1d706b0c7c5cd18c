import pytest
from github_support import serving


@pytest.fixture
def github(tmp_path, monkeypatch):
    with serving(tmp_path) as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GITHUB_SERVER_URL", server.url)
        monkeypatch.setenv("GITHUB_REPOSITORY", "owner/app")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
