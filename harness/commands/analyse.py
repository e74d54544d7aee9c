"""The commands that look closer: compare, audit, diagnose, plot and report."""

from collections.abc import Sequence

import pandas as pd

from harness.analysis import audit as auditing
from harness.analysis import diagnosis, significance
from harness.analysis.classes import class_tables
from harness.atomic import write_all
from harness.commands.context import Context
from harness.config.benchmark import Benchmark
from harness.config.protocol import bundled_protocols
from harness.outputs import findings, text, timelines
from harness.outputs.data_files import csv
from harness.outputs.leaderboard import leaderboard_tables, reproduction_tables, split_tables
from harness.problems import InputError, Log
from harness.results import Results

_NOTHING_TO_COMPARE = "no other model was scored on the same videos as the baseline"


def compared(context: Context, benchmark: Benchmark, baseline: str | None) -> tuple[Results, pd.DataFrame]:
    baseline = _baseline(benchmark, baseline)
    results = context.evaluate(benchmark)
    comparison = significance.compare(results, baseline, context.log)
    if comparison.empty:
        remedy = "Add a model with its datasets and splits, or give another --baseline."
        raise InputError(f'{_NOTHING_TO_COMPARE}, "{baseline}". {remedy}', warnings=context.log.warnings.lines())
    return results, comparison


def _baseline(benchmark: Benchmark, given: str | None) -> str:
    benchmark.require_models()
    models = list(dict.fromkeys(entry.name for entry in benchmark.entries))
    significance.check_baseline(baseline := models[0] if given is None else given, models)
    return baseline


def compare(context: Context, baseline: str | None) -> str:
    benchmark = context.load()
    results, comparison = compared(context, benchmark, baseline)
    context.write(benchmark.output, {"comparison.csv": csv(comparison)})
    tables = findings.comparison_tables(results, comparison, benchmark.settings.decimals)
    return text.render(tables, benchmark.settings.note)


def audit(context: Context) -> str:
    benchmark = context.load()
    results = context.evaluate(benchmark, keep_overlays=True)
    found = auditing.audit(results, bundled_protocols())
    context.write(benchmark.output, {"audit.csv": csv(found.scores)})
    return text.render(findings.audit_tables(results, *found, benchmark.settings.decimals), benchmark.settings.note)


def diagnose(context: Context) -> str:
    benchmark = context.load()
    results = context.evaluate(benchmark, keep_overlays=True)
    costs = diagnosis.diagnose(results)
    context.write(benchmark.output, {"diagnosis.csv": csv(costs), "classes.csv": csv(class_tables(results).classes)})
    return text.render(findings.diagnosis_tables(results, costs, benchmark.settings.decimals), benchmark.settings.note)


def plot(context: Context, videos: Sequence[str], format: str) -> str:
    from harness.outputs import figure  # matplotlib is imported only to draw

    benchmark = context.load()
    results = context.evaluate(benchmark, keep_overlays=True)
    chosen = timelines.chosen_videos(results, videos, context.log)
    colours = {board.name: timelines.colours_of(board) for board in results.boards}
    files = {}
    for board, video in chosen:
        drawn = figure.timeline(board, video, colours[board.name], benchmark.settings.decimals)
        files[figure.file_name(board.name, video, format)] = figure.saved(drawn, format, context.log)
    write_all(benchmark.output, files)
    return "\n".join(str(benchmark.output / name) for name in files)


def report(context: Context, baseline: str | None) -> str:
    from harness.outputs import report as page

    benchmark = context.load()
    baseline, decimals = _baseline(benchmark, baseline), benchmark.settings.decimals
    results = context.evaluate(benchmark, keep_overlays=True)
    left_out = Log()
    comparison = significance.compare(results, baseline, left_out)
    alone = [board.title for board in results.boards if [row.model for row in board.rows] == [baseline]]
    by_class = class_tables(results)
    contents = page.Contents(
        name=benchmark.name,
        note=benchmark.settings.note,
        decimals=decimals,
        warnings=results.warnings,
        leaderboard=[*leaderboard_tables(results, decimals, comparison), *reproduction_tables(results, decimals)],
        splits=split_tables(results, decimals),
        differences=findings.comparison_tables(results, comparison, decimals),
        not_compared=[*(f"{title}: {_NOTHING_TO_COMPARE}." for title in alone), *left_out.warnings.lines()],
        audit=findings.audit_tables(results, *auditing.audit(results, bundled_protocols()), decimals),
        diagnosis=findings.diagnosis_tables(results, diagnosis.diagnose(results), decimals),
        classes=by_class.classes,
        confusion=by_class.confusion,
    )
    write_all(benchmark.output, {"report.html": page.render(results, contents)})
    return str(benchmark.output / "report.html")
