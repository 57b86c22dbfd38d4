"""A team's own dbt project, on DuckDB and on PostgreSQL. Only `make test-scheduling` runs this folder."""

import pytest
from sites import DuckDBSite, PostgresSite

from postgres_server import cursor_on, running_postgres


@pytest.fixture(scope="session")
def server():
    """Its database publishes all tables for replication."""
    with running_postgres() as output:
        with cursor_on(output | {"user": "admin"}) as cursor:
            cursor.execute("create publication everything for all tables; create role viewer")
        yield output


@pytest.fixture(scope="module", params=["duckdb", "postgres"])
def site(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp(request.param)
    if request.param == "duckdb":
        return DuckDBSite(directory)
    return PostgresSite(directory, request.getfixturevalue("server"))
