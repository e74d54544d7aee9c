"""A benchmark's keys for a paper: its page, its tables, and the tags and bibkeys of its rows."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

from msgspec import Meta

from harness.config.model import Tags
from harness.config.page import read_page
from harness.config.protocol import check_metrics
from harness.config.validation import Nested, Text, Texts, checked, converted, is_name, subsection
from harness.config.yaml_file import Section
from harness.page import CVPR, Page
from harness.problems import Log, quoted, suggestion
from harness.scoring.protocol import Protocol
from harness.table_spec import TableSpec

Decimals = Annotated[int, Meta(ge=0, le=6, description="a whole number from 0 to 6")]
Paragraph = Annotated[str, Meta(pattern=r"^[^\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]+\Z", description="text")]
PAPER_KEYS = ("paper", "tables", "tags", "bibkeys")
_LISTS = ("datasets", "metrics", "tags", "highlight")
_TAKEN = ("leaderboard", "provenance")


@dataclass(frozen=True)
class Paper:
    page: Page = CVPR
    tables: dict[str, TableSpec] = field(default_factory=dict)
    bibkeys: dict[str, str] = field(default_factory=dict)
    tags: dict[str, dict[str, str | None]] = field(default_factory=dict)  # by row
    places: dict[tuple[str, str], str] = field(default_factory=dict)  # by table and key
    row_places: dict[tuple[str, str], str] = field(default_factory=dict)  # by "bibkeys" or "tags", and row

    @property
    def metrics(self) -> list[str]:
        """Those that the run must score."""
        return [name for spec in self.tables.values() for name in spec.metrics]

    def tags_of(self, row: str, own: Mapping[str, str | None], entry: str = "") -> dict[str, str | None]:
        """A row's own tags, with those that `tags` gives to it, or to the entry that it was varied from."""
        return {**own, **self.tags.get(entry, {}), **self.tags.get(row, {})}

    def record(self) -> dict[str, Any]:
        tables = {name: asdict(spec) for name, spec in self.tables.items()}
        return {"paper": asdict(self.page), "tables": tables, "tags": self.tags, "bibkeys": self.bibkeys}


def read_paper(benchmark: Section, datasets: Collection[str] | None, protocol: Protocol, log: Log) -> Paper:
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
    tables = subsection(benchmark, "tables", "{main: {rows: [ours]}}", log)
    for name in tables:
        section = subsection(tables, name, "{rows: [ours]}", log)
        spec = _read_table(name, section, log)
        check_metrics(spec.metrics, section.place("metrics"), log, protocol)
        _check_name(name, spec.label, paper.tables, tables.place(name), log)
        for dataset in spec.datasets if datasets is not None else ():
            if dataset not in (known := datasets or ()):
                text = f"the benchmark has no dataset {quoted(dataset)}. {suggestion(dataset, known)}"
                log.error(section.place("datasets"), text)
        paper.tables[name] = spec
        paper.places.update({(name, key): place for key, place in section.places.items()})
    return paper


def _read_table(name: str, section: Section, log: Log) -> TableSpec:
    texts = dict.fromkeys(("label", "difference_from", "baseline", "heading"), Text)
    texts |= {"caption": Paragraph, "latex_caption": Paragraph}
    values = checked(
        section, TableSpec, log=log, rows=Nested, decimals=Decimals, **texts, **dict.fromkeys(_LISTS, Texts)
    )
    values |= {"rows": _rows(section, log), "caption": " ".join(values.get("caption", "").split())}
    spec = TableSpec(**{"label": f"tab:{name}", **values})
    for key, text in (("latex_caption", spec.latex_caption), ("label", spec.label)):
        check_latex(text, section.place(key), log)
    lists = {"rows": spec.row_names, "datasets": spec.datasets, "metrics": spec.metrics, "tags": spec.tags}
    for key, names in lists.items():
        if twice := [each for index, each in enumerate(names) if each in names[:index]]:
            log.error(section.place(key), f"`{key}` names {quoted(twice[0])} twice. Keep one.")
    return spec


def _rows(table: Section, log: Log) -> dict[str, tuple[str, ...]]:
    given = table.get("rows")
    if given is None:
        return {}
    if isinstance(given, Section):
        titles = [title for title in given if not title or is_name(title, given.place(title), log)]
        groups = {title: converted(given, title, Texts, log) for title in titles}
    else:
        groups = {"": converted(table, "rows", Texts, log)}
    if not groups or () in groups.values():
        log.error(table.place("rows"), "`rows`, or one of its groups, is empty. Name its rows, or remove it.")
    return {title: names for title, names in groups.items() if names}


def _check_name(name: str, label: str, earlier: dict[str, TableSpec], place: str, log: Log) -> None:
    taken: Sequence[str] = [*_TAKEN, *earlier]
    labels = [*(f"tab:{each}" for each in _TAKEN), *(spec.label for spec in earlier.values())]
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9 ._-]{0,99}", name):
        remedy = "Use only English letters, digits, spaces, `.`, `_` and `-`, and begin with a letter or digit."
        log.error(place, f"the table's name {quoted(name)} would be its files' name. {remedy}")
    elif name.casefold() in [each.casefold() for each in taken]:
        log.error(place, f"another table is already written as {quoted(name)}. Rename this one.")
    elif label in labels or label.startswith("tab:provenance-"):
        log.error(place, f"another table already has the label {quoted(label)}. Give this one its own `label`.")


def check_latex(latex: str, place: str, log: Log) -> None:
    """These faults would swallow the rest of the table, and TeX would name another line."""
    commands_out = re.sub(r"\\.", "", latex)
    if commands_out.count("{") != commands_out.count("}") or "%" in commands_out:
        log.error(
            place, f"{quoted(latex)} goes into LaTeX as written. Pair its braces, and write a percent sign as \\%."
        )
