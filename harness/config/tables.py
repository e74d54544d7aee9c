"""A benchmark's keys for a paper: its page, its tables and figures, and the tags and bibkeys of its rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any

from msgspec import Meta

from harness.config.dataset import Dataset
from harness.config.figure_spec import FigureSpec, VariedEntry
from harness.config.figures import look_order, read_figure
from harness.config.model import Tags
from harness.config.page import read_page
from harness.config.protocol import check_metrics
from harness.config.row_choice import check_datasets, check_repeats, is_file_name, read_rows
from harness.config.table_spec import TableSpec
from harness.config.validation import Nested, Text, Texts, checked, converted, subsection
from harness.config.venues import CVPR, Page
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.scoring.protocol import Protocol
from harness.wording import quoted

Decimals = Annotated[int, Meta(ge=0, le=6, description="a whole number from 0 to 6")]
Paragraph = Annotated[str, Meta(pattern=r"^[^\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]+\Z", description="text")]
PAPER_KEYS = ("paper", "tables", "figures", "tags", "bibkeys")
_LISTS = ("datasets", "metrics", "tags", "highlight")
_TAKEN = ("leaderboard", "provenance")


@dataclass(frozen=True)
class Paper:
    page: Page = CVPR
    tables: dict[str, TableSpec] = field(default_factory=dict)
    figures: dict[str, FigureSpec] = field(default_factory=dict)
    usual_metrics: tuple[str, ...] = ()  # the protocol's and the benchmark's, for a table that names none
    look_order: tuple[str, ...] = ()  # the rows that have the first choice of colours and markers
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
        return tables + [(own.table, self.figure_places.get((name, "rows"), "")) for name, own in self.figures.items()]

    @property
    def metrics(self) -> list[str]:
        """Those that the run must score."""
        return [name for spec, _ in self.row_choices for name in spec.metrics]

    @property
    def needs_overlays(self) -> bool:
        return any(figure.needs_overlays for figure in self.figures.values())

    def with_usual_metrics(self, usual: Sequence[str]) -> "Paper":
        """What one table or figure names must not add a column or a panel to another."""
        metrics = tuple(dict.fromkeys(usual))
        bare = [name for name, spec in self.figures.items() if spec.kind == "curve" and not spec.metrics]
        curves = {name: replace(self.figures[name], metrics=metrics) for name in bare}
        return replace(self, usual_metrics=metrics, figures=self.figures | curves)

    def tags_of(self, row: str, own: Mapping[str, str | None]) -> dict[str, str | None]:
        """A row's own tags, with those that `tags` gives to it."""
        return {**own, **self.tags.get(row, {})}

    def record(self) -> dict[str, Any]:
        tables = {name: asdict(spec) for name, spec in self.tables.items()}
        figures = {name: asdict(spec) for name, spec in self.figures.items()}
        rows = {"tags": self.tags, "bibkeys": self.bibkeys}
        return {"paper": asdict(self.page), "tables": tables, "figures": figures} | rows


def read_paper(benchmark: Section, datasets: Mapping[str, Dataset] | None, protocol: Protocol, log: Log) -> Paper:
    """`datasets` is None where some could not be read."""
    paper = Paper(read_page(benchmark, log))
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
        spec = _read_table(name, section, log)
        check_metrics(spec.metrics, section.place("metrics"), log, protocol, groups)
        _check_name(name, spec.label, paper.tables, tables.place(name), log)
        check_datasets(spec.datasets, datasets, section.place("datasets"), log)
        paper.tables[name] = spec
        paper.places.update({(name, key): place for key, place in section.places.items()})
    figures = subsection(benchmark, "figures", "{errors: {kind: errors}}", log)
    for name in figures:
        section = subsection(figures, name, "{kind: errors}", log)
        is_file_name(name, "figure", paper.figures, figures.place(name), log)
        if figure := read_figure(section, datasets, protocol, log):
            paper.figures[name] = figure
            paper.figure_places.update({(name, key): place for key, place in section.places.items()})
    models = benchmark["models"] if isinstance(benchmark.get("models"), Section) else {}
    return replace(paper, look_order=look_order(paper.figures.values(), models))


def _read_table(name: str, section: Section, log: Log) -> TableSpec:
    texts = dict.fromkeys(("label", "difference_from", "baseline", "heading"), Text)
    texts |= {"caption": Paragraph, "latex_caption": Paragraph}
    values = checked(
        section, TableSpec, log=log, rows=Nested, decimals=Decimals, **texts, **dict.fromkeys(_LISTS, Texts)
    )
    values |= {"rows": read_rows(section, log), "caption": " ".join(values.get("caption", "").split())}
    spec = TableSpec(**{"label": f"tab:{name}", **values})
    for key, text in (("latex_caption", spec.latex_caption), ("label", spec.label)):
        check_latex(text, section.place(key), log)
    lists = {"rows": spec.row_names, "datasets": spec.datasets, "metrics": spec.metrics, "tags": spec.tags}
    check_repeats(lists, section, log)
    return spec


def _check_name(name: str, label: str, earlier: dict[str, TableSpec], place: str, log: Log) -> None:
    labels = [*(f"tab:{each}" for each in _TAKEN), *(spec.label for spec in earlier.values())]
    if not is_file_name(name, "table", [*_TAKEN, *earlier], place, log):
        return
    if label in labels:
        log.error(place, f"another table already has the label {quoted(label)}. Give this one its own `label`.")


def check_latex(latex: str, place: str, log: Log) -> None:
    """These faults would swallow the rest of the table, and TeX would name another line."""
    commands_out = re.sub(r"\\.", "", latex)
    if commands_out.count("{") != commands_out.count("}") or "%" in commands_out:
        log.error(
            place, f"{quoted(latex)} goes into LaTeX as written. Pair its braces, and write a percent sign as \\%."
        )
