{# The full report of CrowdFlower, Figure Eight and Appen. Nothing tells its answers from its input fields. #}
{% macro crowdflower_layout(table, chosen) %}
    {% set columns = annotation_quality.find_columns(table, {
        'task_id': ['_unit_id'], 'worker_id': ['_worker_id'], 'started_at': ['_started_at'], 'submitted_at': ['_created_at'],
    }) %}
    {% if 'task_id' not in columns or 'worker_id' not in columns %} {{ return(none) }} {% endif %}

    {% set label = chosen.get('label') %}
    {% if not label %}
        {% set fields = [] %}
        {% for column in table.columns if column.key and not modules.re.search('^_|_gold(_reason)?$', column.key) %}
            {% do fields.append(column) %}
        {% endfor %}
        {% if not fields %}
            {% do annotation_quality.stop_for_missing(table, 'with answers', 'Download the full report.') %}
        {% endif %}
        {% do annotation_quality.stop_for_choice(table, annotation_quality.answer_columns(table, columns.task_id, fields) or fields) %}
    {% endif %}

    {% set flags = annotation_quality.find_columns(table, {'tainted': ['_tainted'], 'golden': ['_golden'], 'gold': [label.name ~ '_gold']}) %}
    {% set is_control = annotation_quality.is_true(flags.golden) if flags.golden else 'true' %}
    {% do columns.update({
        'status': annotation_quality.computed('case when ' ~ annotation_quality.is_true(flags.tainted) ~ " then 'rejected' end") if flags.tainted else none,
        'control_label': annotation_quality.computed('case when ' ~ is_control ~ ' then ' ~ flags.gold.text ~ ' end') if flags.gold else none,
    }) %}
    {{ return({'name': 'CrowdFlower', 'columns': columns, 'date_order': 'month_first'}) }}
{% endmacro %}
