"""What a Python model needs of its engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeVar

import pandas as pd

from ..blocks import THREADS, Blocks, LocalBlocks, MemoryBlocks, in_threads
from ..disk_blocks import DiskBlocks
from ..records import Record, frame, records, schema_of

Result = TypeVar("Result")
# Whatever the engine's `dbt.ref` gives, and its models return.
Table = Any
# Column names, with the types integer, bigint, double, boolean or string.
Schema = Mapping[str, str]
ROWS_PER_BLOCK = 2_500_000
# Fewer rows are not worth a thread of their own.
ROWS_PER_THREAD = 125_000
NULLABLE = {
    "integer": "Int64",
    "bigint": "Int64",
    "double": "Float64",
    "boolean": "boolean",
    "string": "string",
}


class Part(NamedTuple):
    """One result of a step. A dbt model is one table, so results are stacked, and `part` tells them apart."""

    name: str
    rows: pd.DataFrame | Blocks[pd.DataFrame]
    schema: Schema

    @classmethod
    def of(cls, name: str, rows: Iterable[Record], record: type[Record]) -> Self:
        return cls(name, frame(rows, record), schema_of(record))

    def frames(self) -> Iterator[pd.DataFrame]:
        """Those that are in this process and have rows."""
        assert isinstance(self.rows, pd.DataFrame | LocalBlocks)
        return (
            rows for rows in ([self.rows] if isinstance(self.rows, pd.DataFrame) else self.rows) if len(rows)
        )


def joint_schema(parts: Sequence[Part]) -> Schema:
    """A column that is an integer in one part and a bigint in another is a bigint."""
    joint = {"part": "string"}
    for part in parts:
        for name, kind in part.schema.items():
            assert NULLABLE[joint.get(name, kind)] == NULLABLE[kind], f"{name} has two types"
            joint[name] = "bigint" if joint.get(name) == "bigint" else kind
    return joint


def typed(rows: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """The schema's columns, in types that can hold NULL."""
    return rows.reindex(columns=list(schema)).astype({name: NULLABLE[kind] for name, kind in schema.items()})


class Engine(ABC):
    def __init__(self, session: Any) -> None:
        self.session = session

    def table(self, name: str) -> Table:
        """One that `dbt.ref` cannot give, since it comes after this model."""
        return self.session.table(name)

    @abstractmethod
    def select(self, table: Table, columns: Iterable[str], **equal: str | int) -> Table:
        """Some columns of the rows that have these values. Nothing is read yet, and no value is a user's."""

    @abstractmethod
    def fetch(self, table: Table) -> pd.DataFrame: ...

    @abstractmethod
    def write(self, *parts: Part) -> Table:
        """The columns of each part's schema, with NaN as NULL. A frame may be empty, or lack a column."""

    @abstractmethod
    def split(
        self, tables: Sequence[Table], prepare: Callable[..., Result], key: str = "task_key", growth: int = 1
    ) -> Blocks[Result]:
        """Calls `prepare` with a frame of each of one or two tables, for each block that has rows.

        A block holds all rows of some values of `key`. The first table is the larger. Blocks are smaller
        where `prepare` makes `growth` rows of each.
        """

    def read(self, table: Table, columns: Iterable[str], **equal: str | int) -> pd.DataFrame:
        """It must be small: a table that grows with the votes is split instead."""
        return self.fetch(self.select(table, columns, **equal))

    def records(self, table: Table, record: type[Record], **equal: str | int) -> list[Record]:
        return records(self.read(table, schema_of(record), **equal), record)


class InProcessEngine(Engine):
    """An engine whose Python runs in one process, which reads large tables a block at a time."""

    @abstractmethod
    def count(self, table: Table) -> int: ...

    @abstractmethod
    def block(self, table: Table, key: str, number: int, n_blocks: int) -> Table:
        """The rows whose key leaves this remainder."""

    def split(
        self, tables: Sequence[Table], prepare: Callable[..., Result], key: str = "task_key", growth: int = 1
    ) -> Blocks[Result]:
        count = self.count(tables[0]) * growth
        n_blocks = max(-(-count // ROWS_PER_BLOCK), min(THREADS, count // ROWS_PER_THREAD), 1)

        def blocks() -> Iterator[list[pd.DataFrame]]:
            for number in range(n_blocks):
                frames = [self.fetch(self.block(table, key, number, n_blocks)) for table in tables]
                if any(len(rows) for rows in frames):
                    yield frames

        if n_blocks > THREADS:
            return DiskBlocks.of(blocks(), lambda frames: prepare(*frames))
        return MemoryBlocks(in_threads(lambda frames: prepare(*frames), blocks()))
