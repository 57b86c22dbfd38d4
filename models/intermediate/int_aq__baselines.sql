-- One row per period and each of the periods before it that it is compared with.
{{ config(materialized='view') }}

select
    later.project,
    later.period_key,
    later.period,
    earlier.period_key as baseline_key,
    earlier.period as baseline_period
from {{ ref('int_aq__periods') }} as later
inner join
    {{ ref('int_aq__periods') }} as earlier
    on later.project_key = earlier.project_key
    and later.period_number - earlier.period_number
    between 1 and {{ annotation_quality.setting('aq_baseline_periods') }}
