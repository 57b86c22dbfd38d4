{#
    aq_history and aq_notices get their rows once all marts of a run are built. They cannot simply come after the scorecard,
    since dbt skips whatever does when a gate fails. aq_lib/steps/history.py makes the rows.
#}
{% macro rows_to_keep(name, review) %}
    select
        {% for column in (annotation_quality.own_node('aq_' ~ name).columns.values() if execute else []) %}
            {{ column.name if column.data_type == 'string' else 'cast(%s as %s)' % (column.name, column.data_type) }}
            as {{ column.name }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ review }} as review
    where part = '{{ name }}'
{% endmacro %}

{# What `Build` in aq_lib/settings.py is made from. #}
{% macro build_facts() %}
    {% set history, notices = annotation_quality.built_relation('aq_history', false), annotation_quality.built_relation('aq_notices', false) %}
    {{ return({
        'build_id': invocation_id, 'built_at': annotation_quality.started_at(), 'read_at': annotation_quality.reading_of('int_aq__review'),
        'history': history and history.render(), 'history_columns': annotation_quality.column_names(history) if history else [],
        'notices': notices and notices.render(),
    }) }}
{% endmacro %}

{% macro note_built(name) %}
    {% do annotation_quality.this_run().unbuilt.remove(name) if execute and name in annotation_quality.this_run().unbuilt %}
    {{ return('') }}
{% endmacro %}

{# `last` is a table that this very model has made, and that dbt's cache does not know yet. #}
{% macro record_build(last=none) %}
    {% set run, queries = annotation_quality.this_run(), [] %}
    {% if not run.selected or run.unbuilt or run.is_recorded or flags.EMPTY %} {{ return('') }} {% endif %}
    {% set reading = annotation_quality.reading_of('stg_aq__settings') %}
    {% if reading and not run_query("select 1 from %s where read_at = cast('%s' as timestamp)" % (annotation_quality.built_relation('stg_aq__settings'), reading)) | length %}
        {% do annotation_quality.stop('Another build has started in this schema, so the marts may mix the two. Run one build at a time.') %}
    {% endif %}
    {% for name in ['notices', 'history'] %}
        {% set table = annotation_quality.built_relation('aq_' ~ name, false) or last %}
        {% set rows = annotation_quality.rows_to_keep(name, annotation_quality.built_relation('int_aq__review')) %}
        {% set columns = annotation_quality.own_node('aq_' ~ name).columns | join(', ') %}
        {% do queries.append('insert into %s (%s) %s and not exists (select 1 from %s as kept where kept.build_id = review.build_id)' % (table, columns, rows, table)) %}
    {% endfor %}
    {% do annotation_quality.run_together(queries) %} {% do run.update(is_recorded=true) %}
{% endmacro %}

{# With several threads another mart may end after those two, and `dbt retry` may finish a build without them. #}
{% macro record_finished_build() %}
    {% set run = annotation_quality.this_run() %}
    {% set marts = annotation_quality.own_models('marts') | map(attribute='name') | list %}
    {% set is_finished = 'aq_notices' in run.selected or (
        run.stamps.items() | selectattr(0, 'in', marts) | selectattr('1.pending') | list == []
        and marts | select('in', run.selected) | list
        and [annotation_quality.reading_of('aq_scorecard'), annotation_quality.reading_of('aq_notices')] == [annotation_quality.reading_of('int_aq__review')] * 2
    ) %}
    {% do annotation_quality.record_build() if is_finished and annotation_quality.built_relation('aq_notices', false) %}
{% endmacro %}
