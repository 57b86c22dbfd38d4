{#
    dbt appends this text to the package's Python models, and to no others. It gives `dbt` the few calls
    that differ between engines, so that each model is written once:

    dbt.collect(table)               the table as a pandas frame
    dbt.blocks(table, tasks)         frames of whole tasks, with an RDD's map, flatMap, filter, cache and collect
    dbt.table(session, rows, types)  a frame, or blocks of frames, as a typed table
#}
{% macro py_script_comment() %}{{ adapter.dispatch('python_glue', 'annotation_quality')(size=500000) }}{% endmacro %}

{% macro default__python_glue(size) %}
import itertools, os, pandas
from concurrent.futures import ThreadPoolExecutor

class _AqBlocks:
    def __init__(self, items, work=lambda item: [item]): self.items, self.work = items, work
    def flatMap(self, work): return _AqBlocks(self.items, lambda item: [new for old in self.work(item) for new in work(old)])
    def map(self, work): return self.flatMap(lambda item: [work(item)])
    def filter(self, keep): return self.flatMap(lambda item: [item] * bool(keep(item)))
    def cache(self): return _AqBlocks(self.collect())
    def collect(self):
        items, threads, found = iter(self.items), min(os.cpu_count(), 8), []
        with ThreadPoolExecutor(threads) as pool:
            while chunk := list(itertools.islice(items, None if isinstance(self.items, list) else threads)):
                found += itertools.chain(*pool.map(self.work, chunk))
        return found

def _aq_frames(table, tasks):
    for start in range(0, len(tasks) + 1, {{ size }}):
        frame = table.filter(f"task_key >= {start or -2**31} and task_key < {start} + {{ size }}").df()
        yield from [frame] * (len(frame) > 0)

def _aq_table(session, rows, types):
    frame = rows if isinstance(rows, pandas.DataFrame) else pandas.concat(rows.collect() or [pandas.DataFrame()])
    casts = ", ".join(f'cast("{name}" as {type}) as "{name}"' for name, type in types.items())
    return session.from_df(frame.reindex(columns=list(types))).project(casts)

dbtObj.collect = staticmethod(lambda table: table.df())
dbtObj.blocks = staticmethod(lambda table, tasks: _AqBlocks(_aq_frames(table, tasks)))
dbtObj.table = staticmethod(_aq_table)
{% endmacro %}

{% macro spark__python_glue(size) %}
import pandas, pickle

def _aq_table(session, rows, types):
    frames = session.sparkContext.parallelize([rows], 1) if isinstance(rows, pandas.DataFrame) else rows
    blobs = frames.filter(len).map(lambda frame: (pickle.dumps(frame.reindex(columns=list(types))),))
    return session.createDataFrame(blobs, "blob binary").mapInPandas(
        lambda batches: (pickle.loads(blob) for batch in batches for blob in batch["blob"]),
        ", ".join(f"`{name}` {type}" for name, type in types.items()))

dbtObj.collect = staticmethod(lambda table: table.toArrow().to_pandas())
dbtObj.blocks = staticmethod(lambda table, tasks: table.selectExpr("*", "floor(task_key / {{ size }}) as block")
    .repartition(table.sparkSession.sparkContext.defaultParallelism, "block").groupBy("block")
    .applyInPandas(lambda frame: pandas.DataFrame({"blob": [pickle.dumps(frame)]}), "blob binary")
    .rdd.map(lambda row: pickle.loads(row.blob)))
dbtObj.table = staticmethod(_aq_table)
{% endmacro %}
