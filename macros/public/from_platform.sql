{# For exports that are already in a table: `{{ annotation_quality.from_toloka(source('toloka', 'pool')) }}` is a whole model. #}
{% macro from_toloka(relation, columns={}) %}
    {{ annotation_quality._from_layout(relation, columns, annotation_quality.toloka_layout) }}
{% endmacro %}

{% macro from_mturk(relation, columns={}) %}
    {{ annotation_quality._from_layout(relation, columns, annotation_quality.mturk_layout) }}
{% endmacro %}

{% macro from_crowdflower(relation, columns={}) %}
    {{ annotation_quality._from_layout(relation, columns, annotation_quality.crowdflower_layout) }}
{% endmacro %}

{% macro _from_layout(relation, columns, layout) %}
    {% set table = annotation_quality.relation_table(relation, relation.identifier) if execute else {} %}
    {% if table.columns %}
        select
            {% for name in annotation_quality.annotation_columns() %}
                {# A time that cannot be read is passed on as written, so that the build reports it. #}
                {{ 'coalesce(cast(' ~ name ~ ' as ' ~ dbt.type_string() ~ '), written_' ~ name ~ ') as ' if name.endswith('_at') }}{{ annotation_quality.column_name(name) }}{{ ',' if not loop.last }}
            {% endfor %}
        from ({{ annotation_quality.mapped_annotations(table, columns, layout) }}) as mapped
    {% else %} select * from {{ relation }}
    {% endif %}
{% endmacro %}
