-- One row per scope and finding on its workers.
with
    counted as (
        select
            scope_key,
            count(case when {{ annotation_quality.has_red_flag() }} then 1 end) as n_flagged,
            count(case when action = 'remove' then 1 end) as n_to_remove
        from {{ ref('int_aq__worker_profiles') }}
        group by scope_key
    )

select
    scope_key,
    'flagged_workers' as code,
    n_flagged
    || case when n_flagged = 1 then ' worker shows' else ' workers show' end
    || ' a red flag.' as diagnosis,
    'Review the flagged workers in aq_workers.' as advice
from counted
where n_flagged > 0
union all
select
    scope_key,
    'guessing_workers',
    n_to_remove
    || case when n_to_remove = 1 then ' worker' else ' workers' end
    || ' cannot be told from guessing.',
    'Read action_reason and some answers before you remove anyone.'
from counted
where n_to_remove > 0
