"""The command line. Nothing heavy is imported here, so that --help is instant."""

import argparse
from collections.abc import Sequence
from typing import Any

from harness.config.bundled import FETCHABLE
from harness.version import __version__

DATA_ZIP = "https://zenodo.org/records/3625992/files/data.zip"
_ON_LISTS = "To give several values, repeat the flag, as in --dataset gtea --dataset 50salads or --split 1 --split 2."


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """Parse a command line. An empty one lists the commands."""
    parser = build_parser()
    options, unknown = parser.parse_known_args(arguments or ["--help"])
    if getattr(options, "splits", None) and str(options.benchmark).isdecimal():  # as in `run --split 1 2`
        unknown.insert(0, options.benchmark)
    if unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}. {_ON_LISTS}")
    return options


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tas-harness",
        description="Exact, split-averaged leaderboards for temporal action segmentation.",
        epilog="Begin with `tas-harness demo`. The exit status is 0, or 2 for bad input or output that fails.",
    )
    parser.add_argument("--version", action="version", version=f"tas-harness {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, more: str = "") -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}. {more}"
        return commands.add_parser(name, help=summary, description=description, allow_abbrev=False)

    demo = command("demo", "make a small synthetic benchmark and run it")
    demo.add_argument("--output", metavar="DIR", help="where its files and results go (default: results/demo)")
    demo.add_argument("--video", action="store_true", help="also make a synthetic video, with its stills and its film")
    _add_protocol_and_jobs(demo)
    demo.set_defaults(baseline=None)

    written = (
        "Writes leaderboard.csv, .md and .tex, tables/, splits.csv, videos.csv, run.json and a sweep's epochs.csv."
    )
    run = _add_benchmark(command("run", "score every model and print the leaderboard", written))
    run.add_argument("--baseline", metavar="MODEL", help="mark the significant differences from this model")

    _add_benchmark(command("check", "read everything and list every problem", "Writes nothing."))

    init = command("init", "write a benchmark file for what a folder holds", "Overwrites nothing.")
    init.add_argument("folder", metavar="DIR", nargs="?", default=".", help="where to look (default: here)")
    init.add_argument("--output", metavar="FILE", help="the file to write (default: benchmark.yaml, here)")
    _add_checkout(init)

    fetch = command("fetch", "get labels, mappings and splits, without the 30 GB of features")
    fetch.add_argument("names", metavar="DATASET", nargs="+", help=f"any of {', '.join(FETCHABLE)}")
    fetch.add_argument("--from", dest="source", metavar="URL_OR_ZIP", default=DATA_ZIP, help="default: %(default)s")
    fetch.add_argument("--data", metavar="DIR", help="where to put them (default: data)")

    usual = command("eval", "stand in for a checkout's own evaluator", "Prints the five lines of MS-TCN's eval.py.")
    usual.add_argument("--dataset", metavar="NAME", default="gtea", help="the dataset's folder's name (default: gtea)")
    usual.add_argument("--split", metavar="K", default="1", help="a split; `all` or 0 for their mean (default: 1)")
    results = "holds <dataset>/split_<k>, or is a folder on the checkout's own path (default: its own, or results)"
    usual.add_argument("--result_dir", "--result-dir", metavar="DIR", help=results)
    _add_checkout(usual)

    baseline = "the model to compare with (default: the first)"
    compare = command("compare", "test each model against a baseline", "Writes comparison.csv.")
    _add_benchmark(compare).add_argument("--baseline", metavar="MODEL", help=baseline)

    _add_benchmark(command("audit", "score under every bundled protocol of the family", "Writes audit.csv."))

    written = "Writes diagnosis.csv, classes.csv, confusion.csv and lengths.csv."
    _add_benchmark(command("diagnose", "show where the lost points went", written))

    written = "Writes timelines/<dataset>/<video>.<format>."
    plot = _add_benchmark(command("plot", "draw timelines of the truth and each model", written))
    videos = "a video to draw; may be repeated (default: the first model's best, median and worst)"
    plot.add_argument("--video", dest="videos", metavar="ID", action="append", default=[], help=videos)
    plot.add_argument(
        "--format", choices=("svg", "pdf", "png", "mp4"), default="svg", help="default: svg; mp4 is a film"
    )
    file = "the video, or a folder of its numbered images, for stills or a film; may hold {dataset} and {video}"
    plot.add_argument("--video-file", metavar="PATH", help=file)
    plot.add_argument(
        "--frames", metavar="N|TIMES", help="how many stills (default: 6), or their times, as in 2,10.5,30"
    )
    widths = "the printed width: the column or the page of the benchmark's `paper`, or inches (default: page)"
    plot.add_argument("--width", metavar="column|page|INCHES", default="page", help=widths)
    for part in ("title", "scores", "legend"):
        plot.add_argument(f"--no-{part}", dest=part, action="store_false", help=f"leave out the {part}")

    report = command("report", "put it all on one offline page", "Writes report.html.")
    _add_benchmark(report).add_argument("--baseline", metavar="MODEL", help=baseline)

    written = "Writes packs/<model>.pack.json, which can stand as a model's path."
    _add_benchmark(command("pack", "save each model's predictions as one small file", written))

    listing = command("list", "list the bundled benchmarks, datasets, protocols and methods")
    kinds = ("benchmarks", "datasets", "protocols", "methods")
    listing.add_argument("kind", nargs="?", choices=kinds, help="only these; methods are those that `cite` knows")
    return parser


def _add_benchmark(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    add = parser.add_argument
    add(
        "benchmark",
        metavar="BENCHMARK",
        nargs="?",
        help="a benchmark file, a bundled name or a pack (default: benchmark.yaml, without --dataset or --model)",
    )
    datasets = "a bundled dataset or a dataset file; with BENCHMARK, score only this one; may be repeated"
    add("--dataset", dest="datasets", metavar="NAME", action="append", default=[], help=datasets)
    models = (
        'NAME=PATH adds a model, such as "ours=results/{dataset}/split_{split}"; '
        "NAME alone keeps only that model of BENCHMARK; may be repeated"
    )
    add("--model", dest="models", metavar="NAME[=PATH]", action=_Model, default=[], help=models)
    parser.set_defaults(only_models=[])
    cite = "show this method's published scores too (see `list methods`); may be repeated"
    add("--cite", metavar="NAME", action="append", default=[], help=cite)
    splits = "score only this split, which leaves rows incomplete; may be repeated"
    add("--split", dest="splits", metavar="K", action="append", default=[], help=splits)
    add("--data", metavar="DIR", help="holds each dataset's folder, or is that folder (default: data)")
    add("--root", metavar="DIR", help="where a benchmark file's data and model paths start (default: here)")
    add("--output", metavar="DIR", help="where results go (default: results/<benchmark's name>, or results/latest)")
    _add_protocol_and_jobs(parser)
    return parser


def _add_checkout(parser: argparse.ArgumentParser) -> None:
    data = "holds the dataset's folder, or is that folder (default: the checkout's own, or data)"
    parser.add_argument("--data", metavar="DIR", help=data)
    protocol = "a bundled protocol's name, or a protocol file (default: the checkout's own, or mstcn)"
    parser.add_argument("--protocol", metavar="NAME", help=protocol)
    background = "a class that Edit and F1 leave out, or `none`; may be repeated (default: background)"
    parser.add_argument("--background", metavar="NAME", action="append", default=[], help=background)


def _add_protocol_and_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--protocol", metavar="NAME", help="a bundled protocol, or a protocol file (default: mstcn)")
    parser.add_argument("--jobs", metavar="N", type=int, help="processes to use (default: all cores, if that pays)")


class _Model(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, options: argparse.Namespace, given: Any, flag: str | None = None
    ) -> None:
        cut = given.find("=", 1)  # a name may itself begin with one
        if cut < 0:
            options.only_models = [*options.only_models, given]
        elif path := given[cut + 1 :]:
            options.models = [*options.models, (given[:cut], path)]
        else:
            example = "ours=results/{dataset}/split_{split}"
            raise argparse.ArgumentError(self, f'"{given}" is not NAME=PATH, such as "{example}"')
