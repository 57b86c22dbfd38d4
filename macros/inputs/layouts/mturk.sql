{# Amazon Mechanical Turk's batch results: HITId, WorkerId, Input. and Answer. columns. #}
{% macro mturk_layout(table, chosen) %}
    {% set columns = annotation_quality.find_columns(table, {
        'task_id': ['HITId'],
        'worker_id': ['WorkerId'],
        'assignment_id': ['AssignmentId'],
        'status': ['AssignmentStatus'],
        'started_at': ['AcceptTime'],
        'submitted_at': ['SubmitTime'],
        'duration_seconds': ['WorkTimeInSeconds'],
        'project': ['project'],
        'batch': ['batch'],
        'round': ['round'],
    }) %}
    {% set answers = annotation_quality.columns_starting(table, 'answer_') %}
    {% set inputs = annotation_quality.columns_starting(table, 'input_') | sort(attribute='key') %}
    {% if 'worker_id' not in columns or not answers or not ('task_id' in columns or inputs) %}
        {{ return(none) }}
    {% endif %}

    {# MTurk joins the ticks of a multi-select answer with a bar. #}
    {% set label = chosen.get('label') or annotation_quality.only_candidate(table, answers) %}
    {% do columns.update({
        'task_id': columns.get('task_id') or annotation_quality.combined(inputs),
        'label': annotation_quality.computed('replace(' ~ label.text ~ ", '|', chr(10))", label.name),
    }) %}
    {{ return({'name': 'Amazon MTurk', 'columns': columns}) }}
{% endmacro %}
