"""A benchmark's keys for a paper: its page, its tables and figures, and the tags and bibkeys of its rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from harness.config.dataset import Dataset
from harness.config.figures import FigureSpec, VariedEntry, read_figure, style_order
from harness.config.model import Tags
from harness.config.protocol import check_metrics
from harness.config.table_spec import CVPR, Page, TableSpec, check_datasets, check_latex, read_page, read_table
from harness.config.validation import Text, converted, subsection
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.scoring.protocol import Protocol
from harness.wording import quoted, suggestion

PAPER_KEYS = ("paper", "tables", "figures", "tags", "bibkeys")
_TAKEN = ("leaderboard", "provenance")


@dataclass(frozen=True)
class Paper:
    page: Page = CVPR
    has_numbers: bool = False  # whether a run writes numbers.tex
    tables: dict[str, TableSpec] = field(default_factory=dict)
    figures: dict[str, FigureSpec] = field(default_factory=dict)
    style_order: tuple[str, ...] = ()  # the rows that have the first choice of colours and markers
    varied: dict[str, VariedEntry] = field(default_factory=dict)  # by name
    bibkeys: dict[str, str] = field(default_factory=dict)
    tags: dict[str, dict[str, str | None]] = field(default_factory=dict)  # by row
    places: dict[tuple[str, str], str] = field(default_factory=dict)  # by table and key
    figure_places: dict[tuple[str, str], str] = field(default_factory=dict)  # by figure and key
    row_places: dict[tuple[str, str], str] = field(default_factory=dict)  # by "bibkeys" or "tags", and row

    @property
    def row_choices(self) -> list[tuple[TableSpec, str]]:
        """The rows, datasets and metrics of each table and figure, and the place of its `rows`."""
        tables = [(spec, self.places.get((name, "rows"), "")) for name, spec in self.tables.items()]
        figures = [(spec.table, self.figure_places.get((name, "rows"), "")) for name, spec in self.figures.items()]
        return tables + figures

    @property
    def metrics(self) -> list[str]:
        """Those that the run must score."""
        return [name for spec, _ in self.row_choices for name in spec.metrics]

    @property
    def needs_overlays(self) -> bool:
        return any(figure.needs_overlays for figure in self.figures.values())

    def tags_of(self, row: str, tags: Mapping[str, str | None]) -> dict[str, str | None]:
        """Add to a row's own tags those that the benchmark's `tags` gives it."""
        return {**tags, **self.tags.get(row, {})}

    def record(self) -> dict[str, Any]:
        tables = {name: asdict(spec) for name, spec in self.tables.items()}
        figures = {name: asdict(spec) for name, spec in self.figures.items()}
        rows = {"tags": self.tags, "bibkeys": self.bibkeys}
        return {"paper": asdict(self.page), "tables": tables, "figures": figures} | rows


def read_paper(benchmark: Section, datasets: Mapping[str, Dataset] | None, protocol: Protocol, log: Log) -> Paper:
    """Read the keys in PAPER_KEYS. `datasets` is None where some could not be read."""
    paper = Paper(read_page(benchmark, log), any(benchmark.get(key) for key in ("paper", "tables", "figures")))
    tags = subsection(benchmark, "tags", "{MS-TCN: {params: 0.8M}}", log)
    for name in tags:
        paper.row_places["tags", name] = tags.place(name)
        paper.tags[name] = converted(tags, name, Tags, log) or {}
    bibkeys = subsection(benchmark, "bibkeys", "{MS-TCN: farha2019ms}", log)
    for name in bibkeys:
        paper.row_places["bibkeys", name] = bibkeys.place(name)
        if key := converted(bibkeys, name, Text, log):
            paper.bibkeys[name] = key
            check_latex(key, bibkeys.place(name), log)
    groups = [group for dataset in (datasets or {}).values() for group in dataset.groups]
    tables = subsection(benchmark, "tables", "{main: {rows: [ours]}}", log)
    for name in tables:
        section = subsection(tables, name, "{rows: [ours]}", log)
        spec = read_table(name, section, log)
        check_metrics(spec.metrics, section.place("metrics"), log, protocol, groups)
        _check_name(name, spec.label, paper.tables, tables.place(name), log)
        check_datasets(spec.datasets, datasets, section.place("datasets"), log)
        paper.tables[name] = spec
        paper.places.update({(name, key): place for key, place in section.places.items()})
    if datasets is not None:
        _check_headings(paper, [*datasets, *protocol.scores, *(benchmark.get("metrics") or ())], log)
    figures = subsection(benchmark, "figures", "{errors: {kind: errors}}", log)
    for name in figures:
        section = subsection(figures, name, "{kind: errors}", log)
        _is_file_name(name, "figure", paper.figures, figures.place(name), log)
        if figure := read_figure(section, datasets, protocol, log):
            paper.figures[name] = figure
            paper.figure_places.update({(name, key): place for key, place in section.places.items()})
    models = benchmark["models"] if isinstance(benchmark.get("models"), Section) else {}
    return replace(paper, style_order=style_order(paper.figures.values(), models))


def _check_headings(paper: Paper, shared: Sequence[object], log: Log) -> None:
    """Refuse a heading that no table could show. One for another table is fine, since tables may share their keys."""
    named = [name for spec in paper.tables.values() for name in (*spec.tags, *spec.metrics)]
    known = [*named, *map(str, shared), "avg"]
    for table, spec in paper.tables.items():
        for name in (name for name in spec.latex_headings if name not in known):
            fault = f"{quoted(name)} is not among the tables' tags, metrics or datasets."
            log.error(paper.places[table, "latex_headings"], f"{fault} {suggestion(name, known)}")


def _check_name(name: str, label: str, earlier: dict[str, TableSpec], place: str, log: Log) -> None:
    labels = [*(f"tab:{table}" for table in _TAKEN), *(spec.label for spec in earlier.values())]
    if not _is_file_name(name, "table", [*_TAKEN, *earlier], place, log):
        return
    if label in labels:
        log.error(place, f"another table already has the label {quoted(label)}. Give this one its own `label`.")


def _is_file_name(name: str, noun: str, taken: Iterable[str], place: str, log: Log) -> bool:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9 ._-]{0,99}", name):
        remedy = "Use only English letters, digits, spaces, `.`, `_` and `-`, and begin with a letter or digit."
        log.error(place, f"the {noun}'s name {quoted(name)} would be its files' name. {remedy}")
    elif name.casefold() in [other.casefold() for other in taken]:
        log.error(place, f"another {noun} is already written as {quoted(name)}. Rename this one.")
    else:
        return True
    return False
