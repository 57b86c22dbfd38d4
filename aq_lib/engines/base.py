"""What a Python model needs of its engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import pandas as pd

from ..blocks import THREADS, Blocks, MemoryBlocks, in_threads

Result = TypeVar("Result")
# Whatever the engine's `dbt.ref` gives, and its models return.
Table = Any
# Column names, with the types integer, bigint, double, boolean or string.
Schema = Mapping[str, str]

TASKS_PER_BLOCK = 500_000
# Fewer tasks are not worth a thread of their own.
TASKS_PER_THREAD = 25_000


class Engine(ABC):
    def __init__(self, session: Any) -> None:
        self.session = session

    @abstractmethod
    def read(self, table: Table) -> pd.DataFrame:
        """A whole table. It must be small: one that grows with the votes is split instead."""

    @abstractmethod
    def write(self, rows: pd.DataFrame, schema: Schema) -> Table:
        """The schema's columns of a frame, with NaN as NULL. The frame may be empty."""

    @abstractmethod
    def split(self, tables: Sequence[Table], prepare: Callable[..., Result], tasks: Table) -> Blocks[Result]:
        """Calls `prepare` with a frame of each table, for each block of the `task_key`s in `tasks`.

        It takes one or two tables, and skips a block in which the first has no rows.
        """

    @abstractmethod
    def write_blocks(self, blocks: Blocks[pd.DataFrame], schema: Schema) -> Table: ...

    @abstractmethod
    def write_by_key(
        self, key: str, tables: Sequence[Table], work: Callable[..., pd.DataFrame], schema: Schema
    ) -> Table:
        """Writes what `work` makes of a frame of each of one or two tables, which may grow with the votes.

        The frames hold all rows of one or more values of `key`.
        """


class InProcessEngine(Engine):
    """An engine whose Python runs in one process, which reads large tables a range of tasks at a time."""

    @abstractmethod
    def count(self, table: Table) -> int: ...

    @abstractmethod
    def read_tasks(self, table: Table, start: int, end: int) -> pd.DataFrame:
        """The rows whose task_key is at least `start` and under `end`."""

    def split(self, tables: Sequence[Table], prepare: Callable[..., Result], tasks: Table) -> Blocks[Result]:
        def blocks() -> Iterator[list[pd.DataFrame]]:
            count = self.count(tasks)
            size = min(TASKS_PER_BLOCK, max(count // THREADS + 1, TASKS_PER_THREAD))
            # Task keys count from 1 without gaps.
            for start in range(1, count + 1, size):
                frames = [self.read_tasks(table, start, start + size) for table in tables]
                if len(frames[0]):
                    yield frames

        return MemoryBlocks(in_threads(lambda frames: prepare(*frames), blocks()))

    def write_blocks(self, blocks: Blocks[pd.DataFrame], schema: Schema) -> Table:
        assert isinstance(blocks, MemoryBlocks)
        frames = list(blocks)
        return self.write(pd.concat(frames) if frames else pd.DataFrame(), schema)

    def write_by_key(
        self, key: str, tables: Sequence[Table], work: Callable[..., pd.DataFrame], schema: Schema
    ) -> Table:
        return self.write(work(*map(self.read, tables)), schema)
