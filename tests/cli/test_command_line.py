"""Suggested commands can be pasted into a POSIX shell and into cmd.exe."""

import shutil
import subprocess
from types import SimpleNamespace

import pytest

from harness import wording
from harness.wording import command_line

FOR_BOTH = {
    "results/gtea": "results/gtea",
    "--split": "--split",
    "données": "données",
    "": '""',
    "my runs/a.yaml": '"my runs/a.yaml"',
    "ours=results/{dataset}/split_*": '"ours=results/{dataset}/split_*"',
    r"C:\Users\me\my runs": r'"C:\Users\me\my runs"',
    "it's (a & b) | c": '"it\'s (a & b) | c"',
    "~": '"~"',
}
ON_WINDOWS = {
    "$HOME": '"$HOME"',
    "`id`!": '"`id`!"',
    'a "b & c"': '"a ""b & c"""',
    "my runs\\": r'"my runs\\"',
    r"\\server\runs": r'"\\server\runs"',
}


def test_words_get_double_quotes_where_they_need_any():
    assert {word: command_line([word]) for word in FOR_BOTH} == FOR_BOTH


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_a_posix_shell_gives_each_word_back():
    words = [*FOR_BOTH, *ON_WINDOWS]
    printed = subprocess.check_output(["sh", "-c", command_line(["printf", "%s\n", *words])], encoding="utf-8")
    assert printed.splitlines() == words


def test_windows_never_gets_single_quotes(monkeypatch):
    monkeypatch.setattr(wording, "os", SimpleNamespace(name="nt"))
    assert {word: command_line([word]) for word in FOR_BOTH | ON_WINDOWS} == FOR_BOTH | ON_WINDOWS
