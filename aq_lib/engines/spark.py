"""Spark. Blocks are pickled rows of a DataFrame, so they stay on the executors."""

import atexit
import functools
import operator
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from pyspark import cloudpickle
from pyspark.errors import PySparkException

from ..blocks import Blocks
from ..records import stacked
from .base import ROWS_PER_BLOCK, Engine, Part, Schema, Table, joint_schema, typed

Item = TypeVar("Item")
New = TypeVar("New")
Result = TypeVar("Result")

BLOB = "blob binary"


class SparkBlocks(Blocks[Item]):
    def __init__(self, blobs: Table) -> None:
        self.blobs = blobs

    def map(self, work: Callable[[Item], New]) -> Blocks[New]:
        return SparkBlocks[New](_kept(self.results(work)))

    def merged(
        self, work: Callable[[Item], Result], nothing: Result, merge: Callable[[Result, Result], Result]
    ) -> "SparkBlocks[Result]":
        run = _for_executors(
            lambda blobs: _as_row(functools.reduce(merge, map(pickle.loads, blobs), nothing))
        )
        return SparkBlocks[Result](
            self.results(work)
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

    def results(self, work: Callable[[Item], Result]) -> Table:
        run = _for_executors(lambda blob: _as_row(work(pickle.loads(blob))))
        return self.blobs.mapInPandas(
            lambda parts: (run(blob) for part in parts for blob in part["blob"]), BLOB
        )


class SparkEngine(Engine):
    def select(self, table: Table, columns: Iterable[str], **equal: str | int) -> Table:
        for name, value in equal.items():
            table = table.filter(f"{name} = {value!r}")
        return table.select(*columns)

    def fetch(self, table: Table) -> pd.DataFrame:
        return pd.DataFrame(table.toArrow().to_pandas())

    def split(
        self, tables: Sequence[Table], prepare: Callable[..., Result], key: str = "task_key", growth: int = 1
    ) -> Blocks[Result]:
        run = _for_executors(
            lambda *frames: _as_row(prepare(*(rows.drop(columns="block") for rows in frames)))
        )
        n_blocks = tables[0].count() * growth // ROWS_PER_BLOCK + 1
        # A stated number of partitions keeps Spark from merging small blocks onto one executor.
        first, *others = (
            table.selectExpr("*", f"{key} % {n_blocks} as block")
            .repartition(2 * n_blocks, "block")
            .groupBy("block")
            for table in tables
        )
        if others:
            blobs = first.cogroup(*others).applyInPandas(lambda one, other: run(one, other), BLOB)
        else:
            blobs = first.applyInPandas(lambda one: run(one), BLOB)
        return SparkBlocks[Result](_kept(blobs))

    def write(self, *parts: Part) -> Table:
        schema = joint_schema(parts)
        small = stacked(
            _named(part.name, part.schema, part.rows) for part in parts if isinstance(part.rows, pd.DataFrame)
        )
        blobs = self.session.createDataFrame(_as_row(small), BLOB)
        for part in parts:
            if isinstance(part.rows, SparkBlocks):
                blobs = blobs.union(part.rows.results(functools.partial(_named, part.name, part.schema)))
        run = _for_executors(lambda blob: typed(pickle.loads(blob), schema))
        return blobs.mapInPandas(
            lambda found: (rows for some in found for rows in map(run, some["blob"]) if len(rows)),
            ", ".join(f"`{name}` {kind}" for name, kind in schema.items()),
        )


def _named(name: str, schema: Schema, rows: pd.DataFrame) -> pd.DataFrame:
    return typed(rows, schema).assign(part=name)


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
