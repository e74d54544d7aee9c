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
from harness.config.protocol import check_metrics
from harness.config.row_choice import check_datasets, check_repeats, is_file_name, read_rows
from harness.config.table_spec import Reference, TableSpec
from harness.config.validation import Nested, Text, Texts, checked, converted, subsection
from harness.config.venues import CVPR, Page, read_page
from harness.config.yaml_file import Section
from harness.errors import Log
from harness.scoring.protocol import Protocol
from harness.wording import quoted, suggestion

Decimals = Annotated[int, Meta(ge=0, le=6, description="a whole number from 0 to 6")]
Paragraph = Annotated[str, Meta(pattern=r"^[^\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]+\Z", description="text")]
PAPER_KEYS = ("paper", "tables", "figures", "tags", "bibkeys")
_LISTS = ("datasets", "metrics", "tags", "highlight")
_TAKEN = ("leaderboard", "provenance")


@dataclass(frozen=True)
class Paper:
    page: Page = CVPR
    has_numbers: bool = False  # whether a run writes numbers.tex
    tables: dict[str, TableSpec] = field(default_factory=dict)
    figures: dict[str, FigureSpec] = field(default_factory=dict)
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
        return replace(self, figures=self.figures | curves)

    def tags_of(self, row: str, own: Mapping[str, str | None]) -> dict[str, str | None]:
        """A row's own tags, with those that `tags` gives to it."""
        return {**own, **self.tags.get(row, {})}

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
        spec = _read_table(name, section, log)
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
        is_file_name(name, "figure", paper.figures, figures.place(name), log)
        if figure := read_figure(section, datasets, protocol, log):
            paper.figures[name] = figure
            paper.figure_places.update({(name, key): place for key, place in section.places.items()})
    models = benchmark["models"] if isinstance(benchmark.get("models"), Section) else {}
    return replace(paper, look_order=look_order(paper.figures.values(), models))


def _read_table(name: str, section: Section, log: Log) -> TableSpec:
    texts = dict.fromkeys(("label", "heading"), Text)
    texts |= {"caption": Paragraph, "latex_caption": Paragraph}
    nested = dict.fromkeys(("rows", "difference_from", "baseline", "latex_headings"), Nested)
    values = checked(section, TableSpec, log=log, decimals=Decimals, **nested, **texts, **dict.fromkeys(_LISTS, Texts))
    values |= {key: _read_reference(section, key, log) for key in ("difference_from", "baseline")}
    values["latex_headings"] = _read_headings(section, log)
    values |= {"rows": read_rows(section, log), "caption": " ".join(values.get("caption", "").split())}
    spec = TableSpec(**{"label": f"tab:{name}", **values})
    for key, text in (("latex_caption", spec.latex_caption), ("label", spec.label)):
        check_latex(text, section.place(key), log)
    lists = {"rows": spec.row_names, "datasets": spec.datasets, "metrics": spec.metrics, "tags": spec.tags}
    check_repeats(lists, section, log)
    return spec


def _read_reference(section: Section, key: str, log: Log) -> Reference:
    given = section.get(key)
    if not given:
        return None
    reference: Reference = converted(section, key, Texts if isinstance(given, list) else Text, log)
    if not isinstance(reference, tuple) or section.get("rows"):
        return reference
    if len(reference) > 1:
        log.error(section.place(key), f"a list in `{key}` goes by the order of the table's rows. Give it `rows`.")
    return reference[0]


def _read_headings(table: Section, log: Log) -> dict[str, str]:
    section = subsection(table, "latex_headings", "{alpha: '$\\alpha$'}", log)
    headings = {name: latex for name in section if (latex := converted(section, name, Text, log))}
    for name, latex in headings.items():
        check_latex(latex, section.place(name), log)
    return headings


def _check_headings(paper: Paper, shared: Sequence[object], log: Log) -> None:
    """Refuse a heading that no table could show. One for another table is fine, since tables may share their keys."""
    named = [name for spec in paper.tables.values() for name in (*spec.tags, *spec.metrics)]
    known = [*named, *map(str, shared), "avg"]
    for table, spec in paper.tables.items():
        for name in (name for name in spec.latex_headings if name not in known):
            fault = f"{quoted(name)} is not among the tables' tags, metrics or datasets."
            log.error(paper.places[table, "latex_headings"], f"{fault} {suggestion(name, known)}")


def _check_name(name: str, label: str, earlier: dict[str, TableSpec], place: str, log: Log) -> None:
    labels = [*(f"tab:{each}" for each in _TAKEN), *(spec.label for spec in earlier.values())]
    if not is_file_name(name, "table", [*_TAKEN, *earlier], place, log):
        return
    if label in labels:
        log.error(place, f"another table already has the label {quoted(label)}. Give this one its own `label`.")


def check_latex(latex: str, place: str, log: Log) -> None:
    """Refuse the faults that would swallow the rest of a table, for which TeX would name another line."""
    commands_out = re.sub(r"\\.", "", latex)
    if commands_out.count("{") != commands_out.count("}") or "%" in commands_out:
        log.error(
            place, f"{quoted(latex)} goes into LaTeX as written. Pair its braces, and write a percent sign as \\%."
        )
