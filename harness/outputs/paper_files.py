"""The text files that `run` writes for a paper: leaderboard.tex, numbers.tex and the folder `tables`."""

from collections import Counter
from collections.abc import Sequence

from harness.analysis.significance import Comparison
from harness.config.table_spec import TableSpec
from harness.errors import Log
from harness.outputs.latex.fitting import fit_prose, fit_scores
from harness.outputs.latex.numbers import numbers_file
from harness.outputs.latex.text import SMALLEST_SIZE, unsettable
from harness.outputs.latex.writer import render, render_bare
from harness.outputs.selection import Method, Selection, select
from harness.outputs.tables.leaderboard import LACKING_SPLITS
from harness.outputs.tables.paper import paper_table, tag_cells
from harness.outputs.tables.paper_scores import PaperScores
from harness.outputs.tables.provenance import provenance_table
from harness.outputs.writers import csv, markdown
from harness.results.benchmark_result import BenchmarkResult
from harness.results.caveats import Caveat
from harness.results.rows import caveats_of
from harness.wording import listed


def paper_files(results: BenchmarkResult, comparisons: Sequence[Comparison], log: Log) -> dict[str, str]:
    """Return each file's text by its path. `comparisons` are those of the whole run."""
    paper, everything = results.benchmark.paper, select(TableSpec(), results.datasets)
    leaderboard = _whole_leaderboard(everything, results.note, comparisons)
    # Every run writes this one, so that its type is small is no cause for a warning.
    fitted = fit_scores(paper_table("leaderboard", leaderboard, results.decimals, paper.bibkeys), "page", paper.page)
    files, tables = {"leaderboard.tex": render(fitted)}, []
    for name, spec in paper.tables.items():
        table_log = log.about(f"table {name}")
        if shown := _select(spec, results, table_log):
            tables.append(PaperScores(spec, shown).with_tests(comparisons, table_log))
            files |= _table_files(name, tables[-1], results, table_log)
    provenance = provenance_table(results, everything.methods, tables)
    files["tables/provenance.tex"] = render(fit_prose(provenance, paper.page))
    files["tables/provenance.md"] = markdown([provenance])
    if characters := unsettable("".join(text for name, text in files.items() if name.endswith(".tex"))):
        remedy = "Give it as LaTeX, with `latex`, `latex_headings` or `latex_caption`, or use XeLaTeX."
        log.warn("LaTeX", f"pdflatex cannot set {listed(characters, 10)}, and prints ? instead. {remedy}")
    if paper.has_numbers:
        files["numbers.tex"] = numbers_file(results, list(everything.by_name.values()))
    return files


def _whole_leaderboard(everything: Selection, note: str, comparisons: Sequence[Comparison]) -> PaperScores:
    cited: list[Method] = []
    scored: list[Method] = []
    apart: list[Method] = []
    for method in everything.methods:
        has_usual_videos = any(row.has_usual_videos for row in method.rows.values())
        (cited if method.is_published else scored if has_usual_videos else apart).append(method)
    has_other_views = any(Caveat.OTHER_VIEWS in caveats_of(method.rows.values()) for method in apart)
    groups = {
        "As published": cited,
        "Scored here" if cited else "": scored,
        "Not ranked" if has_other_views else LACKING_SPLITS: apart,
    }
    emphasis = "The best is in bold, and the second underlined." if len(cited) + len(scored) > 1 else ""
    spec = TableSpec(caption=f"{note} Means over splits. {emphasis}".strip(), label="tab:leaderboard", best="table")
    return PaperScores(spec, Selection(everything.datasets, groups, everything.metrics), comparisons)


def _select(spec: TableSpec, results: BenchmarkResult, log: Log) -> Selection | None:
    shown = select(spec, results.datasets)
    if not shown.methods:
        log.warn("", "none of its rows has a score on its datasets, so it was not written.")
        return None
    if left_out := [name for name in spec.row_names if name not in shown.by_name]:
        log.warn("", f"{listed(left_out)} has no score on its datasets, and was left out.")
    if "names" in spec.hide and (alike := _look_alike(shown, spec.tags)):
        log.warn("", f"it hides the names, and no tag tells {listed(alike)} apart. Add one to its `tags`.")
    return shown


def _look_alike(shown: Selection, tags: Sequence[str]) -> list[str]:
    """Find the rows that share their group and all of their tags with another."""
    columns = [tag_cells(tag, shown.methods) for tag in tags]
    looks = {
        method: (title, *(column[method].text for column in columns))
        for title, methods in shown.groups.items()
        for method in methods
    }
    uses = Counter(looks.values())
    return [method.name for method, look in looks.items() if uses[look] > 1]


def _table_files(name: str, scores: PaperScores, results: BenchmarkResult, log: Log) -> dict[str, str]:
    paper, width = results.benchmark.paper, scores.spec.width
    table = paper_table(name, scores, results.decimals, paper.bibkeys)
    if width == "bare":
        latex = render_bare(table)
    else:
        fitted = fit_scores(table, width, paper.page)
        if not fitted.fits:
            remedy = "Set `width: page`, or show" if width == "column" and not paper.page.has_one_column else "Show"
            log.warn("", f"it may shrink to under {SMALLEST_SIZE} points. {remedy} fewer tags or shorter names.")
        latex = render(fitted)
    return {
        f"tables/{name}.tex": latex,
        f"tables/{name}.md": markdown([table]),
        f"tables/{name}.csv": csv(scores.columns()),
    }
