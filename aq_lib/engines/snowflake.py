"""Snowflake, where a Python model runs as a stored procedure on one node of the warehouse."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from snowflake.snowpark import functions, types

from ..records import stacked
from .base import InProcessEngine, Part, Table, joint_schema

COLUMN_TYPES = {
    "integer": types.LongType(),
    "bigint": types.LongType(),
    "double": types.DoubleType(),
    "boolean": types.BooleanType(),
    "string": types.StringType(),
}


class SnowflakeEngine(InProcessEngine):
    def select(self, table: Table, columns: Iterable[str], **equal: str | int) -> Table:
        for name, value in equal.items():
            table = table.filter(functions.col(name) == value)
        return table.select(list(columns))

    def fetch(self, table: Table) -> pd.DataFrame:
        rows = pd.DataFrame(table.to_pandas()).rename(columns=str.lower)
        for name, field in zip(rows.columns, table.schema.fields, strict=True):
            # Numbers arrive in the narrowest type that holds them, which arithmetic would overflow.
            if isinstance(field.datatype, types.LongType):
                rows[name] = rows[name].astype(float if rows[name].hasnans else "int64")
            elif isinstance(field.datatype, types.DecimalType | types.DoubleType):
                rows[name] = rows[name].astype(float)
            elif isinstance(field.datatype, types.BooleanType) and not rows[name].hasnans:
                rows[name] = rows[name].astype(bool)
        return rows

    def count(self, table: Table) -> int:
        return int(table.count())

    def block(self, table: Table, key: str, number: int, n_blocks: int) -> Table:
        return table.filter(functions.col(key) % n_blocks == number) if n_blocks > 1 else table

    def write(self, *parts: Part) -> Table:
        schema = joint_schema(parts)
        rows = stacked(
            rows.reindex(columns=list(part.schema)).assign(part=part.name)
            for part in parts
            for rows in part.frames()
        )
        if rows.empty:
            fields = [types.StructField(name, COLUMN_TYPES[kind]) for name, kind in schema.items()]
            return self.session.create_dataframe([], types.StructType(fields))
        # A column without a value would be uploaded without a type. NaN is uploaded as NULL.
        rows = rows.dropna(axis=1, how="all")
        rows = rows.apply(lambda column: _uploadable(column, schema[column.name]))
        casts = [
            _cast(functions.col(name) if name in rows else functions.lit(None), kind).alias(name)
            for name, kind in schema.items()
        ]
        # Names in upper case are those that SQL finds without quotes.
        return self.session.create_dataframe(rows.rename(columns=str.upper)).select(casts)


def _uploadable(column: pd.Series, kind: str) -> pd.Series:
    """Truth values travel as numbers, which can be NULL."""
    return column.astype(object).where(column.notna(), None) if kind == "string" else column.astype(float)


def _cast(column: Any, kind: str) -> Any:
    return (column.cast(types.LongType()) if kind == "boolean" else column).cast(COLUMN_TYPES[kind])
