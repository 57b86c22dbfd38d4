"""PostgreSQL, through the connection that postgres_plugin/ hands over. Rows move by COPY, a block at a time.

A table is the name of one, and a model returns the name of a temporary table.
"""

import io
from collections.abc import Iterable

import pandas as pd

from ..blocks import Blocks, MemoryBlocks, in_threads
from .base import InProcessEngine, Schema, Table

COLUMN_TYPES = {"double": "double precision", "string": 'text collate "C"'}
# By PostgreSQL's number for the type: float4, float8 and numeric, then text and varchar.
READ_AS = dict.fromkeys([700, 701, 1700], "float64") | dict.fromkeys([25, 1043], "str")
WHOLE_NUMBERS = (20, 21, 23)
BOOLEAN = 16
PANDAS_TYPES = {
    "integer": "Int64",
    "bigint": "Int64",
    "double": "Float64",
    "boolean": "boolean",
    "string": "string",
}


def _typed(rows: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """The schema's columns, in types that can hold NULL."""
    return rows.reindex(columns=list(schema)).astype(
        {name: PANDAS_TYPES[kind] for name, kind in schema.items()}
    )


class PostgresEngine(InProcessEngine):
    def read(self, table: Table) -> pd.DataFrame:
        return self._rows(f"select * from {table}")

    def count(self, table: Table) -> int:
        return int(self._rows(f"select count(*) as n from {table}")["n"].iloc[0])

    def read_tasks(self, table: Table, start: int, end: int) -> pd.DataFrame:
        return self._rows(f"select * from {table} where task_key >= {start} and task_key < {end}")

    def write(self, rows: pd.DataFrame, schema: Schema) -> Table:
        return self.write_blocks(MemoryBlocks([rows]), schema)

    def write_blocks(self, blocks: Blocks[pd.DataFrame], schema: Schema) -> Table:
        assert isinstance(blocks, MemoryBlocks)
        texts = in_threads(lambda rows: _typed(rows, schema).to_csv(index=False, header=False), blocks)
        return self._stored(texts, schema)

    def _stored(self, texts: Iterable[str], schema: Schema) -> Table:
        columns = ", ".join(f'"{name}" {COLUMN_TYPES.get(kind, kind)}' for name, kind in schema.items())
        with self.session.cursor() as cursor:
            cursor.execute(f"create temporary table aq_result ({columns}) on commit drop")
            for text in texts:
                cursor.copy_expert("copy aq_result from stdin (format csv)", io.StringIO(text))
        return "pg_temp.aq_result"

    def _rows(self, query: str) -> pd.DataFrame:
        text = io.BytesIO()
        with self.session.cursor() as cursor:
            cursor.execute(f"{query} limit 0")
            codes = {column.name: column.type_code for column in cursor.description}
            cursor.copy_expert(f"copy ({query}) to stdout (format csv, header, encoding 'utf8')", text)
        text.seek(0)
        rows = pd.read_csv(
            text,
            dtype={name: READ_AS[code] for name, code in codes.items() if code in READ_AS},
            keep_default_na=False,
            na_values=[""],
            true_values=["t"],
            false_values=["f"],
            float_precision="round_trip",
        )
        # Without rows, pandas cannot find a type.
        others = {
            name: bool if code == BOOLEAN else int
            for name, code in codes.items()
            if code in (BOOLEAN, *WHOLE_NUMBERS)
        }
        return rows if len(rows) else rows.astype(others)
