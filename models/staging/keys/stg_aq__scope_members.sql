-- One row per scope and period whose answers count in it. A scope is what a figure is about: a question over
-- its whole project, or in one period. Another kind of scope is another select here.
with
    periods as (select distinct question_key, period_key from {{ ref('stg_aq__calendar') }}),

    members as (
        select question_key, period_key, true as is_whole_project, cast(null as integer) as own_period_key
        from periods
        union all
        select question_key, period_key, false, period_key
        from periods
    )

select
    cast(dense_rank() over (order by question_key, own_period_key nulls first) as integer) as scope_key,
    members.*
from members
