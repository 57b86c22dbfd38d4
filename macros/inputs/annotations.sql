{% macro annotation_columns() %}
    {{ return([
        'project', 'task_id', 'worker_id', 'label', 'control_label', 'batch', 'round', 'status', 'assignment_id',
        'started_at', 'submitted_at', 'duration_seconds', 'worker_kind', 'sample',
    ]) }}
{% endmacro %}


{# The columns that aq_columns picks from a table. A name mapped to null is switched off. #}
{% macro chosen_columns(table, choices) %}
    {% set chosen = {} %}
    {% for ours, theirs in choices.items() %}
        {% if ours not in annotation_quality.annotation_columns() %}
            {% do annotation_quality.stop(
                'aq_columns maps ' ~ ours ~ ', which is not one of our names: ' ~ annotation_quality.annotation_columns() | join(', ') ~ '.'
            ) %}
        {% endif %}
        {% set columns = [] %}
        {% for name in ([] if theirs is none else theirs if theirs is sequence and theirs is not string else [theirs]) %}
            {% do columns.append(
                annotation_quality.find_column(table, [name]) or annotation_quality.stop_for_missing(table, name, 'Correct aq_columns.')
            ) %}
        {% endfor %}
        {% if ours in ['label', 'control_label'] and columns | length > 1 %}
            {% do annotation_quality.stop('aq_columns maps ' ~ ours ~ ' to several columns. Name one, and run once for each question.') %}
        {% endif %}
        {% do chosen.update({ours: annotation_quality.combined(columns)}) %}
    {% endfor %}
    {{ return(chosen) }}
{% endmacro %}


{# One table of annotations as a select of our columns: text, but for the two times. #}
{% macro mapped_annotations(table, choices) %}
    {% set chosen = annotation_quality.chosen_columns(table, choices) %}
    {% set layout = annotation_quality.toloka_layout(table, chosen) or annotation_quality.own_layout(table, chosen) %}
    {% set columns = dict(layout.columns, **chosen) %}
    {% for name in ['task_id', 'worker_id', 'label'] if not columns.get(name) %}
        {% do annotation_quality.stop_for_missing(table, name, 'Name the right one with aq_columns: {' ~ name ~ ': "its name"}.') %}
    {% endfor %}

    {% set times = ['started_at', 'submitted_at'] %}
    select
        {{ annotation_quality.literal(layout.name) }} as layout,
        {% for name in annotation_quality.annotation_columns() %}
            {{ (annotation_quality.as_time if name in times else annotation_quality.as_text)(columns.get(name)) }} as {{ name }},
        {% endfor %}
        case
            when false then cast(null as string)
            {% for name in times if columns.get(name) and not columns[name].type.startswith(('timestamp', 'date')) %}
                {% set text = annotation_quality.as_text(columns[name]) %}
                when {{ text }} is not null and {{ annotation_quality.as_time(columns[name]) }} is null
                then {{ annotation_quality.literal(table.title ~ ': ' ~ columns[name].name ~ ' holds "') }} || {{ text }}
                    || '", which is not a time. Write it as 2026-01-31 09:30:00, or leave the column out with aq_columns: { {{- name }}: null}.'
            {% endfor %}
        end as fault
    from {{ table.from }} as given
{% endmacro %}


{# The one column that can hold the label. With several, the user must choose. #}
{% macro only_candidate(table, candidates) %}
    {% if candidates | length > 1 %}
        {% do annotation_quality.stop(
            table.title ~ ' has several answer columns: ' ~ candidates | map(attribute='name') | join(', ')
            ~ '. Choose one by adding aq_columns: {label: ' ~ tojson(candidates[0].name) ~ '} to the vars.'
        ) %}
    {% endif %}
    {{ return(candidates | first | default(none)) }}
{% endmacro %}
