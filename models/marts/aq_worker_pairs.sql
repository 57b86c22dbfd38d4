-- One row per project and pair of workers with enough shared tasks. `worker_id` sorts first.
with
    scored as (
        select
            worker_key,
            other_key,
            sum(n_reference) as n,
            sum(n_right) / sum(n_reference) as agreement,
            sum(n_reference * n_assigned) / power(sum(n_reference), 2) as chance
        from
            (
                {{ annotation_quality.class_scores(ref('int_aq__pair_cells'), 'worker_key, other_key') }}
            ) as classes
        group by worker_key, other_key
        having sum(n_reference) >= {{ annotation_quality.setting('aq_min_shared_tasks') }}
    )

select
    one.project,
    one.worker_id,
    other.worker_id as other_worker_id,
    cast(scored.n as bigint) as n,
    scored.agreement,
    {{ annotation_quality.ratio('scored.agreement - scored.chance', '1 - scored.chance') }} as cohen_kappa,
    case when scored.chance = 1 then 'both always gave the same one label' end as null_reason
from scored
inner join {{ ref('stg_aq__workers') }} as one on scored.worker_key = one.worker_key
inner join {{ ref('stg_aq__workers') }} as other on scored.other_key = other.worker_key
