{# Built tables, as the hooks and the operations read them. #}
{% macro own_node(name) %} {{ return(graph.nodes['model.annotation_quality.' ~ name]) }} {% endmacro %}

{% macro own_models(folder=none) %}
    {% set nodes = graph.nodes.values() | selectattr('resource_type', 'eq', 'model') | selectattr('fqn.0', 'eq', 'annotation_quality') %}
    {{ return((nodes | selectattr('fqn.1', 'eq', folder) if folder else nodes) | list) }}
{% endmacro %}

{# A model's table if it exists, without ref(), which would make the caller depend on it. It may be another target's, with --defer. #}
{% macro built_relation(name, may_defer=true) %}
    {% set node = annotation_quality.own_node(name) %}
    {% set found = adapter.get_relation(node.database, node.schema, node.alias) %}
    {% set other = may_defer and name not in annotation_quality.this_run().selected and node.get('defer_relation') %}
    {% set is_deferred = other and (not found or invocation_args_dict.get('favor_state')) %}
    {{ return(adapter.get_relation(other.database, other.schema, other.alias) if is_deferred else found) }}
{% endmacro %}

{% macro column_names(relation) %}
    {{ return(adapter.get_columns_in_relation(relation) | map(attribute='name') | map('lower') | list) }}
{% endmacro %}

{% macro query_rows(query) %}
    {% set rows = [] %}
    {% for row in run_query(query) %}
        {# Snowflake gives the names in upper case. #}
        {% do rows.append(dict(zip(row.keys() | map('lower'), row.values()))) %}
    {% endfor %}
    {{ return(rows) }}
{% endmacro %}

{# In one transaction, where the engine has them. #}
{% macro run_together(queries) %}
    {% for query in queries %} {% call statement('together') %} {{ query }} {% endcall %} {% endfor %}
    {% do adapter.commit() %}
{% endmacro %}

{# The package's nodes that a run has built. #}
{% macro built_models(results) %}
    {% set nodes = results | selectattr('status', 'eq', 'success') | map(attribute='node') | selectattr('package_name', 'eq', 'annotation_quality') %}
    {{ return(nodes | rejectattr('name', 'in', annotation_quality.this_run().kept) | list if execute else []) }}
{% endmacro %}
