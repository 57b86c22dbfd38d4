"""Snowflake, where a Python model runs as a stored procedure on one node of the warehouse."""

import pandas as pd
from snowflake.snowpark import functions, types

from .base import InProcessEngine, Schema, Table

COLUMN_TYPES = {
    "integer": types.LongType(),
    "bigint": types.LongType(),
    "double": types.DoubleType(),
    "boolean": types.BooleanType(),
    "string": types.StringType(),
}


class SnowflakeEngine(InProcessEngine):
    def read(self, table: Table) -> pd.DataFrame:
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

    def read_tasks(self, table: Table, start: int, end: int) -> pd.DataFrame:
        return self.read(table.filter(functions.col("task_key").between(start, end - 1)))

    def write(self, rows: pd.DataFrame, schema: Schema) -> Table:
        if rows.empty:
            fields = [types.StructField(name, COLUMN_TYPES[kind]) for name, kind in schema.items()]
            return self.session.create_dataframe([], types.StructType(fields))
        # Names in upper case are those that SQL finds without quotes. NaN is uploaded as NULL.
        rows = rows.reindex(columns=list(schema)).rename(columns=str.upper).reset_index(drop=True)
        numbers = {name.upper(): float for name, kind in schema.items() if kind in ("integer", "double")}
        casts = [functions.col(name).cast(COLUMN_TYPES[kind]).alias(name) for name, kind in schema.items()]
        return self.session.create_dataframe(rows.astype(numbers)).select(casts)
