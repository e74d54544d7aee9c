"""The files of `run`, which `Results.save` writes too."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.analysis.significance import Comparison, comparison_columns
from harness.config.benchmark import Benchmark
from harness.errors import Log
from harness.outputs.figures.files import figure_files
from harness.outputs.figures.subject import FigureStyle
from harness.outputs.paper_files import paper_files
from harness.outputs.table import Table
from harness.outputs.tables.leaderboard import leaderboard_tables
from harness.outputs.tables.paper import Style
from harness.outputs.tables.reproduction import reproduction_tables
from harness.outputs.writers import data_files, markdown
from harness.results.benchmark_result import BenchmarkResult
from harness.outputs.folder import OutputFolder
from harness.outputs.folder.record import named_parts
from harness.wording import in_prose, listed

_OF_THE_PAPER = ("tables/", "figures/", "numbers.tex")


def leaderboards(
    results: BenchmarkResult, decimals: int, comparisons: Sequence[Comparison], *, brief: bool = False
) -> list[Table]:
    datasets = results.datasets
    return [*leaderboard_tables(datasets, decimals, comparisons, brief=brief), *reproduction_tables(datasets, decimals)]


def save_run(
    folder: OutputFolder, benchmark: Benchmark, results: BenchmarkResult, comparisons: Sequence[Comparison], log: Log
) -> list[str]:
    """Returns the files' paths in the folder."""
    settings, spared = benchmark.settings, _paper_of_fuller_run(folder, benchmark)
    if spared:
        benchmark = replace(benchmark, paper=replace(benchmark.paper, tables={}, figures={}))
    else:
        for name, rows in benchmark.skipped.items():
            log.warn(name, f"it was skipped, since --model leaves out {listed(rows, 3)}.", "skipped")
    files: dict[str, str | bytes | Iterator[str]] = {
        "leaderboard.csv": data_files.csv(results.leaderboard_columns()),
        "leaderboard.md": markdown.render(leaderboards(results, settings.decimals, comparisons), settings.note),
        **_paper(benchmark, results, comparisons, log),
        "splits.csv": data_files.csv(results.splits_columns()),
        "videos.csv": data_files.csv_in_parts(results.videos_columns()),
    }
    if spared:
        files = {name: content for name, content in files.items() if not name.startswith(_OF_THE_PAPER)}
    if any(seed.epochs for _, model in results.models() for seed in model.seeds):
        files["epochs.csv"] = data_files.csv(results.epochs_columns())
    if comparisons:
        files["comparison.csv"] = data_files.csv(comparison_columns(comparisons))
    baseline = comparisons[0].baseline.name if comparisons else None
    warnings = list(dict.fromkeys([*results.warnings, *log.warnings.lines()]))
    files["run.json"] = data_files.run_record(results, list(files), baseline, warnings)
    folder.put("run", files, results, spared)
    return list(files)


def _paper(
    benchmark: Benchmark, results: BenchmarkResult, comparisons: Sequence[Comparison], log: Log
) -> dict[str, str | bytes]:
    paper, settings = benchmark.paper, benchmark.settings
    style = Style(settings.decimals, paper.bibkeys, comparisons, paper.page, paper.usual_metrics)
    has_numbers = bool(paper.tables or paper.figures or benchmark.skipped)
    tables = paper_files(results.datasets, paper.tables, settings.note, style, log, with_numbers=has_numbers)
    return {**tables, **figure_files(results.datasets, paper.figures, figure_style(benchmark), log)}


def figure_style(benchmark: Benchmark) -> FigureStyle:
    paper, settings = benchmark.paper, benchmark.settings
    rows = dict.fromkeys([*paper.look_order, *benchmark.model_names, *paper.varied, *settings.cite])
    return FigureStyle(paper.page, settings.decimals, list(rows), paper.varied)


def _paper_of_fuller_run(folder: OutputFolder, benchmark: Benchmark) -> list[str]:
    """The paper's files that are already there, if they show something that this run's flags leave out."""
    left_out = named_parts(*benchmark.left_out)
    is_flags_alone = not (benchmark.has_file or benchmark.paper.row_choices or benchmark.skipped)
    for earlier in folder.record:
        names = [name for name in earlier.files if name.startswith(_OF_THE_PAPER)]
        lacking = [part for part in left_out if part in earlier.parts]
        # A provenance alone goes with leaderboard.tex, which every run writes.
        if (lacking or is_flags_alone) and any(not name.startswith("tables/provenance.") for name in names):
            places = in_prose([place for place in _OF_THE_PAPER if any(name.startswith(place) for name in names)])
            cause = f"leaves out {listed(lacking, 3)}" if lacking else "has no tables or figures of its own"
            remedy = "To keep each run's files apart, give another --output."
            folder.notes.append(f"this run {cause}, so it kept the fuller run's {places} unchanged. {remedy}")
            return names
    return []
