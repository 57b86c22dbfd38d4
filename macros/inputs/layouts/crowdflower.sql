{# The full report of CrowdFlower, Figure Eight and Appen. Nothing tells its answers from its input fields. #}
{% macro crowdflower_layout(table, chosen) %}
    {% set columns = annotation_quality.find_columns(table, {
        'task_id': ['_unit_id'], 'worker_id': ['_worker_id'], 'started_at': ['_started_at'], 'submitted_at': ['_created_at'],
    }) %}
    {% if 'task_id' not in columns or 'worker_id' not in columns %} {{ return(none) }} {% endif %}

    {% set labels = [chosen.label] if chosen.get('label') else chosen.get('items') %}
    {% if not labels %}
        {% set fields = [] %}
        {% for column in table.columns if column.key and not modules.re.search('^_|_gold(_reason)?$', column.key) %}
            {% do fields.append(column) %}
        {% endfor %}
        {% if not fields %}
            {% do annotation_quality.stop_for_missing(table, 'with answers', 'Download the full report.') %}
        {% endif %}
        {% set labels = annotation_quality.answer_columns(table, columns.task_id, fields) %}
        {# One field that varies may be a remark beside an answer on which everyone agrees. #}
        {% if not annotation_quality.setting('aq_questions') and labels | length < (1 if annotation_quality.takes_any_kind() else 2) %}
            {% do annotation_quality.stop_for_choice(table, labels or fields) %}
        {% endif %}
        {% set labels = labels or fields %}
    {% endif %}
    {% set flags = annotation_quality.find_columns(table, {'tainted': ['_tainted'], 'golden': ['_golden']}) %}
    {% set answers = [] %}
    {% for label in labels %}
        {% set gold = annotation_quality.find_column(table, [label.name ~ '_gold']) %}
        {% do answers.append({
            'name': label.name or 'label',
            'label': label,
            'control_label': annotation_quality.computed('case when ' ~ (annotation_quality.is_true(flags.golden) if flags.golden else 'true') ~ ' then ' ~ gold.text ~ ' end') if gold else none,
            'status': annotation_quality.computed(
                'case when ' ~ annotation_quality.is_true(flags.tainted) ~ " then 'rejected' when " ~ (annotation_quality.is_true(flags.golden) if not chosen.get('control_label') else 'false')
                ~ ' and ' ~ annotation_quality.as_text(gold) ~ " is null then 'unscored control' end"
            ),
        }) %}
    {% endfor %}
    {{ return({'name': 'CrowdFlower', 'columns': columns, 'answers': answers, 'date_order': 'month_first'}) }}
{% endmacro %}
