import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, settings

from harness.cli.main import main
from tests.support.helpers import REAL, Outcome, lacking, write

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, and checks its exit status."""

    def run(*arguments, status=0):
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        outcome = Outcome(*capsys.readouterr())
        assert code == status, outcome.err
        return outcome

    return run


@pytest.fixture
def refused(cli):
    """The message of a command that must fail as bad input does."""

    def run(*arguments):
        outcome = cli(*(arguments or ("run", "bench.yaml")), status=2)
        assert outcome.out == ""
        return outcome.err

    return run


@pytest.fixture(scope="session")
def real():
    if not REAL.is_dir():
        pytest.skip("the real labels and predictions are not at ../shared/real")
    return REAL


@pytest.fixture(scope="session")
def program():
    def find(*names):
        return next(filter(None, map(shutil.which, names)), None) or lacking(f"{names[0]} is not installed")

    return find


@pytest.fixture(scope="session")
def pdflatex(program):
    """Compiles a document to paper.pdf and returns its log, given the TeX files that it needs."""

    def compiled(document, *needed):
        for name in needed:
            if subprocess.run([program("kpsewhich"), name], capture_output=True).returncode:
                lacking(f"TeX has no {name}")
        write("paper.tex", document)
        command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout
        return done.stdout

    return compiled
