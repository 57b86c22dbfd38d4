{# Writes every mart to a file, so that no BI tool needs to hold the database. #}
{% macro aq_export(directory='export', format='parquet') %}
    {% if target.type != 'duckdb' %}
        {% do annotation_quality.stop('aq_export is for DuckDB. On a cluster, let the BI tool read the marts.') %}
    {% endif %}
    {% if format not in ['parquet', 'csv'] %}
        {% do annotation_quality.stop('format is ' ~ format ~ ', but it must be parquet or csv.') %}
    {% endif %}
    {% set marts = {} %}
    {% for node in graph.nodes.values() if node.resource_type == 'model' and node.fqn[:2] == ['annotation_quality', 'marts'] %}
        {% set relation = adapter.get_relation(node.database, node.schema, node.alias) %}
        {% if not relation %}
            {% do annotation_quality.stop(node.name ~ ' is not built. Run dbt build first.') %}
        {% endif %}
        {% do marts.update({node.name: relation}) %}
    {% endfor %}

    {# Only a partitioned copy makes its folder. This one has no rows, so it makes nothing else. #}
    {% set parts = (directory | string).split('/') %}
    {% for part in parts %}
        {% set folder = annotation_quality.literal(parts[:loop.index] | join('/') or '/') %}
        {% do run_query('copy (select 1 as a, 1 as b where false) to ' ~ folder ~ ' (partition_by (a), overwrite_or_ignore)') %}
    {% endfor %}
    {% for name, relation in marts | dictsort %}
        {% set query %}
            copy (
                select
                    {% for column in adapter.get_columns_in_relation(relation) %}
                        {% set quoted = annotation_quality.identifier(column.name) %}
                        {{ annotation_quality._without_formulas(quoted) if format == 'csv' and column.is_string() else quoted }} as {{ quoted }}{{ ',' if not loop.last }}
                    {% endfor %}
                from {{ relation }}
            ) to {{ annotation_quality.literal(directory ~ '/' ~ name ~ '.' ~ format) }} (format {{ format }}, use_tmp_file true)
        {% endset %}
        {% do run_query(query) %}
    {% endfor %}
    {% do log('Wrote ' ~ marts | length ~ ' marts to ' ~ directory, info=true) %}
    {% set outdated = annotation_quality.outdated_marts() %}
    {% if outdated %}
        {% do exceptions.warn('These marts are from an earlier build than the others: ' ~ outdated | join(', ') ~ '. Run dbt build.') %}
    {% endif %}
{% endmacro %}


{#
    Puts an apostrophe before each sign that could start a formula: at the start of the text, and wherever a
    spreadsheet that splits on another separator would start a cell. A plain number is no formula.
#}
{% macro _without_formulas(text) %}
    case
        when regexp_full_match({{ text }}, '[-+]?[0-9]+([.][0-9]+)?')
        then {{ text }}
        else {{ annotation_quality.replace_all(text, '(^|[;\\t\\r\\n])([\\s"]*[-+=@＝＋－＠])', "\\1'\\2") }}
    end
{% endmacro %}
