{#
    dbt's own materializations swap a relation in with several statements, which take longer than most of our
    queries. DuckDB replaces one atomically, so internal models use these. Marts keep dbt's, for their contracts.
#}
{% macro internal(kind) %} {{ return('aq_' ~ kind if target.type == 'duckdb' else kind) }} {% endmacro %}

{% materialization aq_table, adapter = 'duckdb' %}
    {{ return(annotation_quality._replace_relation('table', sql)) }}
{% endmaterialization %}

{% materialization aq_view, adapter = 'duckdb' %}
    {{ return(annotation_quality._replace_relation('view', sql)) }}
{% endmaterialization %}

{% macro _replace_relation(kind, sql) %}
    {% set existing, relation = load_cached_relation(this), this.incorporate(type=kind) %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call statement('main') %}
        {{ 'drop %s %s;' % (existing.type, existing) if existing and existing.type != kind }}
        {{ 'create or replace %s %s as (\n%s\n)' % (kind, relation, sql) }}
    {% endcall %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [relation]}) }}
{% endmacro %}
