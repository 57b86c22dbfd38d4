"""A class per engine, which moves tables to pandas and back."""

from typing import Any

from .base import Engine, Part, Schema, Table

__all__ = ["Engine", "Part", "Schema", "Table", "engine_for"]


def engine_for(session: Any) -> Engine:
    """The engine behind the `session` that dbt hands to a Python model."""
    # Each is imported late, since only its own client is installed.
    client = type(session).__module__.partition(".")[0]
    if client == "pyspark":
        from .spark import SparkEngine

        return SparkEngine(session)
    if client == "snowflake":
        from .snowflake import SnowflakeEngine

        return SnowflakeEngine(session)
    if client == "psycopg2":
        from .postgres import PostgresEngine

        return PostgresEngine(session)
    from .duckdb import DuckDBEngine

    return DuckDBEngine(session)
