{# Label Studio's CSV and JSON-MIN, and its full JSON as readers/label_studio.py unpacks it. #}
{% macro label_studio_layout(table, chosen) %}
    {% set columns = annotation_quality.find_columns(table, {
        'task_id': ['id'], 'worker_id': ['annotator'], 'submitted_at': ['created_at'], 'duration_seconds': ['lead_time'],
    }) %}
    {% set flags = annotation_quality.find_columns(table, {'id': ['annotation_id'], 'skip': ['was_cancelled'], 'truth': ['ground_truth']}) %}
    {% if not (flags.id and columns.task_id and columns.worker_id) %} {{ return(none) }} {% endif %}

    {% if not chosen.get('label') %}
        {% set system = '^(|id|annotat(or|ion_id).*|(created|updated)_at|lead_time|was_cancelled|ground_truth|agreement|(data|region)_.*)$' %}
        {% set fields = [] %}
        {% for column in table.columns if not (modules.re.search(system, column.key) or column.name.endswith('.choices')) %}
            {% do fields.append(column) %}
        {% endfor %}
        {# Only the full JSON sets the task's own fields apart. #}
        {% set answers = fields if annotation_quality.columns_starting(table, 'data_') else annotation_quality.answer_columns(table, columns.task_id, fields) %}
        {% do columns.update({
            'label': annotation_quality.only_candidate(table, answers or fields or annotation_quality.columns_starting(table, 'region_')[:1])
        }) %}
    {% endif %}
    {# CSV and JSON-MIN write a rating as [{"rating": 4}]. #}
    {% set label = chosen.get('label') or columns.label %}
    {% if label %}
        {% set rating = annotation_quality.extracted(label.text, '^\\[[{]"rating": ?"?([0-9]+)"?[}]\\]$') %}
        {% do columns.update({'label': dict(label, text='coalesce(' ~ rating ~ ', ' ~ label.text ~ ')')}) %}
    {% endif %}
    {% do columns.update({'status': annotation_quality.computed(
        'case when ' ~ annotation_quality.is_true(flags.skip) ~ " then 'skipped' when " ~ annotation_quality.is_true(flags.truth) ~ " then 'expert' end"
    )}) %}
    {{ return({'name': 'Label Studio', 'columns': columns}) }}
{% endmacro %}
