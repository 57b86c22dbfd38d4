{#
    The questions that an export brings with it. A layout lists its `answers`, each with a `name`, a `label` column and
    perhaps a `control_label`, a `status` and a `kind`. One whose `is_main` is false is not taken for the single label.
#}
{% macro may_take_questions() %}
    {% set asked, input = var('aq_questions', none), annotation_quality.input_name('aq_annotations') %}
    {{ return(asked == 'auto' or (asked is none and annotation_quality.is_file(input) and not input.endswith('.parquet'))) }}
{% endmacro %}

{# dbt picks its models before any file is read. So that a plain sheet does not pay for every kind, they are ready unasked only for JSON and XML. #}
{% macro takes_any_kind() %}
    {% set asked, input = var('aq_questions', none), annotation_quality.input_name('aq_annotations') | string | lower %}
    {{ return(asked == 'auto' or (asked is none and input.endswith(('json', 'jsonl', 'json.gz', 'jsonl.gz', 'xml', '*')))) }}
{% endmacro %}

{# What stg_aq__settings found, in the form of aq_questions. #}
{% macro taken_questions() %}
    {% if not execute or not annotation_quality.may_take_questions() %} {{ return({}) }} {% endif %}
    {% set found = annotation_quality.built_relation('stg_aq__settings') %}
    {% set rows = annotation_quality.query_rows('select questions from ' ~ found) if found and 'questions' in annotation_quality.column_names(found) %}
    {{ return(fromjson(rows[0].questions) if rows else {}) }}
{% endmacro %}

{# All questions of these tables with `auto`, or where one table has no single label. Otherwise none. #}
{% macro questions_to_take(tables) %}
    {% set found, takes_all = {}, [var('aq_questions', none) == 'auto'] %}
    {% for table in tables if not annotation_quality.is_answered_queue(table) %}
        {% set chosen = annotation_quality.chosen_columns(table, annotation_quality.setting('aq_columns')) %}
        {% set layout = annotation_quality.recognised_layout(table, chosen) %}
        {% if not layout.answers %} {% do found.setdefault('label', {'kind': 'choice'}) %}
        {% elif not chosen.get('question') and (takes_all[0] or not chosen.get('label')) %}
            {% set answers = annotation_quality.with_kinds(table, layout) %}
            {% set main = answers | selectattr('is_main') | list %}
            {% set has_sets = main | selectattr('kind', 'in', annotation_quality.kinds().items() | selectattr('1.is_set') | map('first') | list) | list and annotation_quality.takes_any_kind() %}
            {% set is_ticks = layout.may_be_ticks and main | rejectattr('is_tick') | list == [] %}
            {% do takes_all.append((main | length != 1 and not is_ticks) or has_sets or layout.is_always_form) %}
            {% for answer in answers if answer.kind not in ['text', 'other'] and found.get(answer.name, {}).get('kind', 'choice') == 'choice' %}
                {% do found.update({answer.name: dict({'kind': answer.kind}, **({'blank': answer.blank} if answer.blank else {}))}) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {% if not takes_all | select | list %} {{ return({}) }} {% endif %}
    {% for name, question in found.items() if question.kind != 'choice' and not annotation_quality.takes_any_kind() %}
        {% do annotation_quality.stop(
            'The export has the questions ' ~ annotation_quality.some_of(found) ~ ', and ' ~ name ~ ' is of the kind ' ~ question.kind
            ~ '. To measure them all, add this line to the vars:\naq_questions: auto\nOr pick one with aq_columns: {label: "its column"}.'
        ) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# The layout's answers, each with the kind that the export tells or else that its values show. #}
{% macro with_kinds(table, layout) %}
    {% set limits, found = annotation_quality.limits(), [] %}
    {% set shapes = {
        'spans': '^\\[ *(\\[ *"?[0-9]|[{].*start(Offset|_offset)?" *:)',
        'boxes': '^\\[? *[{].*"rectanglelabels"', 'ranking': '^\\[? *[{]"ranker"',
        'other': '^\\[? *[{]|^\\[ *\\[',
        'multi_select': '^\\[.*[,\\]].*\\]$|\n',
    } %}
    {% set query %}
        {% for answer in layout.answers %}
            {% set text = "nullif(nullif(%s, '(not asked)'), '(none)')" % annotation_quality.as_text(answer.label) %}
            select
                {{ loop.index }} as place, count({{ text }}) as n, count(distinct {{ text }}) as n_distinct,
                coalesce(avg(length({{ text }})), 0) as mean_length,
                count(case when lower({{ text }}) not in ('true', 'false') then 1 end) as n_words,
                {{ 'count(' ~ answer.rated ~ ')' if answer.rated else 0 }} as n_rating,
                {{ 'count(' ~ answer.paired ~ ')' if answer.paired else 0 }} as n_pairwise
                {% for kind, pattern in shapes.items() %} , count(case when {{ annotation_quality.matches(text, pattern) }} then 1 end) as n_{{ kind }} {% endfor %}
            from {{ layout.get('from') or table.from ~ ' as given' }}
            {{ 'union all' if not loop.last }}
        {% endfor %}
        order by place
    {% endset %}
    {% for seen in annotation_quality.query_rows(query) %}
        {% set answer = layout.answers[loop.index0] %}
        {% set is_text = modules.re.search('(?i)(^|[^a-z])(comments?|feedback|notes?|explanation|rationale)$', answer.name) and layout.answers | length > 1 and not layout.is_always_form
            or seen.n_distinct > limits.min_free_text_share * seen.n | int
            and (seen.n_distinct > limits.min_free_text_labels or seen.mean_length > limits.min_free_text_length) %}
        {% set kind = ('rating' if seen.n_distinct >= limits.min_scale_points else 'choice') if answer.kind == 'score'
            else answer.kind if answer.kind
            else 'spans' if seen.n_spans else 'rating' if seen.n_rating else 'pairwise' if seen.n_pairwise
            else 'boxes' if seen.n_boxes else 'ranking' if seen.n_ranking else 'other' if seen.n_other or not seen.n
            else 'text' if is_text and 2 * seen.n_multi_select < seen.n
            else 'multi_select' if seen.n_multi_select else 'choice' %}
        {% do found.append(dict(answer, kind=kind, is_main=answer.get('is_main', true), is_tick=not seen.n_words)) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# The answers that a reader in aq_lib/readers/platforms has declared. #}
{% macro described_answers(table) %}
    {% set found = [] %}
    {% for name, question in (table.questions or {}).items() %}
        {% set label = annotation_quality.find_column(table, [question.column]) if question.column else annotation_quality.computed(
            'case when ' ~ annotation_quality.find_column(table, ['question']).text ~ ' = ' ~ annotation_quality.literal(name) ~ ' then ' ~ annotation_quality.find_column(table, ['label']).text ~ ' end', name
        ) %}
        {% set control = annotation_quality.find_column(table, ['control.' ~ name]) if table.platform and not name.startswith('control.') %}
        {% do found.append(dict(question, name=name, control_label=control or none, label=label or annotation_quality.computed(annotation_quality.as_string('null'), name))) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# The layout's single label, where the user has named none. With several, they must choose. #}
{% macro only_answer(table, layout) %}
    {% set usable = layout.answers | rejectattr('kind', 'in', ['text', 'other']) | list %}
    {% set main = usable | rejectattr('is_main', 'false') | list or usable %}
    {% if not main %}
        {% do annotation_quality.stop(table.title ~ ' has only answers that cannot be scored, such as free text or polygons: ' ~ annotation_quality.some_of(layout.answers | map(attribute='name')) ~ '. Give a transcript the kind text in aq_questions.') %}
    {% elif main | length > 1 %}
        {% do annotation_quality.stop_for_choice(table, main | map(attribute='label') | list) %}
    {% endif %}
    {{ return(main[0]) }}
{% endmacro %}
