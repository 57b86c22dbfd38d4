"""PostgreSQL, through the connection that postgres_plugin/ hands over. Rows move by COPY, a block at a time.

A table is the text that follows `from`, and a model returns the name of a temporary table.
"""

import io
from collections.abc import Iterable
from functools import partial

import pandas as pd

from ..blocks import in_threads
from .base import InProcessEngine, Part, Table, joint_schema, typed

COLUMN_TYPES = {"double": "double precision", "string": 'text collate "C"'}
# By PostgreSQL's number for the type: float4, float8 and numeric, then text and varchar.
READ_AS = dict.fromkeys([700, 701, 1700], "float64") | dict.fromkeys([25, 1043], "object")
WHOLE_NUMBERS = (20, 21, 23)
BOOLEAN = 16
# An empty text is an answer, so NULL travels as a control character.
NULL = "\x1f"


class PostgresEngine(InProcessEngine):
    def table(self, name: str) -> Table:
        return name

    def select(self, table: Table, columns: Iterable[str], **equal: str | int) -> Table:
        names = ", ".join(f'"{name}"' for name in columns)
        condition = " and ".join(f"{name} = {value!r}" for name, value in equal.items())
        return f"(select {names} from {table} where {condition or True}) as selected"

    def count(self, table: Table) -> int:
        return int(self.fetch(f"(select count(*) as n from {table}) as counted")["n"].iloc[0])

    def block(self, table: Table, key: str, number: int, n_blocks: int) -> Table:
        return f"{table} where {key} % {n_blocks} = {number}"

    def write(self, *parts: Part) -> Table:
        columns = ", ".join(
            f'"{name}" {COLUMN_TYPES.get(kind, kind)}' for name, kind in joint_schema(parts).items()
        )
        with self.session.cursor() as cursor:
            cursor.execute(f"create temporary table aq_result ({columns}) on commit drop")
            for part in parts:
                names = ", ".join(f'"{name}"' for name in [*part.schema, "part"])
                command = f"copy aq_result ({names}) from stdin (format csv, null '{NULL}')"
                for text in in_threads(partial(_as_csv, part=part), part.frames()):
                    cursor.copy_expert(command, io.StringIO(text))
        return "pg_temp.aq_result"

    def fetch(self, table: Table) -> pd.DataFrame:
        text, query = io.BytesIO(), f"select * from {table}"
        with self.session.cursor() as cursor:
            cursor.execute(f"{query} limit 0")
            codes = {column.name: column.type_code for column in cursor.description}
            options = f"format csv, header, encoding 'utf8', null '{NULL}'"
            cursor.copy_expert(f"copy ({query}) to stdout ({options})", text)
        text.seek(0)
        rows = pd.read_csv(
            text,
            dtype={name: READ_AS[code] for name, code in codes.items() if code in READ_AS},
            keep_default_na=False,
            na_values=[NULL],
            true_values=["t"],
            false_values=["f"],
            float_precision="round_trip",
            low_memory=False,
        )
        # Without rows, pandas cannot find a type.
        others = {
            name: bool if code == BOOLEAN else int
            for name, code in codes.items()
            if code in (BOOLEAN, *WHOLE_NUMBERS)
        }
        return rows if len(rows) else rows.astype(others)


def _as_csv(rows: pd.DataFrame, part: Part) -> str:
    return typed(rows, part.schema).assign(part=part.name).to_csv(index=False, header=False, na_rep=NULL)
