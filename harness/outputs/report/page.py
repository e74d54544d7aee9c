"""Write the report's page. Its tables are written here, and its scripts draw the rest from embedded data."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

import jinja2
import msgspec

from harness.analysis.audit import audit
from harness.analysis.diagnosis import diagnose, no_diagnosis
from harness.analysis.significance import NOTHING_TO_COMPARE, compare
from harness.config.protocol import bundled_protocols
from harness.errors import Log
from harness.outputs.report.data import DatasetData, page_settings
from harness.outputs.report.plot_command import PlotCommand
from harness.outputs.table import PLUS_MINUS, Cell, Line, Table
from harness.outputs.tables.analyses import audit_tables, comparison_table, diagnosis_table
from harness.outputs.tables.leaderboard import leaderboards, split_tables
from harness.results.benchmark_result import BenchmarkResult
from harness.version import __version__

_STATIC = Path(__file__).parent / "static"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function) (\w+))", re.MULTILINE)
_EMPHASIS_TAGS = {"best": "strong", "second": "u"}


class Section(NamedTuple):
    """A section without tables is left out, and its remarks stand in its place."""

    tables: Sequence[Table]
    remarks: Sequence[str] = ()


def render(results: BenchmarkResult, baseline: str, plot: PlotCommand, *, threads: int = 1) -> Iterator[str]:
    """Yield the page part by part, so that only one model's data is ever in memory."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_STATIC),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"html_rows": _html_rows, "script_json": _script_json, "with_code": _with_code}
    return environment.get_template("report.html").generate(
        results=results,
        contents=_sections(results, baseline, threads),
        settings=page_settings(results),
        datasets=[DatasetData(dataset, plot) for dataset in results.datasets if dataset.models],
        has_sweeps=any(seed.epochs for _, model in results.models() for seed in model.seeds),
        script=_linked_script(),
        version=__version__,
    )


def _sections(results: BenchmarkResult, baseline: str, threads: int) -> dict[str, Section]:
    datasets, decimals, untested = results.datasets, results.decimals, Log()
    comparisons = compare(datasets, baseline, untested, or_first=True, threads=threads)
    alone = [dataset.title for dataset in datasets if [model.name for model in dataset.models] == [baseline]]
    audits = audit(datasets, bundled_protocols())
    if reason := no_diagnosis(results.benchmark.protocol):
        diagnosis = Section([], [reason])
    else:
        diagnosis = Section([diagnosis_table(each, decimals) for each in diagnose(datasets)])
    return {
        "leaderboard": Section(leaderboards(results, comparisons)),
        "splits": Section(split_tables(datasets, decimals)),
        "differences": Section(
            [comparison_table(each, decimals) for each in comparisons],
            [*(f"{title}: {NOTHING_TO_COMPARE}." for title in alone), *untested.warnings.lines()],
        ),
        "audit": Section([table for each in audits for table in audit_tables(each, decimals)]),
        "diagnosis": diagnosis,
    }


def _linked_script() -> str:
    """Join the JavaScript modules into one script, in which each keeps its own scope.

    A page that is one file cannot load modules. Only `import { a } from "./b.js"`, `export const` and
    `export function` are understood.
    """
    linked: dict[str, str] = {}

    def link(name: str) -> None:
        source = (_STATIC / "scripts" / f"{name}.js").read_text(encoding="utf-8")
        for _, imported in _IMPORT.findall(source):
            if imported not in linked:
                link(imported)
        exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
        body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = modules.\2;", source))
        linked[name] = f"modules.{name} = (() => {{\n{body}return {{ {exports} }};\n}})();"

    link("page")
    return "\n".join(['"use strict";', "{", "const modules = {};", *linked.values(), "}"])


def _script_json(data: object) -> str:
    """Write JSON that cannot end its script element. NaN becomes null."""
    return msgspec.json.encode(data).decode().replace("<", "\\u003c")


def _with_code(text: str) -> str:
    """Write a message as HTML, with what stands between backticks as code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))


def _html_rows(lines: Sequence[Line]) -> str:
    """Write a table's rows. In the template, the thousands of rows of many models take several times as long."""
    rows = []
    for line in lines:
        cells = "".join(_html_cell(cell, is_first=not index) for index, cell in enumerate(line.cells))
        rows.append(f'<tr class="total">{cells}</tr>\n' if line.is_total else f"<tr>{cells}</tr>\n")
    return "".join(rows)


def _html_cell(cell: Cell, *, is_first: bool) -> str:
    """Write a cell, with the value that the scripts sort it by."""
    text = escape(cell.text)
    marks = f"<sup>{escape(','.join(cell.marks))}</sup>" if cell.marks else ""
    if cell.value is None:
        start, end = ('th scope="row"', "th") if is_first else ("td", "td")
        return f'<{start} data-value="{text}">{text}{marks}</{end}>'
    if tag := _EMPHASIS_TAGS.get(cell.emphasis):
        text = f"<{tag}>{text}</{tag}>"
    if cell.padding:
        text += f'<span class="padding" data-digits="{cell.padding}"></span>'
    # The deviation may get a line of its own, and the marks must then stay on that line.
    text += f"<small> {PLUS_MINUS} {escape(cell.deviation)}{marks}</small>" if cell.deviation else marks
    if cell.bar is not None:
        kind = "gain" if cell.bar < 0 else "loss"
        text += f'<span class="cost"><i class="{kind}" style="width:{100 * abs(cell.bar):.1f}%"></i></span>'
    return f'<td class="number" data-value="{cell.value}">{text}</td>'
