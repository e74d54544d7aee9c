"""The text files that `run` writes for a paper: leaderboard.tex, numbers.tex, its tables, and their provenance."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from harness.analysis.significance import Comparison
from harness.config.table_spec import TableSpec
from harness.errors import Log
from harness.outputs.latex.fitting import fit_prose, fit_scores
from harness.outputs.latex.numbers import numbers_file
from harness.outputs.latex.text import SMALLEST_SIZE, unsettable
from harness.outputs.latex.writer import render, render_bare
from harness.outputs.table import Cell, Group, Line, Table, columns
from harness.outputs.tables.leaderboard import NOT_RANKED
from harness.outputs.tables.paper import PaperScores, method_cell, paper_table, tag_cells
from harness.outputs.tables.row_cells import (
    EPOCH_RULES,
    describe_caveats,
    describe_epochs,
    describe_seeds,
    describe_source,
    describe_truth,
    plain_notes,
    sentence,
)
from harness.outputs.writers import csv, markdown
from harness.results.benchmark_result import BenchmarkResult
from harness.results.caveats import Caveat
from harness.results.rows import Method, Row, Selection, select
from harness.wording import listed

_ON_PUBLISHED_ROWS = (
    "A published row's protocol and epoch are those of its released code, or as its authors state them. "
    "A second-hand figure was read in someone else's table."
)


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
    groups = {"As published": cited, "Scored here" if cited else "": scored, NOT_RANKED: apart}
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


def provenance_table(results: BenchmarkResult, methods: Sequence[Method], tables: Iterable[PaperScores]) -> Table:
    datasets = [dataset for dataset in results.datasets if dataset.has_rows]
    scored = [method for method in methods if not method.is_published]
    cited = sorted((method for method in methods if method.is_published), key=lambda method: method.name.casefold())
    return Table(
        title="Provenance",
        columns=columns("Method", "Datasets", "Source, and what was done"),
        groups=[Group(_provenance_lines(group, results)) for group in (scored, cited)],
        notes=plain_notes(
            results.note,
            *map(describe_truth, datasets),
            _ON_PUBLISHED_ROWS if cited else "",
            *map(_describe_tests, tables),
            *(f"{dataset.title}: {dataset.signature}" for dataset in datasets),
        ),
        caption="Where each row of the tables comes from, and what was done to it.",
        label="tab:provenance",
    )


def _provenance_lines(methods: Sequence[Method], results: BenchmarkResult) -> list[Line]:
    """Give each method one line for the datasets on which all is alike."""
    lines = []
    for method in methods:
        datasets: dict[str, list[str]] = {}
        for row in method.rows.values():
            datasets.setdefault(_facts(row, results.decimals), []).append(row.dataset.title)
        name = method_cell(method, results.benchmark.paper.bibkeys)
        lines += [Line([name, Cell(", ".join(titles)), Cell(facts)]) for facts, titles in datasets.items()]
    return lines


def _facts(row: Row, decimals: int) -> str:
    if cited := row.citation:
        source, protocol = describe_source(cited), cited.code_protocol or "unknown"
        epoch = EPOCH_RULES.get(cited.code_selection, cited.code_selection or "unknown")
        features = cited.tags.get("features", "")
        note = cited.note if features in cited.note else f"{features} features; {cited.note}".rstrip("; ")
        remarks = [sentence(note), row.caveats.get(Caveat.OTHER_DATASET, "")]
    elif model := row.model:
        source, protocol = "Scored from its predictions", row.dataset.scorer.protocol.name
        epoch = describe_epochs(model, decimals) or "as saved"
        remarks = [describe_caveats(row), describe_seeds(model)]
        if model.validated_on_test:
            remarks.append("Its validation videos include test videos.")
    epoch = epoch[:1].lower() + epoch[1:].rstrip(".")
    return " ".join(filter(None, [f"{source}. Protocol: {protocol}. Epoch: {epoch}.", *remarks]))


def _describe_tests(table: PaperScores) -> str:
    if not table.comparisons:
        return ""
    rivals = "the other scored rows" if table.spec.baseline else "all other models of the run"
    baselines = list(dict.fromkeys(comparison.baseline.title for comparison in table.comparisons))
    against = " or ".join(baselines) + ", whichever is nearest above" * (len(baselines) > 1)
    method = "paired randomisation over the test videos"
    correction = "Holm's correction over those rows for each dataset and score"
    return (
        f"In the table {_table_name(table.spec)}, {rivals} were tested against {against}: {method}, with {correction}."
    )


def _table_name(spec: TableSpec) -> str:
    """Take its caption's first sentence, or else its label. A supplement cannot refer to the paper's numbers."""
    caption = re.split(r"(?<!\bvs)(?<!\bal)\.\s+(?=[A-Z])", spec.caption)[0].rstrip(".")
    name = caption or re.sub(r"[-_:]", " ", spec.label.removeprefix("tab:"))
    return f"\N{LEFT DOUBLE QUOTATION MARK}{name}\N{RIGHT DOUBLE QUOTATION MARK}"
