"""The files that `run` and `pack` write, from the command line and from Python alike."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from harness.analysis.significance import Comparison, comparison_columns
from harness.api.figures import figure_files
from harness.config.benchmark import Benchmark
from harness.errors import InputError, Log
from harness.files import safe_name
from harness.outputs.folder import Content, OutputFolder
from harness.outputs.folder.record import Written, benchmark_key, named_parts
from harness.outputs.paper_files import paper_files
from harness.outputs.tables.leaderboard import leaderboards
from harness.outputs.writers import csv, csv_in_parts, markdown, run_record
from harness.results.benchmark_result import BenchmarkResult
from harness.runner.evaluate import Progress, no_progress
from harness.runner.packs.format import ENDING, pack_bytes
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
    earlier_paper = _earlier_paper(folder, results.benchmark)
    files: dict[str, Content] = {
        "leaderboard.csv": csv(results.leaderboard_columns()),
        "leaderboard.md": markdown(leaderboards(results, comparisons), results.note),
    }
    if lack := _lack_against(earlier_paper, results.benchmark):
        places = [place for place in _OF_THE_PAPER if any(name.startswith(place) for name in earlier_paper)]
        folder.notes.append(
            f"this run {lack}, so it kept the fuller run's {in_prose(places)} as far as they still hold. "
            "For a paper of this run alone, give another --output."
        )
        files["leaderboard.tex"] = paper_files(_without_paper(results), comparisons, log)["leaderboard.tex"]
    else:
        if skipped := results.benchmark.skipped:
            rows = dict.fromkeys(row for rows in skipped.values() for row in rows)
            folder.notes.append(f"skipped {listed(skipped, 10)}, since --model leaves out {listed(rows, 3)}.")
        files |= {**paper_files(results, comparisons, log), **figure_files(results, log, progress)}
    files["splits.csv"] = csv(results.splits_columns())
    files["videos.csv"] = csv_in_parts(results.videos_columns())
    if any(seed.epochs for _, model in results.models() for seed in model.seeds):
        files["epochs.csv"] = csv(results.epochs_columns())
    if comparisons:
        files["comparison.csv"] = csv(comparison_columns(comparisons))
    baseline = comparisons[0].baseline.name if comparisons else None
    warnings = list(dict.fromkeys([*results.warnings, *log.warnings.lines()]))
    files["run.json"] = run_record(results, list(files), baseline, warnings)
    folder.put("run", files, results, spared=earlier_paper if lack or results.benchmark.skipped else ())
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


def _earlier_paper(folder: OutputFolder, benchmark: Benchmark) -> dict[str, Written]:
    """Find the paper's files on record, but not those of another benchmark file, which will be set aside."""
    key = benchmark_key(benchmark, folder.path)
    paper = {
        name: written
        for name, written in folder.record.items()
        if name.startswith(_OF_THE_PAPER) and not (key and written.is_of_other_benchmark(key))
    }
    # Every run writes a provenance table, for leaderboard.tex. That alone is no paper.
    return paper if any(not name.startswith("tables/provenance.") for name in paper) else {}


def _lack_against(paper: Mapping[str, Written], benchmark: Benchmark) -> str:
    """Say what this run lacks of the run that wrote the paper, if anything."""
    shown = {part for written in paper.values() for part in written.parts}
    if left_out := [part for part in named_parts(*benchmark.left_out) if part in shown]:
        return f"leaves out {listed(left_out, 3)}"
    is_flags_alone = not (benchmark.file or benchmark.paper.row_choices or benchmark.skipped)
    return "has no tables or figures of its own" if paper and is_flags_alone else ""


def _without_paper(results: BenchmarkResult) -> BenchmarkResult:
    paper = replace(results.benchmark.paper, tables={}, figures={})
    return replace(results, benchmark=replace(results.benchmark, paper=paper))
