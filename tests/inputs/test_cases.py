"""Small invented inputs, each with its right outcome: faults in cases/misread, and layouts in cases/shapes."""

import shutil

import pytest
import yaml

from harness.cli.main import main
from tests.support.helpers import TOP, table

CASES = sorted(case.parent for case in (TOP / "tests/cases").glob("*/*/expect.yaml"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_case_has_an_accepted_outcome(case, capsys):
    shutil.copytree(case, ".", dirs_exist_ok=True)
    expect = yaml.safe_load((case / "expect.yaml").read_text())
    status = main(["run", "run.yaml", "--output", "out"])
    messages = capsys.readouterr().err
    outcomes = set()
    if status == 0 and "scores" in expect:
        scores = table("leaderboard.csv").iloc[0][list(expect["scores"])].to_dict()
        outcomes |= {"right"} if scores == pytest.approx(expect["scores"]) else set()
    if status == 2 and all(words in messages for words in expect.get("says", [])):
        outcomes.add("refused")
    assert outcomes & set(expect["accept"]), messages
    assert [words for words in expect.get("never", []) if words in messages] == []
