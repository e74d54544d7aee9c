import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from harness.cli.main import main
from tests.helpers import REAL, Outcome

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
    """Finds a program that only some machines have. CI has them all, and must not skip."""

    def find(*names):
        found = next(filter(None, map(shutil.which, names)), None)
        if found is None:
            (pytest.fail if os.environ.get("TAS_REQUIRE_PROGRAMS") else pytest.skip)(f"{names[0]} is not installed")
        return found

    return find
