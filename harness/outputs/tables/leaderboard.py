"""Each dataset's leaderboard, its scores by split, and each model beside the published row that it reproduces."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from harness.analysis.significance import Comparison
from harness.outputs.table import BETTER, WORSE, Cell, Group, Line, Note, Table, columns, emphasised, score_cell
from harness.outputs.tables.row_cells import (
    EPOCH_RULES,
    OVER_VIDEOS,
    Footnotes,
    describe_caveats,
    describe_epochs,
    describe_family_spread,
    describe_high_f1,
    describe_seeds,
    describe_source,
    describe_truth,
    name_cell,
    plain_notes,
    row_score_cell,
    terminal_signature,
)
from harness.results.benchmark_result import BenchmarkResult
from harness.results.caveats import Caveat, marks
from harness.results.rows import Row, caveats_of, model_rows, published_row, rows_of
from harness.results.tree import Citation, DatasetResult, ModelResult
from harness.wording import counted, in_prose

NOT_RANKED = "Not ranked: scored on other videos"
_IN_A_FEW_WORDS = {
    Caveat.CODE_ON_TEST: "epoch chosen on test videos",
    Caveat.OTHER_PROTOCOL: "other or unknown protocol",
    Caveat.OTHER_DATASET: "other classes or splits",
}


def leaderboards(results: BenchmarkResult, comparisons: Sequence[Comparison], *, brief: bool = False) -> list[Table]:
    """Build the tables of `run`. `brief` is for a terminal: it leaves sources and ordinary adjustments to the files."""
    by_dataset = {comparison.dataset.name: comparison for comparison in comparisons}
    tables = [
        _leaderboard(dataset, by_dataset.get(dataset.name), results.decimals, brief=brief)
        for dataset in results.datasets
        if dataset.has_rows
    ]
    for dataset, model in results.models():
        if model.reproduces:
            tables.append(_reproduction(dataset, model, model.reproduces, results.decimals))
    return tables


def split_tables(datasets: Sequence[DatasetResult], decimals: int) -> list[Table]:
    return [_by_split(dataset, decimals) for dataset in datasets if dataset.models]


def _leaderboard(dataset: DatasetResult, comparison: Comparison | None, decimals: int, *, brief: bool) -> Table:
    rows, footnotes = rows_of(dataset), Footnotes()
    tests = {model.name: by_metric for model, by_metric in comparison.rivals} if comparison else {}
    lines: dict[str, list[Line]] = {"": [], NOT_RANKED: []}
    for row in rows:
        if row.model:
            name = name_cell(row, footnotes, _remarks(row, row.model, decimals, brief=brief))
        elif row.citation:
            source = [] if brief else [footnotes.mark(f"{describe_source(row.citation)}; not scored here.")]
            name = Cell(f"{row.title} (cited)", marks=(*marks(row.caveats), *source))
        row_tests = tests.get(row.name, {}) if row.model else {}
        scores = [row_score_cell(row, metric, decimals, row_tests.get(metric)) for metric in dataset.metrics]
        lines["" if row.has_usual_videos else NOT_RANKED].append(Line([name, *scores]))
    cited = [row for row in rows if row.citation]
    on_cited = _in_one_line(cited) if brief else _explain_cited(cited, footnotes)
    notes = footnotes.notes()
    if comparison:
        method = "paired randomisation, Holm-corrected p < 0.05"
        verdicts = f"Better or worse than {comparison.baseline.title} ({method}). {OVER_VIDEOS}"
        notes.append(Note(BETTER + WORSE, verdicts))
    notes += plain_notes(describe_family_spread(dataset), describe_high_f1(rows), on_cited, describe_truth(dataset))
    return Table(
        title=dataset.title,
        subtitle=f"{_extent(dataset, has_ranks=bool(lines['']))}, protocol {dataset.scorer.protocol.name}",
        columns=columns("Model", *map(dataset.scorer.title, dataset.metrics)),
        groups=[Group(group if title else emphasised(group), title) for title, group in lines.items()],
        notes=notes,
        signature=dataset.signature,
        short_signature=terminal_signature(dataset),
    )


def _remarks(row: Row, model: ModelResult, decimals: int, *, brief: bool) -> list[str]:
    # MS-TCN's code saves half-rate output with a frame too many, and its own evaluator scores it so.
    is_ordinary = all(adjustment.kind in ("half-rate", "postprocess", "skipped") for adjustment in model.adjustments)
    caveats = describe_caveats(row, without=[Caveat.ADJUSTED] if brief and is_ordinary else [])
    return [caveats, describe_seeds(model), describe_epochs(model, decimals)]


def _in_one_line(cited: Sequence[Row]) -> str:
    """Explain the cited rows' marks in a few words."""
    present = caveats_of(cited)
    meanings = []
    for mark in marks(present):
        causes = [text for caveat, text in _IN_A_FEW_WORDS.items() if caveat in present and caveat.mark == mark]
        meanings.append(f"{mark} {', or '.join(causes)}")
    return f"Cited rows: {'; '.join(meanings) or 'not scored here'}. Sources are in leaderboard.md." if cited else ""


def _explain_cited(cited: Sequence[Row], footnotes: Footnotes) -> str:
    """Add the details of the cited rows' marks to the footnotes, and return those rows' own remarks."""
    for caveat in Caveat:
        if text := _by_sentence((row.title, row.caveats.get(caveat, "")) for row in cited):
            footnotes.mark(text, caveat.mark)
    return _by_sentence((row.title, row.citation.note) for row in cited if row.citation)


def _by_sentence(sentences: Iterable[tuple[str, str]]) -> str:
    """Say each sentence once, after the names of all that it is about, unless it begins with those."""
    names: dict[str, list[str]] = {}
    for name, text in sentences:
        if text:
            names.setdefault(text.rstrip("."), []).append(name)
    prefixes = {text: in_prose(subjects) for text, subjects in names.items()}
    return " ".join(f"{text}." if text.startswith(f"{who} ") else f"{who}: {text}." for text, who in prefixes.items())


def _extent(dataset: DatasetResult, *, has_ranks: bool) -> str:
    """Count the splits and videos that were scored."""
    scored = {split for model in dataset.models for split in model.split_names}
    splits = counted(len(dataset.splits), "split")
    if scored and len(scored) < len(dataset.splits):
        return f"{len(scored)} of {splits}, {counted(sum(dataset.splits[split] for split in scored), 'video')}"
    is_mean = has_ranks and len(dataset.splits) > 1
    return f"{f'mean of {splits}' if is_mean else splits}, {counted(dataset.size.videos, 'video')}"


def _by_split(dataset: DatasetResult, decimals: int) -> Table:
    rows, footnotes, keys = model_rows(dataset), Footnotes(), ["Split"]
    if any(model.has_seeds for model in dataset.models):
        keys.append("Seed")
    if any(model.has_epochs for model in dataset.models):
        keys.append("Epoch")
    lines = []
    for model in dataset.models:
        name = name_cell(rows[model.name], footnotes)
        for seed in model.seeds:
            for split in seed.splits:
                values = {"Split": split.name, "Seed": seed.name, "Epoch": split.epoch}
                texts = [Cell("" if values[key] is None else str(values[key])) for key in keys]
                scores = model.scorer.split_scores(split.counts)
                cells = [score_cell(scores[metric], decimals) for metric in dataset.metrics]
                lines.append(Line([name, *texts, *cells]))
    titles = columns("Model", *keys, *map(dataset.scorer.title, dataset.metrics))
    return Table(dataset.title, titles, [Group(lines)], notes=footnotes.notes(), signature=dataset.signature)


def _reproduction(dataset: DatasetResult, model: ModelResult, citation: Citation, decimals: int) -> Table:
    ours = model_rows(dataset)[model.name]
    theirs = published_row(dataset, citation, ours.usual_videos)
    footnotes, headline = Footnotes(), dataset.scorer.protocol.scores
    names = {theirs: Cell(f"{theirs.title}, published"), ours: name_cell(ours, footnotes)}
    lines = [
        Line([name, *(replace(row_score_cell(row, metric, decimals), deviation="") for metric in headline)])
        for row, name in names.items()
    ]
    findings = _reproduction_findings(model, theirs, citation)
    if gains := ours.gains_over(theirs):
        cells = [score_cell(gains[metric], decimals, signed=True) for metric in headline]
        lines.append(Line([Cell("Difference"), *cells]))
    else:
        findings.append("No difference is given: this row lacks some of the published row's videos.")
    return Table(
        title=f"{dataset.title}: against the published {theirs.title}",
        columns=columns("Row", *map(dataset.scorer.title, headline)),
        groups=[Group(lines)],
        findings=findings,
        notes=footnotes.notes(),
        signature=dataset.signature,
        short_signature=terminal_signature(dataset),
    )


def _reproduction_findings(model: ModelResult, published: Row, citation: Citation) -> list[str]:
    """List what may explain a difference from the published row."""
    findings = [f"{describe_source(citation)}; not scored here."]
    if features := citation.tags.get("features"):
        findings.append(f"The published row uses {features} features.")
    if citation.note:
        findings.append(_by_sentence([(published.title, citation.note)]))
    findings += [text for caveat, text in published.caveats.items() if caveat is not Caveat.CODE_ON_TEST]
    if citation.chosen_on_test:
        findings.append(f"Its authors or released code report {EPOCH_RULES[citation.code_selection]}.")
        if model.select != citation.code_selection:
            remedy = f"With {{epoch}} in the path, select: {citation.code_selection} chooses it."
            findings.append(f"These predictions may not be from that epoch. {remedy}")
    return findings
