{#
    dbt's own materializations swap a relation in with several statements, which take longer than most of our
    queries on DuckDB. On PostgreSQL they neither run Python nor gather statistics. Internal models use these
    there. Marts keep dbt's, for their contracts.
#}
{% macro internal(kind) %}
    {{ return('aq_' ~ kind if target.type in ['duckdb', 'postgres'] else kind) }}
{% endmacro %}

{% materialization aq_table, default, supported_languages = ['sql', 'python'] %}
    {% if model.language == 'python' and target.type == 'duckdb' %}
        {% set existing, relation = load_cached_relation(this), this.incorporate(type='table') %}
        {% do annotation_quality._before_model() %}
        {# No transaction is open, since a reader may try a query that fails. The old table waits for the new one. #}
        {% set new = make_intermediate_relation(relation) if existing else relation %}
        {% do run_query('drop table if exists %s' % new) if existing %}
        {# dbt runs Python only from a statement in the materialization itself. #}
        {% call statement('main', language='python') -%}
            {{ create_table_as(false, new, compiled_code, 'python') }}
        {%- endcall %}
        {% if existing %}
            {% call statement('swap') %}
                {{ 'drop %s %s; alter table %s rename to %s' % (existing.type, existing, new, adapter.quote(relation.identifier)) }}
            {% endcall %}
        {% endif %}
        {{ return(annotation_quality._after_model(relation)) }}
    {% endif %}
    {{ return(annotation_quality._replace_relation('table', compiled_code)) }}
{% endmaterialization %}

{% materialization aq_view, default %}
    {{ return(annotation_quality._replace_relation('view', compiled_code)) }}
{% endmaterialization %}

{% macro _replace_relation(kind, code) %}
    {% set existing, relation = load_cached_relation(this), this.incorporate(type=kind) %}
    {% do annotation_quality._before_model() %}
    {% do adapter.dispatch('replace_relation', 'annotation_quality')(existing, relation, code) %}
    {{ return(annotation_quality._after_model(relation)) }}
{% endmacro %}

{% macro _before_model() %}
    {% for is_inside in [false, true] if pre_hooks %}
        {% do run_hooks(pre_hooks, inside_transaction=is_inside) %}
    {% endfor %}
{% endmacro %}

{% macro _after_model(relation) %}
    {% do run_hooks(post_hooks, inside_transaction=true) if post_hooks %}
    {% do adapter.commit() %}
    {% do run_hooks(post_hooks, inside_transaction=false) if post_hooks %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}
