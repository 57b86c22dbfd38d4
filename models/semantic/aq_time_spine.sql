-- One row per day from the first period to the last, for MetricFlow.
with days as ({{ dbt.date_spine('day', "cast('2000-01-01' as date)", "cast('2050-01-01' as date)") }})

select cast(date_day as date) as date_day
from days
where
    date_day between (select min(period_start) from {{ ref('aq_scorecard') }}) and (
        select max(period_start) + 31 from {{ ref('aq_scorecard') }}
    )
