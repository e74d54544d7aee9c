"""The files that `run` writes for a paper: leaderboard.tex, and the folder `tables`."""

from collections.abc import Mapping, Sequence

from harness.outputs.tables.fitting import fitted
from harness.outputs.tables.paper import Style, paper_table, whole_leaderboard
from harness.outputs.tables.paper_rows import paper_columns, select
from harness.outputs.tables.paper_tests import with_tests
from harness.outputs.tables.provenance import pages_of, provenance_table
from harness.outputs.writers import latex, markdown
from harness.outputs.writers.data_files import csv
from harness.outputs.writers.latex_text import unsettable
from harness.problems import Log, listed
from harness.results.tree import DatasetResult
from harness.table_spec import TableSpec


def paper_files(
    datasets: Sequence[DatasetResult],
    specs: Mapping[str, TableSpec],
    note: str,
    style: Style,
    log: Log,
    *,
    with_numbers: bool,
) -> dict[str, str]:
    leaderboard = paper_table("leaderboard", whole_leaderboard(datasets, note, style.comparisons), style)
    # Every run writes this one, so that its type is small is no cause for a warning.
    files = {"leaderboard.tex": latex.render(fitted(leaderboard, "page", Log()))}
    for name, spec in specs.items():
        selection = select(spec, datasets)
        if not selection.rows:
            log.warn(f"table {name}", "none of its rows has a score on its datasets, so it was not written.")
            continue
        if left_out := [row for row in spec.row_names if row not in {each.name for each in selection.rows}]:
            log.warn(f"table {name}", f"{listed(left_out)} has no score on its datasets, and was left out.")
        selection = with_tests(selection, style.comparisons, log.about(f"table {name}"))
        table = paper_table(name, selection, style)
        files[f"tables/{name}.tex"] = latex.render(fitted(table, spec.width, log))
        files[f"tables/{name}.md"] = markdown.render([table])
        files[f"tables/{name}.csv"] = csv(paper_columns(selection))
    provenance = provenance_table(datasets, note, style)
    files["tables/provenance.tex"] = "\n".join(map(latex.render, pages_of(provenance)))
    files["tables/provenance.md"] = markdown.render([provenance])
    if characters := unsettable("".join(text for name, text in files.items() if name.endswith(".tex"))):
        remedy = "Give the model a `latex` name or the table a `latex_caption`, or use XeLaTeX with a font that has it."
        log.warn("LaTeX", f"pdflatex cannot set {listed(characters, 10)}, and prints ? instead. {remedy}")
    return files
