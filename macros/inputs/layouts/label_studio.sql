{# Label Studio's CSV and JSON-MIN, and its full JSON as readers/platforms/label_studio.py unpacks it. #}
{% macro label_studio_layout(table, chosen) %}
    {% set columns = annotation_quality.find_columns(table, {
        'task_id': ['id'], 'worker_id': ['annotator'], 'submitted_at': ['created_at'], 'duration_seconds': ['lead_time'],
        'worker_kind': ['aq.worker_kind'], 'sample': ['aq.sample'],
    }) %}
    {% set flags = annotation_quality.find_columns(table, {
        'id': ['annotation_id'], 'skip': ['was_cancelled'], 'truth': ['ground_truth'], 'status': ['aq.status'], 'edited': ['updated_at'],
    }) %}
    {% if not (flags.id and columns.task_id and columns.worker_id) %} {{ return(none) }} {% endif %}
    {% set answers = [] %}
    {% if table.questions and not chosen.get('label') %}
        {% do answers.extend(annotation_quality.described_answers(table)) %}
    {% else %}
        {% for column in ([chosen.label] if chosen.get('label') else annotation_quality._studio_fields(table, columns.task_id)) %}
            {% do answers.append(annotation_quality._studio_answer(column)) %}
        {% endfor %}
    {% endif %}
    {% do columns.update({'status': annotation_quality.computed(
        'case when ' ~ annotation_quality.is_true(flags.skip) ~ " then 'skipped' when " ~ annotation_quality.as_text(flags.status) ~ " = 'corrected' then 'corrected' when "
        ~ annotation_quality.is_true(flags.truth) ~ " then 'expert' else " ~ annotation_quality.as_text(flags.status) ~ ' end'
    )}) %}
    {% set layout = {'name': 'Label Studio', 'columns': columns, 'answers': answers} %}
    {# Of a worker's several annotations of a task, the one that they edited last is their answer. #}
    {% if flags.edited and columns.submitted_at and not chosen.get('items') %}
        {% set own = ' over (partition by ' ~ columns.task_id.text ~ ', ' ~ columns.worker_id.text ~ ')' %}
        {% do layout.update({'from': '(select *, case when min(%s)%s != max(%s)%s then %s else %s end as aq_answered_at from %s as given) as given' % (
            flags.edited.text, own, flags.edited.text, own, flags.edited.sql, columns.submitted_at.sql, table.from
        )}) %}
        {% do columns.update({'submitted_at': annotation_quality.input_column(columns.submitted_at.name, 'aq_answered_at', columns.submitted_at.type)}) %}
    {% endif %}
    {{ return(layout) }}
{% endmacro %}

{# CSV and JSON-MIN mix answers with the task's own fields. Those that differ within a task are answers. #}
{% macro _studio_fields(table, task) %}
    {% set system = '^(|id|annotat(or|ion_id).*|(created|updated)_at|lead_time|was_cancelled|ground_truth|agreement|history|_data_.*)$' %}
    {% set fields = [] %}
    {% for column in table.columns if not (modules.re.search(system, column.key) or modules.re.search('^data[.]|[.](choices|text)$', column.name)) %}
        {% do fields.append(column) %}
    {% endfor %}
    {% set answers = annotation_quality.answer_columns(table, task, fields) %}
    {% if fields | length < 2 or annotation_quality.setting('aq_questions') %}
        {{ return(fields) }}
    {% endif %}
    {# A field that is often empty may be a note, beside an answer on which everyone agrees. #}
    {% if not answers or answers | length == 1 and var('aq_questions', none) != 'auto' and run_query(
        'select count(%s) < %s * count(*) and not %s(%s) from %s as given'
        % (annotation_quality.as_text(answers[0]), annotation_quality.limits().min_label_filled_share, annotation_quality.any_true(), annotation_quality.matches(answers[0].text, '^\\[?[{]"(start|choices|taxonomy|rating|number|selected)"'), table.from)
    )[0][0] %}
        {% do annotation_quality.stop_for_choice(table, fields | reject('in', answers) | list + answers) %}
    {% endif %}
    {{ return(answers) }}
{% endmacro %}

{# They wrap an answer in its type, as in [{"rating": 4}] or {"choices": ["a", "b"]}. #}
{% macro _studio_answer(column) %}
    {% set wrapped = '^\\[?[{]"%s": ?%s[}]\\]?$' %}
    {% set rated = annotation_quality.extracted(column.text, wrapped % ('(?:rating|number)', '"?([-0-9.eE+]+)"?')) %}
    {% set paired = annotation_quality.extracted(column.text, wrapped % ('selected', '"([a-z]+)"')) %}
    {% set paths = annotation_quality.replace_all(annotation_quality.extracted(column.text, wrapped % ('taxonomy', '\\[(.*)\\]')), '", ?"', ' / ') %}
    {% set taxonomy = 'coalesce(%s, %s)' % (annotation_quality.extracted(paths, '^\\["([^"]*)"\\]$'), annotation_quality.replace_all(paths, '"\\], ?\\["', '", "')) %}
    {% set text = 'coalesce(%s, %s, %s, %s, %s)' % (rated, paired, taxonomy, annotation_quality.extracted(column.text, wrapped % ('choices', '(\\[.*\\])')), column.text) %}
    {{ return({'name': column.name or 'label', 'label': dict(column, text=text), 'rated': rated, 'paired': paired}) }}
{% endmacro %}
