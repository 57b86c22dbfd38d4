"""DuckDB, which runs in dbt's process."""

import pandas as pd

from .base import InProcessEngine, Schema, Table


class DuckDBEngine(InProcessEngine):
    def read(self, table: Table) -> pd.DataFrame:
        return pd.DataFrame(table.df())

    def count(self, table: Table) -> int:
        return len(table)

    def read_tasks(self, table: Table, start: int, end: int) -> pd.DataFrame:
        return self.read(table.filter(f"task_key >= {start} and task_key < {end}"))

    def write(self, rows: pd.DataFrame, schema: Schema) -> Table:
        # Without the casts, a column that is empty or all NULL would have no type.
        casts = ", ".join(f'cast("{name}" as {kind}) as "{name}"' for name, kind in schema.items())
        return self.session.from_df(rows.reindex(columns=list(schema))).project(casts)
