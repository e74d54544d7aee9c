"""The commands that score: run and check."""

import json
import re
from pathlib import Path

from harness.analysis.significance import comparison_columns
from harness.commands.analyse import compared
from harness.commands.invocation import Invocation
from harness.files import read_text
from harness.outputs.inventory import inventory
from harness.outputs.paper_files import paper_files
from harness.outputs.tables.leaderboard import leaderboard_tables
from harness.outputs.tables.paper import Style
from harness.outputs.tables.reproduction import reproduction_tables
from harness.outputs.writers import data_files, markdown, text
from harness.problems import BadFile
from harness.runner.evaluate import evaluate

_SOMETIMES_WRITTEN = re.compile(r"epochs\.csv|comparison\.csv|tables/\w[\w .-]*\.(tex|md|csv)")


def run(call: Invocation, baseline: str | None = None) -> str:
    benchmark = call.load()
    results, comparisons = (call.evaluate(benchmark), []) if baseline is None else compared(call, benchmark, baseline)
    note, decimals = benchmark.settings.note, benchmark.settings.decimals
    style = Style(decimals, benchmark.paper.bibkeys, comparisons)
    tables = [
        *leaderboard_tables(results.datasets, decimals, comparisons),
        *reproduction_tables(results.datasets, decimals),
    ]
    files = {
        "leaderboard.csv": data_files.csv(results.leaderboard_columns()),
        "leaderboard.md": markdown.render(tables, note),
        **paper_files(results.datasets, benchmark.paper.tables, note, style, call.log),
        "splits.csv": data_files.csv(results.splits_columns()),
        "videos.csv": data_files.csv(results.videos_columns()),
    }
    if any(seed.epochs for _, model in results.models() for seed in model.seeds):
        files["epochs.csv"] = data_files.csv(results.epochs_columns())
    if comparisons:
        files["comparison.csv"] = data_files.csv(comparison_columns(comparisons))
    files["run.json"] = data_files.run_record(results, list(files), baseline, call.log.warnings.lines())
    call.write(
        benchmark.output, files, lambda: [name for name in _left_by_last_run(benchmark.output) if name not in files]
    )
    return text.render(tables, note)


def _left_by_last_run(folder: Path) -> list[str]:
    """Files that would be taken for this run's if they stayed."""
    try:
        written = json.loads(read_text(folder / "run.json"))["files"]
        return [name for name in written if _SOMETIMES_WRITTEN.fullmatch(name)]
    except (BadFile, ValueError, KeyError, TypeError):
        return []


def check(call: Invocation) -> str:
    return inventory(evaluate(call.load(), call.log, progress=call.progress))
