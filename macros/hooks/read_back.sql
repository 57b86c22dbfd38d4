{# Built tables, as the summary and the operations read them. #}
{# A model's relation without ref(), which would make a hook or an operation depend on it. #}
{% macro model_relation(name) %}
    {% set node = graph.nodes['model.annotation_quality.' ~ name] %}
    {{ return(api.Relation.create(node.database, node.schema, node.alias)) }}
{% endmacro %}


{% macro query_rows(query) %}
    {% set rows = [] %}
    {% for row in run_query(query) %}
        {# Snowflake gives the names in upper case. #}
        {% do rows.append(dict(zip(row.keys() | map('lower'), row.values()))) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}


{# The package's nodes that a run has built. #}
{% macro built_models(results) %}
    {{ return(results | selectattr('status', 'eq', 'success') | map(attribute='node') | selectattr('package_name', 'eq', 'annotation_quality') | list if execute else []) }}
{% endmacro %}
