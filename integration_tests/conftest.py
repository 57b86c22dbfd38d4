"""Fixtures shared by the test files."""

import os
from pathlib import Path

import pytest

from cases import RANDOM_INPUTS
from harness import Build, build

pytest.register_assert_rewrite("oracles")


def pytest_configure(config: pytest.Config) -> None:
    # crowd-kit's use of pandas is not ours to fix.
    config.addinivalue_line("filterwarnings", "ignore:The inplace keyword::crowdkit.*")


@pytest.fixture(scope="session")
def real_data() -> Path:
    """The folder of public annotation data, which is not part of the repository."""
    folder = os.environ.get("AQ_REAL_DATA")
    if not folder:
        pytest.skip("AQ_REAL_DATA does not name a folder of real annotation data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def random_build(tmp_path_factory: pytest.TempPathFactory) -> Build:
    """The seeded random projects, built with default settings."""
    return build(tmp_path_factory.mktemp("random"), **RANDOM_INPUTS).succeeded()
