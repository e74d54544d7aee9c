"""What results/ holds is current, and its experiments section compiles as it is."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from tests.support.helpers import TOP, snapshot, table, write
from tests.support.paper import smallest_type, text_of, typeset

RESULTS = TOP / "results"


def assert_current(name):
    committed = {
        file: content
        for file, content in snapshot(RESULTS / name).items()
        if file.startswith(("leaderboard", "tables", "numbers"))
    }
    assert "tables/provenance.tex" in committed
    for file, content in committed.items():
        if file.endswith(".csv"):
            pd.testing.assert_frame_equal(table(file, name), table(file, RESULTS / name), rtol=1e-12)
        else:
            assert Path(name, file).read_bytes() == content, "run `make results`"


@pytest.mark.parametrize("benchmark", ["public-runs", RESULTS / "cholec80.yaml"])
def test_the_committed_leaderboards_are_current(real, cli, benchmark):
    cli("run", benchmark, "--root", real, "--output", Path(benchmark).stem)
    assert_current(Path(benchmark).stem)


@pytest.mark.parametrize(("venue", "font"), [("cvpr", "Times"), ("eccv", "Computer Modern")])
def test_the_experiments_section_compiles_unedited(real, cli, pdflatex, program, venue, font):
    write("paper.yaml", (RESULTS / "paper.yaml").read_text().replace("paper: cvpr", f"paper: {venue}"))
    assert "warning" not in cli("run", "paper.yaml", "--root", real, "--output", "paper").err
    if venue == "cvpr":
        assert_current("paper")
    section = Path(shutil.copy(RESULTS / "experiments.tex", "."))
    made = [str(file.with_suffix("")) for own in ("tables/*.tex", "figures/*.pdf") for file in Path("paper").glob(own)]
    assert [name for name in made if f"{{{name}}}" not in section.read_text()] == ["paper/tables/provenance"]

    files = ["paper/tables/provenance.tex"]  # it cites all that the tables do
    typeset(pdflatex, files, font, r"\clearpage\input{experiments}\ref{tab:main}", venue, r"\input{paper/numbers}")
    assert smallest_type(program) >= 6
    scores = table("leaderboard.csv", "paper").set_index(["dataset", "model"])["f1_50"]["gtea"]
    text = " ".join(text_of(program).split())
    assert f"of {scores['diffact']:.1f} on GTEA" in text
    assert f"That is {scores['diffact'] - scores['mstcn']:.1f} points" in text
