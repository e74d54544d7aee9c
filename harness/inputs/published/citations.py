"""The published rows that a benchmark asks for, each held against the table in which it will stand."""

import os
from dataclasses import replace

from harness.config import bundled
from harness.config.benchmark import Benchmark
from harness.config.changes import is_changed
from harness.config.dataset import Dataset
from harness.config.protocol import bundled_protocol, bundled_protocols
from harness.errors import Log
from harness.inputs.published.csv_file import Citations, read_citations
from harness.inputs.published.row_names import check_row_names
from harness.inputs.published.row_tags import with_bundled_tags, with_tags
from harness.results.citation import Citation
from harness.scoring.protocol import FAMILIES, Protocol
from harness.wording import listed, quoted, suggestion


def bundled_citations(family: str) -> Citations:
    log, file = Log(), bundled.FOLDER / "published" / f"{family}.csv"
    protocol = bundled_protocols(family)[0]
    citations = read_citations(file, protocol, {}, log) if file.exists() else {}
    log.raise_problems()
    return citations


def citations_for(benchmark: Benchmark, log: Log) -> tuple[list[Citation], Citations]:
    """The rows that the benchmark cites, and those that its models reproduce, by model and dataset."""
    settings, datasets = benchmark.settings, {dataset.name: dataset for dataset in benchmark.datasets}
    paper = benchmark.paper
    reproducing = [entry for entry in benchmark.entries if entry.model.reproduces]
    names_rows = bool(paper.row_choices or paper.row_places)
    if not (settings.cite or settings.cite_from or reproducing or names_rows):
        return [], {}
    own: Citations = {}
    if settings.cite_from:
        file = benchmark.folder / os.path.expanduser(settings.cite_from)
        names = {name.casefold(): name for name in [*bundled.names("dataset"), *benchmark.dataset_files]}
        names |= {dataset.title.casefold(): dataset.name for dataset in benchmark.datasets}
        own = read_citations(file, benchmark.protocol, names, log, settings.metrics)
        if strange := sorted({dataset for _, dataset in own} - set(names.values())):
            log.warn(str(file), f"its rows on {listed(strange)} were left out: the benchmark has no such dataset.")
    known = bundled_citations(benchmark.protocol.family)
    known |= {key: with_bundled_tags(citation, known) for key, citation in own.items()}
    methods = list(dict.fromkeys(method for method, _ in known))

    def find(method: str, dataset: str, place: str) -> Citation | None:
        if method not in methods and (family := _family_of(method)):
            log.warn(place, f"{method}'s published rows are of the family {family}, and were left out of this one.")
        elif method not in methods:
            remedy = f"{suggestion(method, methods, most=3)} Add others with `cite_from`."
            log.error(place, f"no published row is known for {quoted(method)}. {remedy}")
        elif (method, dataset) not in known:
            log.warn(place, f"{method} has no published row on {dataset}.")
        elif _is_of_another_family(known[method, dataset], benchmark.protocol):
            theirs = known[method, dataset].code_protocol
            log.warn(place, f"{method}'s row on {dataset} was left out: its protocol, {theirs}, is of another family.")
        else:
            is_own = (method, dataset) in own
            return _in_context(known[method, dataset], datasets[dataset], benchmark, is_own)
        return None

    wanted = {(method, name): benchmark.places["cite"] for method in settings.cite for name in datasets}
    wanted |= dict.fromkeys(own, "")
    for spec, place in paper.row_choices:
        for method in (name for name in spec.row_names if name in methods and name not in benchmark.model_names):
            for name in spec.datasets or datasets:
                if (method, name) in known:  # elsewhere the table shows dashes
                    wanted.setdefault((method, name), place)
    check_row_names(benchmark, known, [method for method, _ in wanted], log)
    if names_rows:
        log.raise_problems()  # a misspelt name should not cost a run
    cited = [find(method, name, place) for (method, name), place in wanted.items() if name in datasets]
    targets = {
        (entry.name, entry.dataset): find(entry.model.reproduces or "", entry.dataset, f'model "{entry.name}"')
        for entry in reproducing
    }
    return [row for row in cited if row], {key: row for key, row in targets.items() if row}


def _family_of(method: str) -> str | None:
    return next((family for family in FAMILIES if any(own == method for own, _ in bundled_citations(family))), None)


def _is_of_another_family(citation: Citation, protocol: Protocol) -> bool:
    name = citation.code_protocol
    return name in bundled.names("protocol") and bundled_protocol(name).family != protocol.family


def _in_context(citation: Citation, dataset: Dataset, benchmark: Benchmark, is_own: bool) -> Citation:
    citation = with_tags(citation, benchmark.paper)
    if citation.code_protocol in bundled.names("protocol"):
        citation = replace(citation, same_protocol=bundled_protocol(citation.code_protocol) == benchmark.protocol)
    elif citation.code_protocol:
        citation = replace(citation, same_protocol=citation.code_protocol == benchmark.protocol.name)
    if is_own:
        return citation
    return replace(citation, same_dataset=not is_changed(dataset))
