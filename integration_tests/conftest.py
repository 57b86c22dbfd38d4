"""Fixtures shared by the test files."""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness", "oracles")


@pytest.fixture(scope="session")
def real_data() -> Path:
    """The folder of public annotation data, which is not part of the repository."""
    folder = os.environ.get("AQ_REAL_DATA")
    if not folder:
        pytest.skip("AQ_REAL_DATA does not name a folder of real annotation data")
    return Path(folder).resolve()
