"""Opens the marts in DuckDB, and says whether they belong together."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

Row = dict[str, Any]
STAMPS = "int_aq__stamps"
MARTS = sorted(path.stem for path in (Path(__file__).parents[1] / "models" / "marts").glob("*.sql"))


class ReportError(Exception):
    """The message says what to do."""


@dataclass(frozen=True)
class Marts:
    """`connection` has the tables under their models' names. `run` reaches the engine that stores them."""

    connection: duckdb.DuckDBPyConnection
    run: Callable[[str], object]
    name_in_engine: Callable[[str], str]

    def has(self, table: str) -> bool:
        return (table,) in self.connection.sql("show tables").fetchall()

    def stamps(self) -> list[Row]:
        """Which reading of the input each mart holds, the newest first."""
        if not self.has(STAMPS):
            return []
        return rows(
            self.connection, f"from {STAMPS} where mart in {MARTS} order by read_at desc nulls last, mart"
        )


@contextmanager
def connected(database: Path, is_written: bool) -> Iterator[duckdb.DuckDBPyConnection]:
    if not database.is_file():
        raise ReportError(
            f"{database} does not exist. Run `dbt build` first, or name it with --database."
            " For PostgreSQL or Spark, name your dbt project with --project-dir."
        )
    try:
        connection = duckdb.connect(database, read_only=not is_written)
    except duckdb.Error as error:
        if "lock" in str(error).lower().split() or "another process" in str(error):
            raise ReportError(
                f"{database} is locked. Wait for dbt to finish, or close the program that holds it.\n{error}"
            ) from error
        raise ReportError(f"{database} cannot be opened as a DuckDB database.\n{error}") from error
    with connection:
        yield connection


@contextmanager
def opened(database: Path, schema: str | None, is_written: bool) -> Iterator[Marts]:
    with connected(database, is_written) as connection:
        tables = f"from information_schema.tables where table_name in ('aq_scorecard', '{STAMPS}')"
        built = [
            name for (name,) in connection.sql(f"select distinct table_schema {tables} order by 1").fetchall()
        ]
        if not built:
            raise ReportError(f"{database} holds no scorecard. Run a full `dbt build` first.")
        chosen = [name for name in built if schema is None or name.lower() == schema.lower()]
        if len(chosen) != 1:
            raise ReportError(f"The marts in {database} are in: {', '.join(built)}. Name one with --schema.")
        ((catalog,),) = connection.sql("select current_database()").fetchall()
        connection.execute(f"use {quoted(catalog)}.{quoted(chosen[0])}")
        yield Marts(connection, connection.execute, str)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def rows(connection: duckdb.DuckDBPyConnection, query: str) -> list[Row]:
    result = connection.sql(query)
    columns = result.columns
    return [dict(zip(columns, values, strict=True)) for values in result.fetchall()]


def unfinished(stamps: list[Row]) -> str | None:
    """The start of a sentence about the marts that a build was to replace, and did not."""
    pending = sorted((row["mart"], row["pending"]) for row in stamps if row.get("pending"))
    names = "" if len(pending) == len(MARTS) else f" of {', '.join(name for name, _ in pending)}"
    return f"The last build{names} {pending[0][1]}" if pending else None


def outdated(stamps: list[Row]) -> list[str]:
    return sorted(row["mart"] for row in stamps if row["read_at"] and row["read_at"] < stamps[0]["read_at"])


def outdated_warning(stamps: list[Row]) -> str | None:
    if start := unfinished(stamps):
        return f"{start}, so these figures may be old or mixed. Run dbt build."
    names = ", ".join(outdated(stamps))
    return (
        f"These marts are from an earlier build than the others: {names}. Run dbt build." if names else None
    )
