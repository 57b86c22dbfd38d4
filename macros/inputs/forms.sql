{# A form has a column per question (wide), or a row per question and a column that names it (long). #}
{% macro is_long_form() %}
    {{ return(annotation_quality.listed(annotation_quality.setting('aq_columns').get('question')) | length > 0) }}
{% endmacro %}

{# The label and the control label of each question that has columns of its own, in a table of annotations. #}
{% macro question_columns(table, chosen, export) %}
    {% set questions, found = annotation_quality.declared_questions(), {} %}
    {% if questions | length > 1 and (chosen.get('raters') or chosen.get('items')) %}
        {% do annotation_quality.stop('A sheet with a column per rater or item holds one question in a row. Name the column that says which with aq_columns: {question: "its name"}.') %}
    {% endif %}
    {% set answers = {} %}
    {% for answer in export.answers or [] %}
        {% do answers.update({annotation_quality.header_key(answer.name): answer}) %}
    {% endfor %}
    {% set is_taken = not annotation_quality.setting('aq_questions') %}
    {% for name, question in questions.items() if not is_taken or annotation_quality.header_key(name) in answers or (name == 'label' and not answers) %}
        {% set answer = answers.get(annotation_quality.header_key(question.get('column') or name)) %}
        {% if name == '*' and questions | length > 1 %}
            {% do annotation_quality.stop('aq_questions has the key "*", which needs a row per question. Name the column that says which with aq_columns: {question: "its name"}.') %}
        {% endif %}
        {% set is_usual_label = (is_taken or questions | length == 1) and (name in ['label', '*'] or chosen | select('in', ['label', 'raters', 'items', 'counts']) | list) %}
        {% set written = question.get('column') or (none if is_usual_label else name) %}
        {% set own = dict(chosen) %}
        {% if written and not answer %}
            {% set has_ticks = question.kind == 'multi_select' %}
            {% do own.update({'label': annotation_quality.answer_column(table, written, has_ticks, 'Give the question ' ~ name ~ ' its column in aq_questions.')}) %}
        {% endif %}
        {% set columns = annotation_quality.layout_columns(table, own, none, answer).columns %}
        {% set header = columns.label.name or name %}
        {% set control = annotation_quality.answer_column(table, question.control, question.kind == 'multi_select', 'Correct the control of ' ~ name ~ ' in aq_questions.') if question.get('control')
            else annotation_quality.find_column(table, ['control_' ~ header, header ~ '_control', header ~ '_control_label']) or columns.get('control_label') %}
        {% for other, taken in found.items() if control and taken.control_label and taken.control_label.text == control.text %}
            {% do annotation_quality.stop(
                table.title ~ ': ' ~ control.name ~ ' could hold the control labels of ' ~ other ~ ' or of ' ~ name
                ~ '. Give each question a column such as control_' ~ name ~ ', and set aq_columns: {control_label: null}.'
            ) %}
        {% endfor %}
        {% do found.update({'label' if name == '*' else name: {'label': columns.label, 'control_label': control, 'chosen': own, 'answer': answer, 'status': columns.get('status')}}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# One column, or a list of true-or-false ones. #}
{% macro answer_column(table, names, is_multi_select, fix) %}
    {% set columns = annotation_quality.named_columns(table, names, fix) %}
    {{ return(annotation_quality.ticked(columns, is_multi_select) if columns | length > 1 else columns[0]) }}
{% endmacro %}

{# After a table: a row for each of these questions, named in `questions.aq_question`. #}
{% macro joined_to_questions(names) %}
    {{ return(' cross join (' ~ annotation_quality.constant_rows({'aq_question': 'string'}, names | batch(1) | list) ~ ') as questions') }}
{% endmacro %}

{# Of a column or none per question: the column of the row's own question. #}
{% macro column_of_question(columns) %}
    {% set cases = [] %}
    {% for name, column in columns.items() if column %}
        {% do cases.append('when ' ~ annotation_quality.literal(name) ~ ' then ' ~ column.text) %}
    {% endfor %}
    {{ return(annotation_quality.computed('case questions.aq_question ' ~ cases | join(' ') ~ ' end') if cases else none) }}
{% endmacro %}

{# A column of questions' names, in the spelling of aq_questions where only the case differs. #}
{% macro as_question(column) %}
    {% set text, cases = annotation_quality.as_name(column), [] %}
    {% for name in annotation_quality.declared_questions() if name != '*' %}
        {% do cases.append('when ' ~ annotation_quality.literal(name | lower) ~ ' then ' ~ annotation_quality.literal(name)) %}
    {% endfor %}
    {{ return('case %s %s else %s end' % (annotation_quality.lower_case(text), cases | join(' '), text) if cases else text) }}
{% endmacro %}

{# An answer as written. An empty one is '' or, where the question takes it for an answer, '(none)'. #}
{% macro or_blank(label, question) -%}
    coalesce(
        {{ label }},
        case
            when {{ annotation_quality.per_question(question, 'blank') }} = 'answer' then '(none)' else ''
        end
    )
{%- endmacro %}

{# SQL for what a row says beside a blank: 'answered' if a question that needs an answer has one, and 'silent' if none has any. #}
{% macro silence_of_row(questions) %}
    {% set declared, needed, all = annotation_quality.declared_questions(), [], [] %}
    {% for name, question in questions.items() %}
        {% set text = "nullif(%s, '(not asked)')" % annotation_quality.as_text(question.label) %}
        {% do all.append(text) %}
        {% do needed.append(text) if declared.get(name, {}).get('blank') == 'missing' %}
    {% endfor %}
    {{ return("case when coalesce(%s, null) is not null then 'answered' when coalesce(%s) is null then 'silent' end" % (needed | join(', '), all | join(', ')) if 0 < needed | length < all | length else none) }}
{% endmacro %}

{# The columns that pairs, spans and boxes have beside their answer, as far as those kinds are in use. #}
{% macro kind_column_names() %}
    {{ return(['left_item', 'right_item'] * annotation_quality.uses_kind('pairwise') + ['span_start', 'span_end', 'span_piece'] * annotation_quality.uses_kinds('is_placed', true)) }}
{% endmacro %}

{# Those columns of a table, each followed by a comma. `question` is SQL, or none where there is one question. #}
{% macro kind_columns(table, question, must_exist) %}
    {% set sources = {
        'left_item': ('pairwise', 'left', ['left_item', 'left', 'model_a']),
        'right_item': ('pairwise', 'right', ['right_item', 'right', 'model_b']),
        'span_start': ('spans', 'start', ['span_start', 'start', 'start_offset']),
        'span_end': ('spans', 'end', ['span_end', 'end', 'end_offset']),
        'span_piece': ('spans', 'piece', ['span_text', 'text']),
    } %}
    {% for ours in annotation_quality.kind_column_names() %}
        {% set kind, key, usual = sources[ours] %}
        {% set read = annotation_quality.as_name if kind == 'pairwise' else annotation_quality.if_padded if key == 'piece' else annotation_quality.as_measure %}
        case
            {% for name, asked in annotation_quality.declared_questions().items() if (asked.kind == kind and asked.get(key, '') is not none) or (asked.kind == 'boxes' and key in ['start', 'end']) %}
                {% set named = annotation_quality.listed(asked.get(key)) %}
                {% if must_exist %}
                    {% do annotation_quality.named_columns(table, named, 'Correct the ' ~ key ~ ' of ' ~ name ~ ' in aq_questions.') %}
                {% endif %}
                when
                    {{ 'true' if not question else annotation_quality.per_question(question, 'name') ~ ' = ' ~ annotation_quality.literal(name) }}
                then
                    {{ annotation_quality.box_corner(table, asked, key == 'end', must_exist) if asked.kind == 'boxes' else read(annotation_quality.find_column(table, named + usual)) }}
            {% else %} when false then {{ annotation_quality.as_string('null') }}
            {% endfor %}
        end as {{ ours }},
    {% endfor %}
{% endmacro %}

{# A select list of these columns, with SQL in place of some. #}
{% macro replacing(columns, changes) -%}
    {%- for name in columns %}
        {{ changes[name] ~ ' as ' if name in changes }}{{ name }}{{ ',' if not loop.last }}
    {% endfor -%}
{%- endmacro %}
