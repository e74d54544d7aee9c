"""From parsed arguments to a command."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields

from harness.cli import catalogue, checkout, demo, fetch, plot, report
from harness.cli import commands as run
from harness.commands import analyse, pack
from harness.cli.invocation import Invocation
from harness.config.benchmark import Request
from harness.outputs.figures.options import TimelineOptions


def request_of(options: Namespace) -> Request:
    return Request(**{field.name: getattr(options, field.name) for field in fields(Request) if field.name in options})


def perform(call: Invocation, options: Namespace) -> str:
    commands: dict[str, Callable[[], str]] = {
        "run": lambda: run.run(call, options.baseline),
        "demo": lambda: demo.demo(call),
        "check": lambda: run.check(call),
        "eval": lambda: checkout.usual_eval(call, options.dataset, options.split, options.result_dir),
        "init": lambda: checkout.init(call, options.folder),
        "fetch": lambda: fetch.fetch(call, options.names, options.source),
        "list": lambda: catalogue.list_bundled(options.kind),
        "compare": lambda: analyse.compare(call, options.baseline),
        "audit": lambda: analyse.audit(call),
        "diagnose": lambda: analyse.diagnose(call),
        "pack": lambda: pack.pack(call),
        "plot": lambda: plot.plot(call, options.videos, options.format, _timeline_options(options)),
        "report": lambda: report.report(call, options.baseline),
    }
    return commands[options.command]()


def _timeline_options(options: Namespace) -> TimelineOptions:
    return TimelineOptions(width=options.width, title=options.title, scores=options.scores, legend=options.legend)
