{# Prodigy's db-out. A choice is in `accept`; in a binary recipe, accept or reject is itself the label. #}
{% macro prodigy_layout(table, chosen) %}
    {% set columns = annotation_quality.find_columns(table, {'task_id': ['_task_hash', '_input_hash'], 'submitted_at': ['_timestamp']}) %}
    {% set fields = annotation_quality.find_columns(table, {
        'answer': ['answer'], 'accept': ['accept'], 'view': ['_view_id'], 'reviewed_view': ['view_id'], 'style': ['config.choice_style'],
        'spans': ['spans'], 'regions': ['audio_spans', 'relations'], 'typed': ['user_input'], 'asked': ['label'],
        'annotator': ['_annotator_id'], 'session': ['_session_id'], 'version': ['aq.version'], 'older': ['aq.older'],
    }) %}
    {% if 'task_id' not in columns or not fields.answer %} {{ return(none) }} {% endif %}
    {% set answer = 'lower(trim(' ~ fields.answer.text ~ '))' %}
    {% set answers = [{'name': chosen.label.name or 'label', 'label': chosen.label}] if chosen.get('label') else annotation_quality._prodigy_answers(table, fields) %}
    {% set is_binary = answers and answers[0].label.key == 'answer' %}
    {% set is_review = annotation_quality.as_text(fields.view) ~ " = 'review'" %}
    {% do columns.update({
        'worker_id': annotation_quality.computed('coalesce(' ~ annotation_quality.as_text(fields.annotator) ~ ', ' ~ annotation_quality.as_text(fields.session) ~ ')') if fields.annotator or fields.session else none,
        'status': annotation_quality.computed(
            'case when ' ~ annotation_quality.as_text(fields.version) ~ " = 'copy' or " ~ annotation_quality.as_text(fields.older) ~ " = 'yes' then 'copy in a review' when " ~ answer ~ " = 'ignore' then 'skipped'" ~ ('' if is_binary else ' when ' ~ answer ~ " = 'reject' then 'rejected'")
            ~ ' when ' ~ is_review ~ " then 'expert' end"
        ),
        'sample': annotation_quality.computed('case when ' ~ is_review ~ " then 'targeted' end"),
    }) %}
    {{ return({'name': 'Prodigy', 'columns': columns, 'answers': answers}) }}
{% endmacro %}

{% macro _prodigy_answers(table, fields) %}
    {% set answers = [] %}
    {% if fields.accept %}
        {# Where several options may be ticked, ticking none is an answer. #}
        {% set text = 'coalesce(%s, case when %s = \'multiple\' then \'(none)\' end)' % (annotation_quality.as_text(fields.accept), annotation_quality.as_text(fields.style)) %}
        {% do answers.append({'name': 'accept', 'label': annotation_quality.computed(text, 'accept')}) %}
    {% endif %}
    {# Spans that the annotator drew are an answer, and spans that were only shown are not. #}
    {% set view = "coalesce(nullif(%s, 'review'), %s, '')" % (annotation_quality.as_text(fields.view), annotation_quality.as_text(fields.reviewed_view)) %}
    {% set is_drawn = view ~ " not in ('classification', 'choice', 'ner', 'spans', 'pos', 'dep', 'image', 'audio')" %}
    {% for drawn in [fields.spans, fields.regions] if drawn and run_query('select count(%s) from %s as given where %s' % (annotation_quality.as_text(drawn), table.from, is_drawn))[0][0] %}
        {% do answers.append({'name': drawn.name, 'label': drawn, 'kind': 'other' if drawn.key != 'spans', 'is_main': not fields.accept}) %}
    {% endfor %}
    {% if not answers and (fields.asked or not fields.typed) %}
        {% do answers.append({'name': 'answer', 'label': fields.answer}) %}
    {% endif %}
    {{ return(answers + ([{'name': 'user_input', 'label': fields.typed, 'kind': 'text', 'is_main': false}] if fields.typed else [])) }}
{% endmacro %}
