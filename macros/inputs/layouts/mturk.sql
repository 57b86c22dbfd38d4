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
    {% set has_own_task = annotation_quality.find_column(table, ['task_id', 'task']) and 'assignment_id' not in columns %}
    {% if 'worker_id' not in columns or not answers or not ('task_id' in columns or (inputs and not has_own_task)) %}
        {{ return(none) }}
    {% endif %}
    {% set found = [] %}
    {% for column in ([chosen.label] if chosen.get('label') else answers) %}
        {% set name = modules.re.sub('(?i)^answer.|[.]label$', '', column.name) or 'label' %}
        {# MTurk joins the ticks of a multi-select answer with a bar, and writes no answer as {}. #}
        {% set label = annotation_quality.computed('replace(nullif(' ~ column.text ~ ", '{}'), '|', chr(10))", column.name) %}
        {% do found.append({'name': name, 'label': label, 'kind': (table.questions or {}).get(name, {}).get('kind')}) %}
    {% endfor %}
    {% set content = annotation_quality.combined(inputs + [annotation_quality.find_column(table, ['Title'])] | select | list) if inputs and not chosen.get('task_id') else none %}
    {% do columns.update({'task_id': columns.get('task_id') or annotation_quality.combined(inputs), 'task_content': content}) %}
    {% set doubt = none if chosen.get('items') or var('aq_questions', none) else annotation_quality._several_tasks(inputs, answers) %}
    {% if doubt and not chosen.get('label') %}
        {% do annotation_quality.stop(table.title ~ ': ' ~ doubt) %}
    {% endif %}
    {{ return({'name': 'Amazon MTurk', 'columns': columns, 'answers': found, 'may_be_ticks': true, 'doubt': doubt}) }}
{% endmacro %}

{# What to say if the answers are numbered as the inputs are. #}
{% macro _several_tasks(inputs, answers) %}
    {% set series = {} %}
    {% for column in inputs + answers %}
        {% do series.setdefault(modules.re.sub('[0-9]+', '*', column.name), []).extend(modules.re.findall('[0-9]+', column.name)) %}
    {% endfor %}
    {% for answer, numbers in series.items() if (answer | lower).startswith('answer') and numbers | length > 1 %}
        {% for input, others in series.items() if (input | lower).startswith('input') and others | length == numbers | length %}
            {{ return(
                'Each row may hold several tasks, since ' ~ answer ~ ' is numbered as ' ~ input ~ ' is. If so, set aq_columns: {items: '
                ~ tojson(answer) ~ '}. If they are questions about one task, set aq_questions: auto.'
            ) }}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
