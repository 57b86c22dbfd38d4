{#
    dbt's own materializations swap a relation in with several statements, which take longer than most of our
    queries on DuckDB. On PostgreSQL they neither run Python nor gather statistics. Internal models use these
    there. Marts keep dbt's, for their contracts.
#}
{% macro internal(kind) %}
    {{ return('aq_' ~ kind if target.type in ['duckdb', 'postgres'] else kind) }}
{% endmacro %}

{% materialization aq_table, default, supported_languages = ['sql', 'python'] %}
    {{ return(annotation_quality._replace_relation('table', compiled_code)) }}
{% endmaterialization %}

{% materialization aq_view, default %}
    {{ return(annotation_quality._replace_relation('view', compiled_code)) }}
{% endmaterialization %}

{% macro _replace_relation(kind, code) %}
    {% set existing, relation = load_cached_relation(this), this.incorporate(type=kind) %}
    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% do adapter.dispatch('replace_relation', 'annotation_quality')(existing, relation, code) %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [relation]}) }}
{% endmacro %}
