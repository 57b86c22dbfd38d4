{# Our own column names, and crowd-kit's. #}
{% macro own_layout(table, chosen) %}
    {% set names = {} %}
    {% for name in annotation_quality.annotation_columns() if name not in chosen %}
        {% do names.update({name: [name] + {'task_id': ['task'], 'worker_id': ['worker']}.get(name, [])}) %}
    {% endfor %}
    {{ return({'name': 'one row per answer', 'columns': annotation_quality.find_columns(table, names)}) }}
{% endmacro %}
