"""DuckDB, which runs in dbt's process."""

import functools
from collections.abc import Iterable

import pandas as pd

from .base import InProcessEngine, Part, Schema, Table, joint_schema


class DuckDBEngine(InProcessEngine):
    def table(self, name: str) -> Table:
        return self.session.sql(f"from {name}")

    def select(self, table: Table, columns: Iterable[str], **equal: str | int) -> Table:
        for name, value in equal.items():
            table = table.filter(f"{name} = {value!r}")
        return table.project(", ".join(f'"{name}"' for name in columns))

    def fetch(self, table: Table) -> pd.DataFrame:
        rows = pd.DataFrame(table.df())
        # The other engines give a float for a whole number that can be NULL.
        for name, kind in rows.dtypes.items():
            if kind.kind in "iu" and isinstance(kind, pd.api.extensions.ExtensionDtype):
                rows[name] = rows[name].astype(float)
        return rows

    def count(self, table: Table) -> int:
        return len(table)

    def block(self, table: Table, key: str, number: int, n_blocks: int) -> Table:
        return table.filter(f"{key} % {n_blocks} = {number}") if n_blocks > 1 else table

    def write(self, *parts: Part) -> Table:
        schema = joint_schema(parts)
        found = [
            table.project(_casts(schema, table.columns, part.name))
            for number, part in enumerate(parts)
            for table in self._tables(part, f"aq_part_{number}")
        ]
        nothing = self.session.sql(f"select {_casts(schema, [], '')} limit 0")
        return functools.reduce(lambda one, other: one.union(other), found, nothing)

    def _tables(self, part: Part, name: str) -> list[Table]:
        """Blocks are handed over one at a time. From a table, DuckDB then writes them on all cores."""
        tables = (self.session.from_df(_filled(rows, part.schema)) for rows in part.frames())
        if isinstance(part.rows, pd.DataFrame):
            return list(tables)
        self.session.execute(
            f"create or replace temp table {name} as select {_casts(part.schema, [], '')} limit 0"
        )
        for table in tables:
            table.project(_casts(part.schema, table.columns, "")).insert_into(name)
        return [self.session.table(name)]


def _filled(rows: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """A column without values has no type, but a frame needs some column."""
    names = [name for name in schema if name in rows and rows[name].notna().any()]
    return rows[names] if names else pd.DataFrame({"_": range(len(rows))})


def _casts(schema: Schema, given: Iterable[str], part: str) -> str:
    values = {name: f'"{name}"' for name in given} | {"part": repr(part)}
    return ", ".join(
        f'cast({values.get(name, "null")} as {kind}) as "{name}"' for name, kind in schema.items()
    )
