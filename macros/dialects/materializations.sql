{#
    dbt's own materializations swap a relation in with several statements, which take longer than most of our
    queries on DuckDB. On PostgreSQL they neither run Python nor gather statistics. Internal models use these
    there.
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

{#
    A table that is never replaced, and gains the columns that its contract has gained. The history and the notices get
    more rows. A mart on PostgreSQL gets new ones in one transaction, so that views, grants and readers are not disturbed.
#}
{% materialization aq_in_place, default %}
    {% set existing, relation = load_cached_relation(this), this.incorporate(type='table') %}
    {% set is_stored, code = model.name in ['aq_history', 'aq_notices'], annotation_quality.with_one_alias(sql) %}
    {% do annotation_quality._before_model() %}
    {% if existing and not existing.is_table %} {% do adapter.drop_relation(existing) %} {% endif %}
    {% if existing and existing.is_table %}
        {% set present = annotation_quality.column_names(relation) %}
        {% for column in model.columns.values() if column.name not in present %}
            {% call statement('add') %}
                {{ 'alter table %s add column %s %s' % (relation, column.name, api.Column.translate_type(column.data_type)) }}
            {% endcall %}
        {% endfor %}
        {% do get_assert_columns_equivalent(code) if not is_stored %}
        {% do annotation_quality.allow_replication(relation) if not is_stored %}
        {% call statement('main') %}
            {{ 'select 1' if is_stored else 'lock table {0} in exclusive mode; delete from {0}; insert into {0} ({1}) select {1} from ({2}\n) as built; analyze {0}'.format(relation, model.columns | join(', '), code) }}
        {% endcall %}
    {% else %}
        {% call statement('main') %} {{ create_table_as(false, relation, code ~ ' and false' * is_stored) }}
        {% endcall %}
        {% do create_indexes(relation) %}
    {% endif %}
    {% do apply_grants(relation, config.get('grants'), should_revoke(existing, false)) %}
    {% do persist_docs(relation, model) %}
    {% set result = annotation_quality._after_model(relation) %}
    {% do annotation_quality.record_build(relation) if model.name == 'aq_notices' %}
    {{ return(result) }}
{% endmaterialization %}

{# For a model that would mix two readings of the input. A limit that the user set must not pass for applied. #}
{% materialization aq_kept, default, supported_languages = ['sql', 'python'] %}
    {% set has_limits = annotation_quality.written_settings() | select('in', ['aq_gates', 'aq_max_age_days', 'aq_strict', 'aq_fail_on_alert']) | list %}
    {% if not load_cached_relation(this) or (model.name == 'aq_gates' and has_limits) %}
        {% do annotation_quality.stop(model.name ~ ' would mix two readings of the input. Run dbt build for the whole package.') %}
    {% endif %}
    {% call noop_statement('main', 'KEPT') %} {% endcall %}
    {{ return({'relations': []}) }}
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
