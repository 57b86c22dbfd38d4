{#
    Which reading of the input each mart holds, and whether a build that was to replace it was killed or failed.
    The report and the export use this to refuse marts that do not belong together. It stays out of the marts,
    which must not differ between equal builds.
#}
{% macro stamps_relation() %}
    {% set cards = graph.nodes['model.annotation_quality.aq_scorecard'] %}
    {{ return(api.Relation.create(cards.database, cards.schema, 'int_aq__stamps')) }}
{% endmacro %}


{% macro mart_nodes() %}
    {{ return(graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | selectattr('fqn.0', 'eq', 'annotation_quality') | selectattr('fqn.1', 'eq', 'marts') | list) }}
{% endmacro %}


{# Before a run: the marts that it will replace are pending until it has. A killed run cannot say so afterwards. #}
{% macro mark_pending_marts() %}
    {% if execute and target.type == 'duckdb' and annotation_quality.is_building() %}
        {% set names = annotation_quality.mart_nodes() | selectattr('unique_id', 'in', selected_resources) | map(attribute='name') | list %}
        {% if names %}
            {% set stamps = annotation_quality.stamps_relation() %}
            {% set query %}
                create schema if not exists {{ stamps.without_identifier() }};
                create table if not exists {{ stamps }} (mart text primary key, input text, confidence double, read_at timestamp);
                alter table {{ stamps }} add column if not exists pending text;
                insert into {{ stamps }} (mart, pending) select unnest({{ names }}), 'was interrupted'
                on conflict do update set pending = excluded.pending
            {% endset %}
            {% do run_query(query) %}
        {% endif %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{% macro stamp_marts(results) %}
    {% if not execute or target.type != 'duckdb' %} {{ return('') }} {% endif %}
    {% set ran = results | selectattr('node.unique_id', 'in', annotation_quality.mart_nodes() | map(attribute='unique_id') | list) | list %}
    {% if not ran or not annotation_quality.is_building() %} {{ return('') }} {% endif %}

    {% set stamps, readings = annotation_quality.stamps_relation(), annotation_quality.model_relation('int_aq__scopes') %}
    {% set built = ran | selectattr('status', 'eq', 'success') | map(attribute='node.name') | list %}
    {% set query %}
        update {{ stamps }} set pending = 'failed' where mart in {{ ran | map(attribute='node.name') | list }};
        {# With --defer, the scopes may be in another schema. #}
        {% if built and adapter.get_relation(readings.database, readings.schema, readings.identifier) %}
            update {{ stamps }}
            set input = reading.input, confidence = reading.confidence, read_at = reading.read_at
            from (select input, confidence, read_at from {{ readings }} limit 1) as reading
            where mart in {{ built }};
        {% endif %}
        update {{ stamps }} set pending = null where mart in {{ built or [''] }}
    {% endset %}
    {% do run_query(query) %}
    {{ return('') }}
{% endmacro %}


{# Each mart's stamp. A database of the first release has no `pending`. #}
{% macro mart_stamps() %}
    {% set stamps, rows = annotation_quality.stamps_relation(), [] %}
    {% for row in (run_query('select *, read_at < max(read_at) over () as is_outdated from ' ~ stamps ~ ' order by mart') if load_relation(stamps) else []) %}
        {% do rows.append(dict(row.items())) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# Runs in the transaction of aq_gates, so that no reader sees an old pass beside a new gate that fails. #}
{% macro withdraw_old_passes(gates) %}
    {% set cards = annotation_quality.model_relation('aq_scorecard') if execute %}
    {% if execute and target.type in ['duckdb', 'postgres', 'snowflake'] and adapter.get_relation(cards.database, cards.schema, cards.identifier) %}
        {# A scorecard of the first release has one question, and no column for it. #}
        {% set has_question = 'question' in adapter.get_columns_in_relation(cards) | map(attribute='name') | map('lower') %}
update {{ cards }} as cards
        set status = 'inconclusive', diagnosis = 'The gates are newer than this row, and do not all pass.', advice = 'Run dbt build.'
        where
            status = 'pass'
            and exists (
                select 1
                from {{ gates }} as gates
                where gates.project = cards.project {{ 'and gates.question = cards.question' if has_question }} and gates.period = cards.period and gates.is_decisive and gates.status != 'pass'
            )
    {% endif %}
{% endmacro %}
