"""The files that `run` and `pack` write, from the command line and from Python alike."""

from collections.abc import Sequence
from dataclasses import replace

from harness.analysis.significance import Comparison, comparison_columns
from harness.api.figures import figure_files
from harness.config.benchmark import Benchmark
from harness.errors import InputError, Log
from harness.outputs.file_names import safe_name
from harness.outputs.folder import Content, OutputFolder
from harness.outputs.folder.record import named_parts
from harness.outputs.paper_files import leaderboards, paper_files
from harness.outputs.writers import data_files, markdown
from harness.results.benchmark_result import BenchmarkResult
from harness.runner.evaluate import Progress, no_progress
from harness.runner.packs.format import ENDING
from harness.runner.packs.writing import pack_bytes
from harness.wording import in_prose, listed, quoted

_OF_THE_PAPER = ("tables/", "figures/", "numbers.tex")


def save_run(
    folder: OutputFolder,
    results: BenchmarkResult,
    comparisons: Sequence[Comparison],
    log: Log,
    progress: Progress = no_progress,
) -> list[str]:
    """Write the leaderboard, the CSV files and the paper. Return their paths in the folder."""
    benchmark, shown = results.benchmark, results
    if spared := _paper_of_fuller_run(folder, benchmark):
        shown = replace(results, benchmark=replace(benchmark, paper=replace(benchmark.paper, tables={}, figures={})))
    else:
        for name, rows in benchmark.skipped.items():
            log.warn(name, f"it was skipped, since --model leaves out {listed(rows, 3)}.", "skipped")
    files: dict[str, Content] = {
        "leaderboard.csv": data_files.csv(results.leaderboard_columns()),
        "leaderboard.md": markdown.render(leaderboards(results, comparisons), results.note),
        **paper_files(shown, comparisons, log),
        **figure_files(shown, log, progress),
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


def save_packs(folder: OutputFolder, results: BenchmarkResult) -> list[str]:
    """Write a pack for each model. Return their paths in the folder."""
    files: dict[str, bytes] = {}
    for name in dict.fromkeys(model.name for _, model in results.models()):
        file = f"packs/{safe_name(name)}{ENDING}"
        if file.casefold() in map(str.casefold, files):
            raise InputError(f"the model {quoted(name)} differs from another only in letter case. Rename one.")
        files[file] = pack_bytes(results, name, folder.path / file)
    folder.put("pack", files, results)
    return list(files)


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
