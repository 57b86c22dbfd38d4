{#
    dbt appends this text to the package's Python models, and to no others. It gives `dbt` the few calls
    that differ between engines, so that each model is written once:

    dbt.collect(table)               the table as a pandas frame
    dbt.blocks(table)                a frame per value of `block`, with an RDD's map, cache and collect
    dbt.table(session, rows, types)  a frame, or blocks of frames, as a typed table
#}
{% macro py_script_comment() %}{{ adapter.dispatch('python_glue', 'annotation_quality')() }}{% endmacro %}

{% macro default__python_glue() %}
import pandas

class _AqBlocks:
    def __init__(self, items): self.items = items
    def map(self, work): return _AqBlocks(map(work, self.items))
    def cache(self): return _AqBlocks(self.collect())
    def collect(self): return list(self.items)

def _aq_table(session, rows, types):
    frame = rows if isinstance(rows, pandas.DataFrame) else pandas.concat(rows.collect() or [pandas.DataFrame()])
    casts = ", ".join(f'cast("{name}" as {type}) as "{name}"' for name, type in types.items())
    return session.from_df(frame.reindex(columns=list(types))).project(casts)

dbtObj.collect = staticmethod(lambda table: table.df())
dbtObj.blocks = staticmethod(lambda table: _AqBlocks(
    table.filter(f"block = {block}").df() for (block,) in table.project("block").distinct().fetchall()))
dbtObj.table = staticmethod(_aq_table)
{% endmacro %}
