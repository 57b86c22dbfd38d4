"""Opens the marts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

Row = dict[str, Any]


class UnreadableError(Exception):
    """The marts cannot be read. The message says what to do."""


@contextmanager
def opened(database: Path, schema: str | None) -> Iterator[duckdb.DuckDBPyConnection]:
    if not database.is_file():
        raise UnreadableError(
            f"{database} does not exist. Run `dbt build` first, or name it with --database."
            " The report reads only DuckDB: on another engine, open the marts in a BI tool."
        )
    try:
        connection = duckdb.connect(database, read_only=True)
    except duckdb.Error as error:
        if "lock" in str(error).lower().split() or "another process" in str(error):
            raise UnreadableError(
                f"{database} is locked. Wait for dbt to finish, or close the program that holds it.\n{error}"
            ) from error
        raise UnreadableError(f"{database} cannot be opened as a DuckDB database.\n{error}") from error

    with connection:
        try:
            _use_schema(connection, database, schema)
            yield connection
        except duckdb.Error as error:
            raise UnreadableError(
                f"The marts in {database} are incomplete or out of date. Run `dbt build`.\n{error}"
            ) from error


def stamps(connection: duckdb.DuckDBPyConnection) -> list[Row]:
    """Which reading of the input each mart holds, the newest first."""
    if not rows(connection, "from (show tables) where name = 'int_aq__stamps'"):
        return []
    return rows(connection, "from int_aq__stamps order by read_at desc nulls last, mart")


def rows(connection: duckdb.DuckDBPyConnection, query: str) -> list[Row]:
    result = connection.sql(query)
    columns = result.columns
    return [dict(zip(columns, values, strict=True)) for values in result.fetchall()]


def _use_schema(connection: duckdb.DuckDBPyConnection, database: Path, schema: str | None) -> None:
    tables = "select table_schema from information_schema.tables where table_name = 'aq_scorecard' order by 1"
    built = [name for (name,) in connection.sql(tables).fetchall()]
    if not built:
        raise UnreadableError(f"{database} holds no scorecard. Run a full `dbt build` first.")
    chosen = [name for name in built if schema is None or name.lower() == schema.lower()]
    if len(chosen) != 1:
        raise UnreadableError(f"The marts in {database} are in: {', '.join(built)}. Name one with --schema.")
    ((catalog,),) = connection.sql("select current_database()").fetchall()
    connection.execute("use " + ".".join('"' + name.replace('"', '""') + '"' for name in (catalog, *chosen)))


def outdated_warning(stamps: list[Row]) -> str | None:
    if pending := [row for row in stamps if row.get("pending")]:
        names = ", ".join(row["mart"] for row in pending)
        what = pending[0]["pending"]
        return f"The last build of {names} {what}, so these figures may be old or mixed. Run dbt build."
    names = ", ".join(
        row["mart"] for row in stamps if row["read_at"] and row["read_at"] < stamps[0]["read_at"]
    )
    return (
        f"These marts are from an earlier build than the others: {names}. Run dbt build." if names else None
    )
