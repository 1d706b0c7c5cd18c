import errno
import json
import os
import subprocess
import sys

import pytest
from git_support import git
from hypothesis import given
from hypothesis import strategies as st

from permlint.errors import PermlintError
from permlint.model.place import Place
from permlint.sources import values
from permlint.sources.document import Document
from permlint.sources.edit import Append, Put, Remove, Rename
from permlint.sources.writer import apply_edits, can_edit, write

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")
ORIGINAL = b'{"permissions": {"deny": ["Read(.env)"]}}\n'


def at(*keys):
    return Place("/settings.json", keys)


def after(text, *edits):
    return apply_edits(Document("/settings.json", text.encode()), edits)


def read(path):
    return Document(str(path), path.read_bytes())


def deny_sudo(document):
    write(document, apply_edits(document, [Append(at("permissions", "deny"), "Bash(sudo *)")]))


@pytest.fixture
def file(root):
    path = root / "settings.json"
    path.write_bytes(ORIGINAL)
    return path


@pytest.mark.parametrize(
    ("before", "edits", "expected"),
    [
        ('{"a":  1 , "b":2}', [Put(at("a"), "é")], '{"a":  "é" , "b":2}'),
        ('{"a":  1 , "b":2}', [Rename(at("a"), "c")], '{"c":  1 , "b":2}'),
        ('{"a": [1, 2, 3]}', [Remove(at("a", 0)), Remove(at("a", 2))], '{"a": [2]}'),
        ('{"a": [1, 2]}', [Remove(at("a", 1)), Append(at("a"), 3)], '{"a": [1, 3]}'),
        ('{"a": [\n  1\n]}', [Remove(at("a", 0))], '{"a": []}'),
        ('{"a": [\n  1\n]}', [Remove(at("a", 0)), Append(at("a"), 2)], '{"a": [\n  2\n]}'),
        ('{"a": [\n 1,\n\n 2,\n 3\n]}', [Remove(at("a", 1))], '{"a": [\n 1,\n\n 3\n]}'),
        ('{"a": [\n 1,\n 2,\n\n 3\n]}', [Remove(at("a", 1))], '{"a": [\n 1,\n\n 3\n]}'),
        ('{\r\n\t"a": []\r\n}', [Append(at("a"), 1)], '{\r\n\t"a": [\r\n\t\t1\r\n\t]\r\n}'),
        ('{\n    "a": 1\n}', [Put(at("b", "c"), 2)], '{\n    "a": 1,\n    "b": {\n        "c": 2\n    }\n}'),
        ('{"a": 1}', [Append(at("b", "c"), 2), Append(at("b", "c"), 3)], '{"a": 1, "b": {"c": [2, 3]}}'),
        ('{"a": 1, "b": 2, "a": 3}', [Remove(at("a"))], '{"b": 2}'),
        ('{"a": 1, "a": 3}', [Remove(at("a")._replace(offsets=(6, 7)))], '{"a": 3}'),
        ('{"a": {"b": 1}, "c": 2}', [Remove(at("a")), Put(at("a", "b"), 5)], '{"c": 2}'),
        ('{"a": 1}', [Put(at("a"), "\ud800")], '{"a": "\\ud800"}'),
        ('{"a": 1}', [Remove(at("b"))], '{"a": 1}'),
    ],
)
def test_edits_touch_only_their_own_span(before, edits, expected):
    assert after(before, *edits) == expected


@pytest.mark.parametrize(
    ("before", "edits", "cause"),
    [
        ('{"a": 1}', [Append(at("a"), 2)], "`a` is not a list"),
        ('{"a": []}', [Put(at("a", "b"), 2)], "no object to hold `a.b`"),
        ('{"a": 1}', [Put(at("a"), 2), Put(at("a"), 3)], "two edits set `a`"),
        ('{"a": 1}', [Rename(at("b"), "c")], "cannot be renamed"),
        ('{"a": 1,}', [Put(at("a"), 2)], "a trailing comma"),
        ('{"a": 1}', [Remove(at()._replace(offsets=(7, 8)))], "it would have a missing closing bracket"),
    ],
)
def test_edits_that_do_not_fit_are_refused(before, edits, cause):
    with pytest.raises(PermlintError, match=cause):
        after(before, *edits)


def test_frontmatter_is_not_edited():
    skill = Document("/SKILL.md", b"---\nallowed-tools: Read\n---\n", kind="skill")
    assert not can_edit(skill, [Remove(at("allowed-tools", 0))])


@given(
    st.dictionaries(
        st.text(max_size=2), st.lists(st.text(max_size=3) | st.lists(st.none()), max_size=5), max_size=4
    ),
    st.sampled_from([None, 0, 2, "\t"]),
    st.randoms(use_true_random=False),
)
def test_edits_to_the_text_are_edits_to_the_value(value, indent, random):
    places = [(key, index) for key in value for index in range(len(value[key]))]
    removed = [keys for keys in places if random.random() < 0.5]
    grown = [key for key in (*value, "new") if random.random() < 0.5]
    edits = [Remove(at(*keys)) for keys in removed] + [Append(at(key), {"x": [1]}) for key in grown]
    expected = values.without(value, removed)
    expected = expected | {key: [*expected.get(key, []), {"x": [1]}] for key in grown}
    assert json.loads(after(json.dumps(value, indent=indent), *edits)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_the_encoding_survives(file, encoding):
    text = '{"permissions": {"deny": ["Read(café)"]}}\r\n'
    file.write_bytes(text.encode(encoding))
    deny_sudo(read(file))
    assert file.read_bytes() == text.replace('"]', '", "Bash(sudo *)"]').encode(encoding)


def test_bytes_that_cannot_be_kept_stop_the_write(file):
    file.write_bytes(ORIGINAL.decode().encode("utf-16") + b"\n")
    with pytest.raises(PermlintError, match="would not survive"):
        deny_sudo(read(file))


def test_a_missing_file_is_created(root):
    path = root / ".claude" / "settings.json"
    deny_sudo(Document(str(path), None))
    assert path.read_text() == json.dumps({"permissions": {"deny": ["Bash(sudo *)"]}}, indent=2) + "\n"


@posix_only
def test_the_mode_and_a_symlink_survive(file):
    file.chmod(0o640)
    link = file.with_name("link.json")
    link.symlink_to(file)
    deny_sudo(read(link))
    assert link.is_symlink()
    assert b"sudo" in file.read_bytes()
    assert file.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("existed", [True, False])
def test_a_change_during_the_write_is_kept(file, monkeypatch, existed):
    document = read(file)
    if not existed:
        file.unlink()
        document = Document(str(file), None)
    monkeypatch.setattr(os, "fsync", lambda _: file.write_bytes(b"{}"))
    with pytest.raises(PermlintError, match="changed since it was read"):
        deny_sudo(document)
    assert file.read_bytes() == b"{}"
    assert os.listdir(file.parent) == [file.name]


def test_a_full_disk_leaves_the_file_whole(file, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PermlintError, match="no space left"):
        deny_sudo(read(file))
    assert file.read_bytes() == ORIGINAL
    assert os.listdir(file.parent) == [file.name]


@posix_only
@pytest.mark.parametrize(
    ("mishap", "evidence"),
    [
        ("os.fsync = lambda _: os.kill(os.getpid(), 9)", -9),
        ("os.replace = lambda *_: os.kill(os.getpid(), 9)", -9),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))", 1),
    ],
)
def test_a_writer_that_dies_midway_leaves_the_file_whole(file, mishap, evidence):
    script = f"""
import os, resource, sys
from permlint.sources.document import Document
from permlint.sources.writer import write
document = Document(sys.argv[1], open(sys.argv[1], "rb").read())
{mishap}
write(document, '{{"model": "a long enough name"}}')
"""
    assert subprocess.run([sys.executable, "-c", script, file], capture_output=True).returncode == evidence
    assert file.read_bytes() == ORIGINAL


@posix_only
def test_a_committed_link_does_not_lead_a_write_out_of_the_repository(root, home):
    outside, link = home / "other.json", root / "settings.json"
    outside.write_bytes(ORIGINAL)
    link.symlink_to(outside)
    git(root, "init")
    git(root, "add", link)
    with pytest.raises(PermlintError, match="out of the repository"):
        deny_sudo(read(link))
    assert outside.read_bytes() == ORIGINAL
