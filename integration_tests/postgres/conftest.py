"""Only `make test-postgres` runs this folder."""

import pytest

from postgres_server import running_postgres


@pytest.fixture(scope="session")
def server():
    with running_postgres() as output:
        yield output
