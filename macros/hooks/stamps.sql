{#
    int_aq__stamps says which reading of the input each table holds, and whether a run that was to replace it was killed
    or failed. A model takes the reading of its parents. Keys differ between readings, so one whose parents disagree is kept as it is.
#}
{% macro stamps_relation() %}
    {% set cards = annotation_quality.own_node('aq_scorecard') %}
    {{ return(api.Relation.create(cards.database, cards.schema, 'int_aq__stamps')) }}
{% endmacro %}

{% macro started_at() %} {{ return(run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f')) }} {% endmacro %}

{# By model. Earlier releases wrote fewer columns, and only for marts. #}
{% macro stored_stamps() %}
    {% set stamps, found = annotation_quality.stamps_relation(), {} %}
    {% if adapter.get_relation(stamps.database, stamps.schema, stamps.identifier) %}
        {% for row in annotation_quality.query_rows('select *, %s as reading from %s' % (annotation_quality.as_string('read_at'), stamps)) %}
            {% do found.update({row.mart: dict(row, read_at=row.reading)}) %}
        {% endfor %}
    {% endif %}
    {{ return(found) }}
{% endmacro %}

{% macro _store_stamps() %}
    {% set types = {'mart': 'string', 'input': 'string', 'confidence': 'double', 'read_at': 'timestamp', 'pending': 'string', 'pending_since': 'string'} %}
    {% set stamps, rows = annotation_quality.stamps_relation(), [] %}
    {% for name, stamp in annotation_quality.this_run().stamps.items() %}
        {% do rows.append([name, stamp.get('input'), stamp.get('confidence'), stamp.get('read_at'), stamp.get('pending'), stamp.get('pending_since')]) %}
    {% endfor %}
    {% set table = 'table %s as %s' % (stamps, annotation_quality.constant_rows(types, rows)) %}
    {% do annotation_quality.run_together(
        ['drop table if exists %s' % stamps, 'create ' ~ table] if target.type in ['postgres', 'spark', 'aqspark'] else ['create or replace ' ~ table]
    ) %}
{% endmacro %}

{# When the input behind a model was read, once this run has built it. None is a table without a stamp, such as a deferred one. #}
{% macro reading_of(name) %}
    {% set run = annotation_quality.this_run() %}
    {% if name not in run.readings %}
        {% set stamp = {} if invocation_args_dict.get('favor_state') else run.stamps.get(name, {}) %}
        {% set found = {'stored': stamp.get('read_at') if stamp.get('pending') in [none, 'failed'] else 'unknown: ' ~ name} %}
        {% if name in run.selected %}
            {% set readings = [] %}
            {% for key in annotation_quality.own_node(name).depends_on.nodes if key.startswith('model.annotation_quality.') %}
                {% do readings.append(annotation_quality.reading_of(key.split('.')[2])) %}
            {% endfor %}
            {% if not flags.EMPTY and (readings | unique | list | length > 1 or 'unknown' in readings | join) %}
                {% do run.kept.append(name) %}
            {% else %} {% do found.update(new=readings[0] if readings else annotation_quality.started_at()) %}
            {% endif %}
        {% endif %}
        {% do run.readings.update({name: found.get('new', found.stored)}) %}
    {% endif %}
    {{ return(run.readings[name]) }}
{% endmacro %}

{# The tables that a run will replace are pending until it has, since a killed run cannot say so afterwards. #}
{% macro start_run() %}
    {% if not execute or not annotation_quality.is_building() or target.type not in ['duckdb', 'postgres', 'spark', 'aqspark', 'databricks', 'snowflake'] %}
        {{ return('') }}
    {% endif %}
    {% set run, stamps, models = annotation_quality.this_run(), annotation_quality.stamps_relation(), annotation_quality.own_models() %}
    {% set names = models | selectattr('unique_id', 'in', selected_resources) | map(attribute='name') | list %}
    {% do run.update(stamps=annotation_quality.stored_stamps()) if names or not selected_resources %}
    {# `dbt retry` does not say what it selects, which is what the last run left unbuilt. #}
    {% set last = run.stamps.values() | map(attribute='pending_since') | select | max %}
    {% set names = names or run.stamps.values() | selectattr('pending', 'eq', 'failed') | selectattr('pending_since', 'eq', last) | map(attribute='mart') | select('in', models | map(attribute='name') | list) | list %}
    {% if names %}
        {% do run.update(selected=names) %}
        {% do adapter.create_schema(stamps) if not run.stamps and not adapter.check_schema_exists(stamps.database, stamps.schema) %}
        {% for name in names %} {% do annotation_quality.reading_of(name) %} {% endfor %}
        {% for name in names if name not in run.kept %}
            {% do run.stamps.setdefault(name, {}).update(pending='was interrupted', pending_since=annotation_quality.started_at()) %}
        {% endfor %}
        {% do run.update(unbuilt=annotation_quality.own_models('marts') | map(attribute='name') | select('in', names) | list) %}
        {% do annotation_quality._store_stamps() %}
        {% do annotation_quality.restore_materializations() %}
    {% endif %}
    {{ return('') }}
{% endmacro %}

{% macro end_run(results) %}
    {% set run = annotation_quality.this_run() if execute %}
    {% if not run or not run.selected %} {{ return('') }} {% endif %}
    {% set built = annotation_quality.built_models(results) %}
    {% set names = built | map(attribute='name') | list %}
    {% set readings = dict(run.stamps.values() | selectattr('read_at') | groupby('read_at')) %}
    {% for name in run.selected if name not in run.kept %}
        {% set read_at, stamp = run.readings[name], run.stamps[name] %}
        {% if name not in names %} {% do stamp.update(pending='failed') %}
        {% else %}
            {# The first model to be built has checked these two settings. #}
            {% set source = readings.setdefault(read_at, [
                {'input': annotation_quality.input_name('aq_annotations'), 'confidence': annotation_quality.setting('aq_confidence')}
            ] if read_at not in readings)[0] %}
            {% do stamp.update(input=source.input, confidence=source.confidence, read_at=read_at, pending='was run with --empty' if flags.EMPTY else none) %}
        {% endif %}
    {% endfor %}
    {% do annotation_quality._store_stamps() %}
    {% if run.kept %}
        {% do exceptions.warn(
            'annotation_quality: These tables were kept as they are, since they would mix two readings of the input: '
            ~ annotation_quality.some_of(run.kept | sort) ~ '. Run dbt build for the whole package.'
        ) %}
    {% endif %}
    {% if not flags.EMPTY %}
        {% do annotation_quality.record_finished_build() %}
        {% if 'aq_scorecard' in names %}
            {% do annotation_quality.drop_retired_tables(built) %} {% do annotation_quality.print_summary(names) %}
        {% endif %}
    {% endif %}
    {{ return('') }}
{% endmacro %}

{# Runs in the transaction of aq_gates, so that no reader sees an old pass beside a new gate that fails. #}
{% macro withdraw_old_passes(gates) %}
    {% set cards = annotation_quality.built_relation('aq_scorecard', false) if execute and target.type in ['duckdb', 'postgres', 'snowflake'] %}
    {% if cards %}
        {% do annotation_quality.allow_replication(cards) %}
        {# A scorecard of the first release has one question, and no column for it. #}
        {% set has_question = 'question' in annotation_quality.column_names(cards) %}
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
