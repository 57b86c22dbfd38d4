{# Small selects that several models share. #}
{# One result of a Python model, which stacks several in its table. #}
{% macro part(model, name) %}
    {{ return("(select * from %s where part = '%s')" % (ref(model), name)) }}
{% endmacro %}

{# One row per answer to a question, as it is written. #}
{% macro rows() %}
    {{ return(ref('stg_aq__gathered_rows' if annotation_quality.gathers_rows() else 'stg_aq__rows')) }}
{% endmacro %}

{% macro gathers_rows() %}
    {{ return(annotation_quality.uses_kind('pairwise') or annotation_quality.uses_kinds('is_set', true)) }}
{% endmacro %}

{# The columns of those rows that depend on the settings. #}
{% macro carried_columns() %}
    {% set groupings = annotation_quality.grouping_columns() %}
    {{ return(annotation_quality.slice_columns() | list + ['system_id'] * annotation_quality.has_systems() + annotation_quality.kind_column_names() + groupings + groupings | map('replace', 'grouping', 'name') | list) }}
{% endmacro %}

{# Whose words such a row is in. aq_lib/vocabulary/sources.py has the same names. #}
{% macro giver() %}
    {{ return("case when is_model then 'judge ' || coalesce(worker_id, '') when is_expert then 'expert' else '' end") }}
{% endmacro %}

{# One row per project and question. Each is measured apart, and later models know it by its key. #}
{% macro questions() %}
    {{ return('(select distinct question_key, project, question, kind, is_choice from %s)' % ref('stg_aq__calendar')) }}
{% endmacro %}

{% macro periods() %}
    {{ return('(select distinct project, question, period_key, period, period_start from %s)' % ref('stg_aq__calendar')) }}
{% endmacro %}

{# Whether a row's question has one label for an answer, so that SQL scores it. #}
{% macro is_choice(key='question_key') %}
    {{ return('%s in (select question_key from %s where is_choice)' % (key, ref('stg_aq__calendar')) if annotation_quality.uses_kinds('is_choice', false) else 'true') }}
{% endmacro %}

{# One row per control task and worker: the answer that is scored. #}
{% macro control_answers() %}
    {{ return("(select * from %s where outcome = 'control')" % ref('stg_aq__outcomes')) }}
{% endmacro %}

{# One row per task and worker who answered it from the relabel queue. #}
{% macro targeted_votes() %}
    {{ return('(select distinct question_key, task_key, worker_key from %s where is_targeted)' % ref('stg_aq__answers')) }}
{% endmacro %}

{# Every label and set with a key. #}
{% macro keyed_labels() -%}
    (
        select question_key, label_key, label, match_text, position, is_declared, is_in_set
        from {{ annotation_quality.part('stg_aq__vocabulary', 'labels') }} as labels
        {% if annotation_quality.uses_kinds('is_set', true) %}
            union all
            select question_key, label_key, label, match_text, null, false, false
            from {{ ref('stg_aq__sets') }}
        {% endif %}
    )
{%- endmacro %}

{# What each written pair of label and control label from this source stands for. #}
{% macro meanings(source) -%}
    {%- set has_sets = annotation_quality.uses_kinds('is_set', true) -%}
    (
        select distinct
            written.project,
            written.question,
            written.label,
            written.control_label,
            written.giver,
            meant.set_aside_as,
            {{ 'coalesce(meant.label_key, given.label_key)' if has_sets else 'meant.label_key' }}
            as label_key,
            {{ 'coalesce(meant.control_key, accepted.label_key)' if has_sets else 'meant.control_key' }}
            as control_key
        from {{ ref('stg_aq__spellings') }} as written
        inner join
            {{ annotation_quality.part('stg_aq__vocabulary', 'meanings') }} as meant
            on written.spelling_key = meant.spelling_key
        {% for name, text in [('given', 'match_text'), ('accepted', 'control_match_text')] if has_sets %}
            left join
                {{ ref('stg_aq__sets') }} as {{ name }}
                on meant.question_key = {{ name }}.question_key
                and meant.{{ text }} = {{ name }}.match_text
        {% endfor %}
        where written.source = '{{ source }}'
    )
{%- endmacro %}

{# A number from 0 to 16 ** 10, drawn by a hash so that it is the same in every build and on every engine. #}
{% macro draw(digest, nth=0) %}
    {{ return(annotation_quality.hex_number('substr(%s, %s, 10)' % (digest, 10 * nth + 1))) }}
{% endmacro %}

{#
A select of stg_aq__tallies. It counts `rows` per question, and per value of the columns in `by`. The keywords give SQL for the
columns that this fact has. `question` names the columns that tell the questions apart.
#}
{% macro fact(fact, rows, by=none, question='question_key') %}
    {% set keys = question.split(', ') %}
    {% set given = dict(zip(keys, keys), n='count(*)') %}
    {% set columns = ["'%s' as fact" % fact] %}
    {% for name, default in {'question_key': 'null', 'n': 0, 'n_among': 0, 'n_all': 0, 'project': 'null', 'question': 'null', 'name': "''", 'example': "''"}.items() %}
        {% set value = kwargs.get(name, given.get(name, default)) %}
        {% do columns.append(('cast(%s as bigint)' % value if name == 'question_key' or name[:2] in ['n', 'n_'] else annotation_quality.as_string(value)) ~ ' as ' ~ name) %}
    {% endfor %}
    {{ return('select %s from %s group by %s' % (columns | join(', '), rows, (keys + [by]) | select | join(', '))) }}
{% endmacro %}

{# These columns of one table, for a mart. Its contract puts them in order. #}
{% macro columns(table, names) %}
    {{ return(table ~ '.' ~ names.split() | join(', ' ~ table ~ '.')) }}
{% endmacro %}

{# What a row keeps from stg_aq__answers to stg_aq__outcomes, beside its round and its outcome. #}
{% macro answer_keys() %}
    {{ return('question_key, period_key, slice_key, task_key, worker_key, label_key, control_key, answered_at, seconds, page_key, is_approved, is_picked, n_rows') }}
{% endmacro %}
