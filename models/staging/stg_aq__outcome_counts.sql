-- One row per project and outcome.
with
    counted as (
        select project_key, outcome, count(*) as n
        from {{ ref('stg_aq__outcomes') }}
        group by project_key, outcome
    )

select calendar.project, counted.outcome, counted.n
from counted
inner join {{ ref('stg_aq__calendar') }} as calendar on counted.project_key = calendar.period_key
