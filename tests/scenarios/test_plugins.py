import hashlib
from pathlib import Path

import pytest

import humean
from humean.scenarios import plugins


@pytest.fixture(autouse=True)
def no_plugins_yet(monkeypatch):
    monkeypatch.setattr(plugins, "loaded", {})


def test_an_edit_of_the_same_length_is_seen_at_once():
    for value in 1, 2, 1:
        Path("mine.py").write_text(source := f"value = {value}")
        assert humean.load_plugin("mine.py").value == value
        assert list(plugins.loaded.values()) == [hashlib.sha256(source.encode()).hexdigest()]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef f(:\n", "line 2: SyntaxError"),
        ("import json\n\njson.loads('{')\n", "line 3: JSONDecodeError"),
        ("def f():\n    return nothing\nf()\n", "line 2: NameError.*\n +return nothing"),
        ("raise SystemExit(0)", "line 1: SystemExit"),
    ],
)
def test_errors_name_the_line(source, message):
    Path("mine.py").write_text(source)
    with pytest.raises(humean.InputError, match=f"mine.py, {message}"):
        humean.load_plugin("mine.py")
    assert not plugins.loaded


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_plugin_in_another_encoding_is_named_as_such(encoding):
    Path("rule.py").write_text('\n\nKING = "Crésus"', encoding=encoding)
    with pytest.raises(humean.InputError, match=r"rule\.py: this file is not UTF-8"):
        humean.load_plugin("rule.py")
