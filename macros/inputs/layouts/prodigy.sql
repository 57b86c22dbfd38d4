{# Prodigy's db-out. A choice is in `accept`; in a binary recipe, accept or reject is itself the label. #}
{% macro prodigy_layout(table, chosen) %}
    {% set columns = annotation_quality.find_columns(table, {'task_id': ['_task_hash', '_input_hash'], 'submitted_at': ['_timestamp']}) %}
    {% set fields = annotation_quality.find_columns(table, {
        'answer': ['answer'], 'accept': ['accept'], 'view': ['_view_id'], 'spans': ['spans', 'audio_spans', 'relations'],
        'annotator': ['_annotator_id'], 'session': ['_session_id'],
    }) %}
    {% if 'task_id' not in columns or not fields.answer %} {{ return(none) }} {% endif %}

    {% set answer = 'lower(trim(' ~ fields.answer.text ~ '))' %}
    {% set label = chosen.get('label') or fields.accept or fields.answer %}
    {% set is_binary = label.key == 'answer' %}
    {% if is_binary and fields.spans and not chosen.get('label') %}
        {# Spans that the annotator drew are the answer, and are refused; spans that were only shown are not. #}
        {% set is_drawn = 'coalesce(' ~ fields.view.text ~ ", '') not in ('classification', 'ner', 'spans', 'pos', 'dep', 'image', 'audio')" if fields.view else 'true' %}
        {% set label = annotation_quality.computed('coalesce(case when ' ~ is_drawn ~ ' then nullif(' ~ fields.spans.text ~ ", '') end, " ~ answer ~ ')', 'answer') %}
    {% endif %}
    {% do columns.update({
        'label': label,
        'worker_id': annotation_quality.computed(
            'coalesce(' ~ annotation_quality.as_text(fields.annotator) ~ ', ' ~ annotation_quality.as_text(fields.session) ~ ')'
        ) if fields.annotator or fields.session else none,
        'status': annotation_quality.computed('case ' ~ answer ~ " when 'ignore' then 'skipped'" ~ ('' if is_binary else " when 'reject' then 'rejected'") ~ ' end'),
    }) %}
    {{ return({'name': 'Prodigy', 'columns': columns}) }}
{% endmacro %}
