{#
    The first layout that recognises the table. Each macro in layouts/ takes the table and the columns that
    the user chose, and returns none or a `name` and `columns`. It may add `from`, `date_order`, a `doubt`, and the `answers`
    that exports.sql describes.
#}
{% macro recognised_layout(table, chosen) %}
    {% set own = annotation_quality.own_layout(table, {}).columns %}
    {% set has_our_names = own.task_id and own.worker_id and own.label and not table.questions %}
    {% for layout in [annotation_quality.wide_layout, annotation_quality.counts_layout, annotation_quality.described_layout] + ([] if has_our_names else [ annotation_quality.toloka_layout, annotation_quality.mturk_layout,
        annotation_quality.crowdflower_layout, annotation_quality.prodigy_layout, annotation_quality.label_studio_layout, ]) + [annotation_quality.own_layout] %}
        {% set found = layout(table, chosen) %}
        {% if found %}
            {{ return(annotation_quality.with_items(table, found, chosen['items']) if chosen.get('items') else found) }}
        {% endif %}
    {% endfor %}
{% endmacro %}

{# The table's layout, with the user's choices in place of its own. #}
{% macro layout_columns(table, chosen, find_layout, answer=none) %}
    {% set layout = (find_layout or annotation_quality.recognised_layout)(table, chosen) %}
    {% if not layout %}
        {% do annotation_quality.stop_for_missing(table, "for this platform's worker id", 'Is it the right export?') %}
    {% endif %}
    {% set columns = dict(chosen, **layout.columns) %}
    {% set answer = answer or (annotation_quality.only_answer(table, layout) if layout.answers else {}) %}
    {% for name in ['label', 'control_label', 'status'] if answer.get(name) %}
        {% do columns.update({name: answer[name]}) %}
    {% endfor %}
    {% for name, column in chosen.items() if name != 'label' and not (name == 'task_id' and chosen.get('items')) %}
        {% do columns.update({name: column}) %}
    {% endfor %}
    {% do columns.update(label=columns.get('label') or annotation_quality.no_label(table)) %}
    {% for name in ['task_id', 'worker_id', 'label'] if not columns.get(name) %}
        {% do annotation_quality.stop_for_missing(
            table, name, 'Name the right one with aq_columns: {' ~ name ~ ': "its name"}'
            ~ ('. If each row is a task, write {task_id: aq_row}' if name == 'task_id' and table.place_columns else '')
            ~ ('.' if columns.get('worker_id') else '. For one column per rater, write aq_columns: {raters: [first, second]}' ~ (', and for one file per rater, {worker_id: aq_file}.' if table.place_columns else '.'))
        ) %}
    {% endfor %}
    {% if modules.re.search('\\[|^(struct|map|array|object)', columns.label.type) and not annotation_quality.uses_kinds('is_set', true) %}
        {% do annotation_quality.stop(
            table.title ~ ': ' ~ columns.label.name ~ ' holds lists or objects, which are not single labels. '
            ~ 'For lists of options, set aq_questions: {' ~ columns.label.name ~ ': {kind: multi_select} }.'
        ) %}
    {% endif %}
    {{ return(dict(layout, columns=columns, source=layout.get('from') or table.from ~ ' as given')) }}
{% endmacro %}

{# The same of a whole form: a row for each question that a row of the table answers, and the slices' columns. #}
{% macro form_layout(table, chosen) %}
    {% set export = annotation_quality.recognised_layout(table, chosen) %}
    {% set questions = {} if chosen.get('question') else annotation_quality.question_columns(table, chosen, export) %}
    {% set first = questions.values() | first | default({'chosen': chosen}) %}
    {% set layout = annotation_quality.layout_columns(table, first.chosen, none, first.answer) %}
    {% set taken = questions.values() | map(attribute='label') | map(attribute='name') | list + [layout.columns.label.name] %}
    {% do layout.update({'left_out': (export.answers or []) | rejectattr('label.name', 'in', taken) | map(attribute='name') | list + (table.left_out or [])}) %}
    {% if questions | length > 1 %}
        {% do layout.update({'silence': annotation_quality.silence_of_row(questions)}) %}
        {% for name in ['label', 'control_label', 'status'] %}
            {% do layout.columns.update({name: annotation_quality.column_of_question(dict(zip(questions, questions.values() | map(attribute=name))))}) %}
        {% endfor %}
        {% do layout.update({'source': layout.source ~ annotation_quality.joined_to_questions(questions), 'question': 'questions.aq_question'}) %}
    {% elif questions %}
        {% do layout.columns.update({'control_label': first.control_label}) %}
        {% do layout.update({'question': annotation_quality.as_string(annotation_quality.literal(questions | first))}) %}
    {% else %}
        {% do layout.update({'question': annotation_quality.as_question(chosen.question) if chosen.get('question') else annotation_quality.as_string("'label'")}) %}
    {% endif %}
    {% do annotation_quality.add_slices(table, layout) %}
    {% do layout.columns.setdefault('task_content', none if chosen.get('system') else annotation_quality.content_column(table, layout.columns)) %}
    {{ return(layout) }}
{% endmacro %}

{# An answered queue need not have these columns. A delivery may also go by one of our names, such as `batch`. #}
{% macro add_slices(table, layout, may_lack=false) %}
    {% for ours, theirs in annotation_quality.slice_columns().items() %}
        {% set found = [] %}
        {% for name in (annotation_quality.setting(theirs) if ours == 'delivery' else [theirs]) %}
            {% set own = annotation_quality.find_column(table, [name]) or (layout.columns.get(name) if ours == 'delivery') %}
            {% do found.append(own if own or may_lack else annotation_quality.named_columns(table, name, 'Correct %s.' % (theirs if ours == 'delivery' else 'aq_slices'))[0]) %}
        {% endfor %}
        {% do layout.columns.update({ours: annotation_quality.combined(found | select | list)}) %}
    {% endfor %}
{% endmacro %}

{# What a task shows, against which its id is checked. Beside the offsets of a span, `text` is the span's own. #}
{% macro content_column(table, columns) %}
    {% set names = ['aq_content'] + ['text', 'data_text', 'input_text', 'sentence', 'content', 'image_url'] * (not annotation_quality.asks_kind('spans')) %}
    {% set found, used = [columns.get('task_text')], columns.values() | select | map(attribute='text') | join(' ') %}
    {% for name in names %}
        {% for column in table.columns if column.key == name and column.text not in used %}
            {% do found.append(column) %}
        {% endfor %}
    {% endfor %}
    {{ return(found | select | first | default(none)) }}
{% endmacro %}

{# One table of annotations as a select of our columns: text, but for the two times, whose text stands beside them. #}
{% macro mapped_annotations(table, choices, find_layout=none) %}
    {% set is_queue = not find_layout and annotation_quality.is_answered_queue(table) %}
    {% set chosen = {} if is_queue else annotation_quality.chosen_columns(table, choices) %}
    {% set layout = annotation_quality.layout_columns(table, chosen, find_layout) if find_layout else annotation_quality.queue_layout(table) if is_queue else annotation_quality.form_layout(table, chosen) %}
    {% set columns = layout.columns %}

    {% do annotation_quality.stop_on_unclear_numbers(table, columns.get('duration_seconds')) %}
    {% set times = {'started_at': columns.get('started_at'), 'submitted_at': columns.get('submitted_at')} %}
    {% set is_day_first = annotation_quality.day_first(dict(table, source=layout.source), times.values() | select | list, layout.get('date_order')) %}
    {% set selected %}
        {{ annotation_quality.literal(layout.name ~ (', label in ' ~ columns.label.name if columns.label.name not in ['', 'label'] else '') ~ ('; left out: ' ~ annotation_quality.some_of(layout.left_out) if layout.left_out)) }}
        as layout,
        {{ annotation_quality.literal(layout.get('doubt')) }} as doubt,
        {{ annotation_quality.as_text(columns.get('task_content')) }} as task_content,
        {{ table.file }} as file,
        {% if layout.question %}
            {{ layout.question }} as question,
            {{ annotation_quality.as_name(columns.get('system')) }} as system_id,
            {{ layout.silence or annotation_quality.as_string('null') }} as silence,
            {{ annotation_quality.kind_columns(table, layout.question, not is_queue) }}
            {% for name in annotation_quality.slice_columns() %}
                coalesce({{ annotation_quality.as_name(columns.get(name)) }}, '(none)') as {{ name }},
            {% endfor %}
        {% endif %}
        {% for name, column in times.items() %}
            {{ annotation_quality.as_time(column, is_day_first) }} as {{ name }},
            {{ annotation_quality.as_measure(none if column and annotation_quality.is_typed_time(column) else column) }}
            as written_{{ name }},
        {% endfor %}
        {% for name in annotation_quality.annotation_columns() if name not in times %}
            {% set read = annotation_quality.as_measure if name in ['round', 'duration_seconds'] else annotation_quality.as_name %}
            {{ annotation_quality.task_of(read(columns.get(name)), name == 'task_id' and columns.get('system')) }}
            as {{ annotation_quality.column_name(name) }}{{ ',' if not loop.last }}
        {% endfor %}
    {% endset %}
    select {{ annotation_quality.groupings(table, layout, selected) if layout.question }} {{ selected }}
    from {{ layout.source }}
    {# An export's row for a model, or for one question, says nothing of the other questions. #}
    {% if layout.is_long %} where {{ columns.label.text }} is not null
    {% elif table.platform and columns.worker_kind %}
        where {{ columns.label.text }} is not null or coalesce({{ columns.worker_kind.text }}, '') != 'model'
    {% endif %}
{% endmacro %}
