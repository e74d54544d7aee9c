"""The commands that score: run, demo, check and eval."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

from harness.atomic import write_all
from harness.commands.context import Context
from harness.files import read_text
from harness.outputs import data_files, latex, markdown, text
from harness.outputs.leaderboard import leaderboard_tables, reproduction_tables
from harness.outputs.notes import row_adjustments
from harness.problems import BadFile, InputError
from harness.runner.evaluate import evaluate
from harness.scoring.metrics import SCORES
from harness.workspace.checkout import checkout_benchmark
from harness.workspace.demo import BENCHMARK_FILE, demo_files

_SOMETIMES_WRITTEN = ("epochs.csv", "comparison.csv")
_EVAL_LINES = {"acc": "Acc", "edit": "Edit", "f1_10": "F1@0.10", "f1_25": "F1@0.25", "f1_50": "F1@0.50"}


def run(context: Context, baseline: str | None = None) -> str:
    benchmark = context.load()
    comparison = None
    if baseline is None:
        results = context.evaluate(benchmark)
    else:
        from harness.commands.analyse import compared  # slow to import, and most runs have no baseline

        results, comparison = compared(context, benchmark, baseline)
    note, decimals = benchmark.settings.note, benchmark.settings.decimals
    boards = leaderboard_tables(results, decimals, comparison)
    tables = [*boards, *reproduction_tables(results, decimals)]
    files = {
        "leaderboard.csv": data_files.csv(results.leaderboard),
        "leaderboard.md": markdown.render(tables, note),
        "leaderboard.tex": latex.render(boards, note),
        "splits.csv": data_files.csv(results.splits),
        "videos.csv": data_files.csv(results.videos),
    }
    if any(row.runs[0].epochs for _, row in results.rows()):
        files["epochs.csv"] = data_files.csv(results.epochs)
    if comparison is not None:
        files["comparison.csv"] = data_files.csv(comparison)
    files["run.json"] = data_files.run_record(results, list(files), baseline)
    context.write(benchmark.output, files, [name for name in _left_by_last_run(benchmark.output) if name not in files])
    return text.render(tables, note)


def _left_by_last_run(folder: Path) -> list[str]:
    """Files that would be taken for this run's if they stayed."""
    try:
        written = json.loads(read_text(folder / "run.json"))["files"]
        return [name for name in _SOMETIMES_WRITTEN if name in written]
    except (BadFile, ValueError, KeyError, TypeError):
        return []


def demo(context: Context) -> str:
    folder = Path(context.request.output or "results/demo").expanduser()
    file = folder / BENCHMARK_FILE
    write_all(folder, demo_files())
    request = replace(context.request, benchmark=str(file), root=str(folder), output=str(folder))
    command = shlex.join(["tas-harness", "run", str(file), "--root", str(folder)])
    return f"{run(replace(context, request=request))}\n\nCopy {file} to begin your own. It runs with:\n  {command}"


def check(context: Context) -> str:
    return text.inventory(evaluate(context.load(), context.log, progress=context.progress))


def usual_eval(context: Context, dataset: str, split: str, result_dir: str) -> str:
    request = context.request
    benchmark = checkout_benchmark(dataset, split, result_dir, request.data or "data", request.protocol, context.log)
    try:
        ((_, row),) = context.evaluate(benchmark).rows()
    except InputError as error:
        if "`" not in str(error):
            raise
        advice = "Keys in backquotes belong in a benchmark file: write one with `tas-harness init`, then use `run`."
        raise InputError(f"{error}\n{advice}", error.problems, error.warnings) from None
    if adjusted := row_adjustments(row):
        context.tell(f"note: {adjusted}.")
    return "\n".join(f"{title}: {row.scores[SCORES.index(name)]:.4f}" for name, title in _EVAL_LINES.items())
