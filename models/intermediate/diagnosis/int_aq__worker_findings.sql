-- One row per scope and finding on its workers. Much work is no fault, so that flag does not count.
with
    counted as (
        select
            scope_key,
            count(
                case
                    when
                        is_too_fast
                        or is_single_answer
                        or is_often_overdue
                        or is_control_gamer
                        or is_drifting
                        or is_position_biased
                    then 1
                end
            ) as n_flagged,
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
