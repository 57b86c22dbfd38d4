{# Repeats each row, which has a period_key, for every scope that it counts in. #}
{% macro in_scopes(rows) -%}
    (
        select counted.*, members.scope_key, members.is_whole_project
        from {{ rows }} as counted
        inner join {{ ref('stg_aq__scope_members') }} as members on counted.period_key = members.period_key
    )
{%- endmacro %}


{# An aggregate: the period of the earliest row. Keys order the rows that have no time. #}
{% macro first_period(time) -%}
    {{ annotation_quality.earliest_key('period_key', 'coalesce(' ~ time ~ ", cast('9999-01-01' as timestamp))") }}
{%- endmacro %}


{# The same for rows of tasks or of control answers, which also count in slices. A task is in that of each vote. #}
{% macro in_all_scopes(rows, is_per_task=true) -%}
    {%- if not annotation_quality.slice_columns() -%} {{ annotation_quality.in_scopes(rows) }}
    {%- else -%}
        (
            select *
            from {{ annotation_quality.in_scopes(rows) }} as in_periods
            union all
            select counted.*, members.scope_key, false
            from {{ rows }} as counted
            {% if is_per_task %}
                inner join
                    (
                        select distinct scope_key, task_key, round from {{ ref('int_aq__slice_labels') }}
                    ) as members
                    on counted.task_key = members.task_key
                    and counted.round = members.round
            {% else %}
                inner join
                    {{ ref('stg_aq__slice_members') }} as members on counted.slice_key = members.slice_key
            {% endif %}
        )
    {%- endif -%}
{%- endmacro %}


{# The scopes that have metrics: those that are reported, and the slices' values. #}
{% macro measured_scopes() -%}
    (
        select scope_key, question_key, kind
        from {{ ref('int_aq__scopes') }}
        {% if annotation_quality.slice_columns() %}
            union all
            select distinct members.scope_key, members.question_key, questions.kind
            from {{ ref('stg_aq__slice_members') }} as members
            inner join
                {{ ref('stg_aq__questions') }} as questions on members.question_key = questions.question_key
        {% endif %}
    )
{%- endmacro %}
