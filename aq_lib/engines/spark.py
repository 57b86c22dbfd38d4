"""Spark. Blocks are pickled rows of a DataFrame, so they stay on the executors."""

import atexit
import functools
import operator
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from pyspark import cloudpickle
from pyspark.errors import PySparkException

from ..blocks import Blocks
from .base import TASKS_PER_BLOCK, Engine, Schema, Table

Item = TypeVar("Item")
New = TypeVar("New")
Result = TypeVar("Result")

BLOB = "blob binary"
# Scopes share this many blocks, since a call for each would cost more than a small scope's statistics.
KEY_BLOCKS = 8


class SparkBlocks(Blocks[Item]):
    def __init__(self, blobs: Table) -> None:
        self.blobs = blobs

    def map(self, work: Callable[[Item], New]) -> Blocks[New]:
        return SparkBlocks[New](_kept(self._results(work)))

    def merged(
        self, work: Callable[[Item], Result], nothing: Result, merge: Callable[[Result, Result], Result]
    ) -> "SparkBlocks[Result]":
        run = _for_executors(
            lambda blobs: _as_row(functools.reduce(merge, map(pickle.loads, blobs), nothing))
        )
        return SparkBlocks[Result](
            self._results(work)
            .repartition(1)
            .mapInPandas(lambda parts: iter([run(blob for part in parts for blob in part["blob"])]), BLOB)
        )

    def total(
        self,
        work: Callable[[Item], Result],
        nothing: Result,
        merge: Callable[[Result, Result], Result] = operator.add,
    ) -> Result:
        # One executor merges the results, so that the driver gets no more for a thousand blocks than for one.
        rows = self.merged(work, nothing, merge).blobs.collect()
        return next((pickle.loads(row.blob) for row in rows), nothing)

    def _results(self, work: Callable[[Item], Result]) -> Table:
        run = _for_executors(lambda blob: _as_row(work(pickle.loads(blob))))
        return self.blobs.mapInPandas(
            lambda parts: (run(blob) for part in parts for blob in part["blob"]), BLOB
        )


class SparkEngine(Engine):
    def read(self, table: Table) -> pd.DataFrame:
        return pd.DataFrame(table.toArrow().to_pandas())

    def write(self, rows: pd.DataFrame, schema: Schema) -> Table:
        return self.write_blocks(
            SparkBlocks[pd.DataFrame](self.session.createDataFrame(_as_row(rows), BLOB)), schema
        )

    def split(self, tables: Sequence[Table], prepare: Callable[..., Result], tasks: Table) -> Blocks[Result]:
        run = _for_executors(
            lambda *frames: _as_row(prepare(*frames)) if len(frames[0]) else pd.DataFrame({"blob": []})
        )
        partitions = 2 * (tasks.count() // TASKS_PER_BLOCK + 1)
        blobs = _per_block(run, tables, f"floor(task_key / {TASKS_PER_BLOCK})", partitions)
        return SparkBlocks[Result](_kept(blobs))

    def write_by_key(
        self, key: str, tables: Sequence[Table], work: Callable[..., pd.DataFrame], schema: Schema
    ) -> Table:
        run = _for_executors(lambda *frames: _as_row(work(*frames)))
        blobs = _per_block(run, tables, f"{key} % {KEY_BLOCKS}", KEY_BLOCKS)
        return self.write_blocks(SparkBlocks[pd.DataFrame](blobs), schema)

    def write_blocks(self, blocks: Blocks[pd.DataFrame], schema: Schema) -> Table:
        assert isinstance(blocks, SparkBlocks)
        names = list(schema)

        def frames(parts: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
            found = (pickle.loads(blob) for part in parts for blob in part["blob"])
            return (rows.reindex(columns=names) for rows in found if len(rows))

        return blocks.blobs.mapInPandas(
            frames, ", ".join(f"`{name}` {kind}" for name, kind in schema.items())
        )


def _per_block(
    run: Callable[..., pd.DataFrame], tables: Sequence[Table], block: str, partitions: int
) -> Table:
    """The blobs that `run` makes of each table's rows with one value of the expression `block`."""
    # A stated number of partitions keeps Spark from merging small blocks onto one executor.
    first, *others = (
        table.selectExpr("*", f"{block} as block").repartition(partitions, "block").groupBy("block")
        for table in tables
    )
    if others:
        return first.cogroup(*others).applyInPandas(lambda one, other: run(one, other), BLOB)
    return first.applyInPandas(lambda one: run(one), BLOB)


def _kept(table: Table) -> Table:
    """Databricks' serverless compute has no cache, and then reads a block anew for each use."""
    try:
        return table.cache()
    except PySparkException:
        return table


def _as_row(value: object) -> pd.DataFrame:
    return pd.DataFrame({"blob": [pickle.dumps(value)]})


def _for_executors(work: Callable[..., pd.DataFrame]) -> Callable[..., pd.DataFrame]:
    """`work`, with the archive of this library that it needs. Executors then need no install."""
    # This file is <archive>/aq_lib/engines/spark.py.
    archive = Path(__file__).parents[2].read_bytes()
    pickled = cloudpickle.dumps(work)  # type: ignore[no-untyped-call, unused-ignore]

    def run(*arguments: Any) -> Any:
        if "aq_lib" not in sys.modules:
            copy = tempfile.NamedTemporaryFile(suffix=".zip")  # noqa: SIM115
            atexit.register(copy.close)
            copy.write(archive)
            copy.flush()
            sys.path.insert(0, copy.name)
        return pickle.loads(pickled)(*arguments)

    return run
