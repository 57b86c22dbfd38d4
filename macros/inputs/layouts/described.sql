{# An export that a reader in aq_lib/readers/platforms has unpacked to our own column names. #}
{% macro described_layout(table, chosen) %}
    {% if not table.platform %} {{ return(none) }} {% endif %}
    {% set answers = annotation_quality.described_answers(table) %}
    {% if not answers %}
        {% do annotation_quality.stop(table.title ~ ' is an export of ' ~ table.platform ~ ' in which no person has answered.') %}
    {% endif %}
    {% set names = {'sample': ['aq.sample']} %}
    {% for name in ['task_id', 'worker_id', 'worker_kind', 'status', 'submitted_at', 'duration_seconds'] %}
        {% do names.update({name: [name]}) %}
    {% endfor %}
    {{ return({
        'name': table.platform, 'columns': annotation_quality.find_columns(table, names), 'answers': answers, 'is_always_form': true, 'is_long': not answers[0].column,
    }) }}
{% endmacro %}
