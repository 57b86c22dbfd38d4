{# What the user picks with aq_columns, and the help they get when they must pick. #}
{% macro listed(names) %}
    {{ return([] if names is none else names if names is sequence and names is not string else [names]) }}
{% endmacro %}

{# Our names mapped to the chosen columns. A name mapped to null is switched off; `raters`, `items` and `counts` stay lists. #}
{% macro chosen_columns(table, choices) %}
    {% set chosen = {} %}
    {% set names = annotation_quality.annotation_columns() + ['cluster', 'system', 'raters', 'items', 'counts', 'question'] %}
    {% for ours, theirs in choices.items() %}
        {% if ours not in names %}
            {% do annotation_quality.stop('aq_columns maps ' ~ ours ~ ', which is not one of our names: ' ~ names | join(', ') ~ '.') %}
        {% endif %}
        {% set columns = annotation_quality.named_columns(table, theirs, 'Correct aq_columns.') %}
        {% if ours in ['raters', 'items', 'counts'] %} {% do chosen.update({ours: columns}) %}
        {% elif ours in ['label', 'control_label'] and columns | length > 1 %}
            {% do chosen.update({ours: annotation_quality.ticked(columns, 'multi_select' in annotation_quality.written_questions().values() | map(attribute='kind'))}) %}
        {% else %} {% do chosen.update({ours: annotation_quality.combined(columns)}) %}
        {% endif %}
    {% endfor %}
    {{ return(chosen) }}
{% endmacro %}

{% macro named_columns(table, names, fix) %}
    {% set columns = [] %}
    {% for name in annotation_quality.listed(names) %}
        {% set column = annotation_quality.find_column(table, [name]) %}
        {% set found = [dict(column, chosen_as=name)] if column else [] %}
        {% if not column and '*' in name | string %}
            {% set pattern = '(?i)' ~ modules.re.escape(name).replace('\\*', '.+') %}
            {% for each in table.columns if modules.re.fullmatch(pattern, each.name) %}
                {% do found.append(dict(each, chosen_as=each.name)) %}
            {% endfor %}
        {% endif %}
        {% if not found %} {% do annotation_quality.stop_for_missing(table, name, fix) %} {% endif %}
        {% do columns.extend(found) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# A label from one true-or-false column per option, with a line for each tick. Any other value is marked, to be refused. #}
{% macro ticked(columns, is_multi_select) %}
    {% set options = [] %}
    {# An option's name is what sets its header apart: `cat` in Answer.cat.on beside Answer.dog.on. #}
    {% set parts = [] %}
    {% for column in columns %}
        {% do parts.extend(column.name.split('.') | unique(case_sensitive=true)) %}
    {% endfor %}
    {% for column in columns %}
        {% set own = [] %}
        {% for part in column.name.split('.') if parts.count(part) < columns | length %}
            {% do own.append(part) %}
        {% endfor %}
        {% set value = 'lower(trim(' ~ column.text ~ '))' %}
        {% do options.append(
            'case when ' ~ annotation_quality.is_true(column) ~ ' then ' ~ annotation_quality.literal(own | join('.') or column.name)
            ~ ' when ' ~ value ~ " not in ('', 'false', 'f', '0', '0.0', 'no', 'off', 'falsch', 'faux') then " ~ annotation_quality.literal('(not a tick) ' ~ column.name ~ ' holds ' if is_multi_select else column.name ~ '\n') ~ ' || ' ~ value ~ ' end'
        ) %}
    {% endfor %}
    {{ return(dict(annotation_quality.computed(annotation_quality.joined_texts('\n', options)), ticks=columns, is_multi_select=is_multi_select)) }}
{% endmacro %}

{% macro stop_for_choice(table, candidates) %}
    {% do annotation_quality.stop(
        table.title ~ ': the label could be in ' ~ annotation_quality.some_of(candidates | map(attribute='name'))
        ~ '. Say which by adding a line such as this to the vars:\naq_columns: {label: ' ~ tojson(candidates[0].name) ~ '}'
        ~ '\nIf each option has a true-or-false column of its own, list them all as the label. If they are several questions, set aq_questions: auto.'
    ) %}
{% endmacro %}

{# The columns that differ between the rows of some task. A task's own fields never do, so these are answers. #}
{% macro answer_columns(table, task, columns) %}
    {% set found = [] %}
    {% if columns %}
        {% set query %}
            select {% for column in columns %}{{ annotation_quality.any_true() }}(differs_{{ loop.index }}) as differs_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
            from (
                select
                    {% for column in columns %}
                        min(coalesce({{ column.text }}, '')) != max(coalesce({{ column.text }}, '')) as differs_{{ loop.index }}{{ ',' if not loop.last }}
                    {% endfor %}
                from {{ table.from }} as given
                group by {{ task.text }}
            ) as tasks
        {% endset %}
        {% for differs in run_query(query)[0] %}
            {% if differs %} {% do found.append(columns[loop.index0]) %} {% endif %}
        {% endfor %}
    {% endif %}
    {{ return(found) }}
{% endmacro %}
