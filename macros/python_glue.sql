{#
    dbt appends this text to the package's Python models, and to no others. It gives `dbt` the few calls
    that differ between engines, so that each model is written once:

    dbt.collect(table)                           the table as a pandas frame
    dbt.table(session, frame, types)             a pandas frame as a typed table
    dbt.map_blocks(session, table, work, types)  `work` applied to the rows of each value of `block`
#}
{% macro py_script_comment() %}{{ adapter.dispatch('python_glue', 'annotation_quality')() }}{% endmacro %}

{% macro default__python_glue() %}
import pandas

def _aq_table(session, frame, types):
    rows = session.from_df(frame.reindex(columns=list(types)))
    return rows.project(", ".join(f'cast("{name}" as {type}) as "{name}"' for name, type in types.items()))

def _aq_blocks(table):
    return (table.filter(f"block = {block}").df() for (block,) in table.project("block").distinct().fetchall())

dbtObj.collect = staticmethod(lambda table: table.df())
dbtObj.table = staticmethod(_aq_table)
dbtObj.map_blocks = staticmethod(lambda session, table, work, types: _aq_table(
    session, pandas.concat([work(rows) for rows in _aq_blocks(table)] or [pandas.DataFrame()]), types))
{% endmacro %}
