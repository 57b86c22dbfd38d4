-- One row per scope of a slice's value, and combination of slice values that counts in it.
-- Its scope keys follow those of the periods.
{% set aq = annotation_quality %}
{{ config(enabled=aq.slice_columns() | length > 0) }}
{% set columns = aq.slice_columns() %}

with
    combinations as (
        select
            cast(
                row_number() over (order by project, question, {{ columns | join(', ') }}) as integer
            ) as slice_key,
            *
        from (select distinct project, question, {{ columns | join(', ') }} from {{ aq.rows() }}) as written
    ),

    members as (
        {% for column, name in columns.items() %}
            select
                combinations.*,
                {{ loop.index }} as slice_number,
                {{ aq.as_string(aq.literal(name)) }} as slice,
                {{ aq.lower_case(column) }} as match_text,
                -- Spellings that differ in case are one value.
                min({{ column }}) over (partition by project, {{ aq.lower_case(column) }}) as slice_value
            from combinations {{ 'union all' if not loop.last }}
        {% endfor %}
    )

select
    cast(
        used.last_key
        + dense_rank() over (order by questions.question_key, slice_number, match_text) as integer
    ) as scope_key,
    questions.question_key,
    members.*
from members
inner join
    {{ aq.questions() }} as questions
    on members.project = questions.project
    and members.question = questions.question
cross join (select max(period_key) as last_key from {{ ref('stg_aq__calendar') }}) as used
