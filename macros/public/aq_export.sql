{# Writes every mart to a file, so that no BI tool needs to hold the database. #}
{% macro aq_export(directory='export', format='parquet', allow_stale=false) %}
    {% if target.type != 'duckdb' %}
        {% do annotation_quality.stop('aq_export is for DuckDB. On PostgreSQL and Spark, run: python ' ~ annotation_quality.package_folder() ~ '/report --project-dir . --export export') %}
    {% endif %}
    {% if format not in ['parquet', 'csv'] %}
        {% do annotation_quality.stop('format is ' ~ format ~ ', but it must be parquet or csv.') %}
    {% endif %}
    {% set marts = annotation_quality.own_models('marts') | map(attribute='name') | sort %}
    {% set stamps = annotation_quality.stored_stamps().values() | selectattr('mart', 'in', marts) | sort(attribute='mart') %}
    {% set read = stamps | selectattr('read_at') | list %}
    {% set outdated = read | rejectattr('read_at', 'eq', read | map(attribute='read_at') | max) | map(attribute='mart') | list %}
    {% set pending = stamps | selectattr('pending') | list %}
    {% if pending and not allow_stale %}
        {% do annotation_quality.stop(
            'The last build of ' ~ pending | map(attribute='mart') | join(', ') ~ ' ' ~ pending[0].pending
            ~ ', so nothing was exported. Run dbt build or, to export the marts as they are, pass allow_stale: true.'
        ) %}
    {% endif %}

    {% set sources = {} %}
    {% for name in marts %}
        {% set relation = annotation_quality.built_relation(name, false) %}
        {% do annotation_quality.stop(name ~ ' is not built. Run dbt build first.') if not relation %}
        {% do sources.update({name: annotation_quality._exported_rows(relation, format)}) %}
    {% endfor %}
    {% set manifest = annotation_quality._export_manifest(stamps, outdated, format) %}

    {# Only a partitioned copy makes its folder. This one has no rows, so it makes nothing else. #}
    {% set parts = (directory | string).split('/') %}
    {% for part in parts %}
        {% set folder = annotation_quality.literal(parts[:loop.index] | join('/') or '/') %}
        {% do run_query('copy (select 1 as a, 1 as b where false) to ' ~ folder ~ ' (partition_by (a), overwrite_or_ignore)') %}
    {% endfor %}
    {#
        DuckDB writes tmp_<name> and renames it, one file at a time. Writing all of those first claims the space,
        so a full disk stops the export before it has replaced any file.
    #}
    {% for prefix, options in [('tmp_', 'use_tmp_file false'), ('', 'use_tmp_file true')] %}
        {% for name, rows in dict(sources, aq_build=manifest).items() %}
            {% set path = annotation_quality.literal(directory ~ '/' ~ prefix ~ name ~ '.' ~ format) %}
            {% do run_query('copy (%s) to %s (format %s, %s)' % (rows, path, format, options)) %}
        {% endfor %}
    {% endfor %}
    {% do log('Wrote ' ~ sources | length ~ ' marts to ' ~ directory ~ '. aq_build.' ~ format ~ ' says when and from what they were built.', info=true) %}
    {% if outdated %}
        {% do exceptions.warn('These marts are from an earlier build than the others: ' ~ outdated | join(', ') ~ '. Run dbt build.') %}
    {% endif %}
{% endmacro %}

{% macro _exported_rows(relation, format) %}
    select
        {% for column in adapter.get_columns_in_relation(relation) %}
            {% set quoted = annotation_quality.identifier(column.name) %}
            {{ annotation_quality._without_formulas(quoted) if format == 'csv' and column.is_string() else quoted }}
            as {{ quoted }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ relation }}
{% endmacro %}

{% macro _export_manifest(stamps, outdated, format) %}
    {% set rows = [] %}
    {% for stamp in stamps %}
        {% set is_current = not (stamp.pending or stamp.mart in outdated) %}
        {% do rows.append([stamp.mart, stamp.input, stamp.read_at, run_started_at.strftime('%Y-%m-%d %H:%M:%S'), is_current]) %}
    {% endfor %}
    {% set types = {'mart': 'string', 'input': 'string', 'built_at': 'timestamp', 'exported_at': 'timestamp', 'is_current': 'boolean'} %}
    select
        * replace(
            {{ annotation_quality._without_formulas('input') if format == 'csv' else 'input' }} as input
        )
    from ({{ annotation_quality.constant_rows(types, rows) }}) as stamps
{% endmacro %}

{# aq_lib/spreadsheets.py explains the patterns. #}
{% macro _without_formulas(text) %}
    {% set patterns = annotation_quality.formula_patterns() %}
    {{ return("case when regexp_full_match({0}, '{1}') then {0} else {2} end".format(text, patterns.number, annotation_quality.replace_all(text, patterns.formula, patterns.disarmed))) }}
{% endmacro %}
