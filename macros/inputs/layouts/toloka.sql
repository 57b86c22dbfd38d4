{# Toloka's assignments file: INPUT:, OUTPUT:, GOLDEN: and ASSIGNMENT: columns. #}
{% macro toloka_layout(table, chosen) %}
    {% set columns = annotation_quality.find_columns(table, {
        'task_id': ['ASSIGNMENT:task_id'],
        'worker_id': ['ASSIGNMENT:worker_id', 'ASSIGNMENT:user_id'],
        'assignment_id': ['ASSIGNMENT:assignment_id'],
        'status': ['ASSIGNMENT:status'],
        'started_at': ['ASSIGNMENT:started'],
        'submitted_at': ['ASSIGNMENT:submitted'],
        'project': ['project'],
        'batch': ['batch'],
        'round': ['round'],
    }) %}
    {% if 'worker_id' not in columns %} {{ return(none) }} {% endif %}

    {% set label = chosen.get('label') or annotation_quality.only_candidate(table, annotation_quality.columns_starting(table, 'output_')) %}
    {% do columns.update({
        'task_id': columns.get('task_id') or annotation_quality.combined(annotation_quality.columns_starting(table, 'input_') | sort(attribute='key')),
        'label': label,
        'control_label': annotation_quality.find_column(table, ['golden_' ~ label.key['output_' | length:]]) if label else none,
    }) %}
    {{ return({'name': 'Toloka', 'columns': columns}) }}
{% endmacro %}
