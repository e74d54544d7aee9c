"""The text files that `run` writes for a paper: leaderboard.tex, numbers.tex and the folder `tables`."""

from collections.abc import Sequence
from dataclasses import replace

from harness.analysis.significance import Comparison
from harness.config.table_spec import TableSpec
from harness.errors import Log
from harness.outputs.fitting.prose import fitted_prose
from harness.outputs.fitting.scores import fitted_scores, with_digits_in_line
from harness.outputs.numbers import numbers_file
from harness.outputs.table import Table
from harness.outputs.tables.leaderboard import leaderboard_tables
from harness.outputs.tables.paper import Style, paper_table, rows_that_look_alike, whole_leaderboard
from harness.outputs.tables.paper_rows import TableRows, paper_columns, select
from harness.outputs.tables.paper_significance import with_tests
from harness.outputs.tables.provenance import in_three_columns, provenance_table
from harness.outputs.tables.reproduction import reproduction_tables
from harness.outputs.writers import latex, markdown
from harness.outputs.writers.data_files import csv
from harness.outputs.writers.latex_text import unsettable
from harness.results.benchmark_result import BenchmarkResult
from harness.results.tree import DatasetResult
from harness.wording import listed


def leaderboards(results: BenchmarkResult, comparisons: Sequence[Comparison], *, brief: bool = False) -> list[Table]:
    datasets, decimals = results.datasets, results.decimals
    return [*leaderboard_tables(datasets, decimals, comparisons, brief=brief), *reproduction_tables(datasets, decimals)]


def paper_files(results: BenchmarkResult, comparisons: Sequence[Comparison], log: Log) -> dict[str, str]:
    datasets, paper, note = results.datasets, results.benchmark.paper, results.note
    style = Style(results.decimals, paper.bibkeys, comparisons, paper.page, results.metrics)
    leaderboard = paper_table("leaderboard", whole_leaderboard(datasets, note, style.comparisons), style)
    # Every run writes this one, so that its type is small is no cause for a warning.
    files = {"leaderboard.tex": latex.render(fitted_scores(leaderboard, "page", style.page, Log()))}
    tables = {}
    for name, spec in paper.tables.items():
        own_log = log.about(f"table {name}")
        if shown := _rows(replace(spec, metrics=spec.metrics or style.metrics), datasets, own_log):
            tables[name] = with_tests(shown, style.comparisons, own_log)
            files |= _printed(name, tables[name], style, own_log)
            files[f"tables/{name}.csv"] = csv(paper_columns(tables[name], has_every_metric=not spec.metrics))
    provenance = provenance_table(datasets, tables.values(), note, style)
    files["tables/provenance.tex"] = latex.render(fitted_prose(in_three_columns(provenance), style.page))
    files["tables/provenance.md"] = markdown.render([provenance])
    if characters := unsettable("".join(text for name, text in files.items() if name.endswith(".tex"))):
        remedy = "Give the model a `latex` name or the table a `latex_caption`, or use XeLaTeX with a font that has it."
        log.warn("LaTeX", f"pdflatex cannot set {listed(characters, 10)}, and prints ? instead. {remedy}")
    if paper.tables or paper.figures or results.benchmark.skipped:
        files["numbers.tex"] = numbers_file(datasets, style.decimals)
    return files


def _rows(spec: TableSpec, datasets: Sequence[DatasetResult], log: Log) -> TableRows | None:
    shown = select(spec, datasets)
    if not shown.rows:
        log.warn("", "none of its rows has a score on its datasets, so it was not written.")
        return None
    names = {row.name for row in shown.rows}
    if left_out := [name for name in spec.row_names if name not in names]:
        log.warn("", f"{listed(left_out)} has no score on its datasets, and was left out.")
    if alike := rows_that_look_alike(shown):
        log.warn("", f"it hides the names, and no tag tells {listed(alike)} apart. Add one to its `tags`.")
    return shown


def _printed(name: str, shown: TableRows, style: Style, log: Log) -> dict[str, str]:
    table, width = paper_table(name, shown, style), shown.spec.width
    if width == "bare":
        tex = latex.render_bare(with_digits_in_line(table))
    else:
        tex = latex.render(fitted_scores(table, width, style.page, log))
    return {f"tables/{name}.tex": tex, f"tables/{name}.md": markdown.render([table])}
