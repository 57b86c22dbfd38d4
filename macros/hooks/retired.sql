{# Drops the internal tables and views that only earlier releases wrote, from the schemas of these nodes. #}
{% macro drop_retired_tables(nodes) %}
    {% for node in nodes | unique(attribute='schema') %}
        {% for name in annotation_quality.retired_tables() %}
            {% set relation = adapter.get_relation(node.database, node.schema, name) %}
            {% do adapter.drop_relation(relation) if relation %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
