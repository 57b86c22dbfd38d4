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

    {% set answers = [] %}
    {% for output in ([chosen.label] if chosen.get('label') else annotation_quality.columns_starting(table, 'output_')) %}
        {% set golden = [] %}
        {% for column in output.ticks or [output] %}
            {% do golden.append(annotation_quality.find_column(table, ['golden_' ~ column.key['output_' | length:]])) %}
        {% endfor %}
        {% if output.ticks and none not in golden %}
            {% set named = [] %}
            {% for column in golden %}
                {% do named.append(dict(column, name=output.ticks[loop.index0].name)) %}
            {% endfor %}
            {% set golden = [annotation_quality.ticked(named, output.is_multi_select)] %}
        {% endif %}
        {% do answers.append({'name': output.name['output_' | length:] or 'label', 'label': output, 'control_label': golden[0] if golden | length == 1 else none}) %}
    {% endfor %}
    {# A task with a hint is for training: the worker is told the answer until they give it. #}
    {% set hint = annotation_quality.find_column(table, ['HINT:text']) %}
    {% do columns.update({
        'task_id': columns.get('task_id') or annotation_quality.combined(annotation_quality.columns_starting(table, 'input_') | sort(attribute='key')),
        'status': annotation_quality.computed('case when ' ~ annotation_quality.as_text(hint) ~ " is not null then 'training' else " ~ annotation_quality.as_text(columns.get('status')) ~ ' end') if hint else columns.get('status'),
    }) %}
    {{ return({'name': 'Toloka', 'columns': columns, 'answers': answers}) }}
{% endmacro %}
