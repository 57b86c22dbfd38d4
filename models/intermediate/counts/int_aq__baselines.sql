-- One row per period's scope and each of those before it that it is compared with.
select
    later.scope_key,
    earlier.scope_key as baseline_key,
    earlier.period_number = min(earlier.period_number) over (partition by later.scope_key) as is_first
from {{ ref('int_aq__scopes') }} as later
inner join
    {{ ref('int_aq__scopes') }} as earlier
    on later.question_key = earlier.question_key
    and later.period_number - earlier.period_number
    between 1 and {{ annotation_quality.setting('aq_baseline_periods') }}
