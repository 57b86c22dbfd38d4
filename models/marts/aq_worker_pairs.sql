-- One row per project, question and pair of workers with enough shared tasks. `worker_id` sorts first.
select
    one.project,
    one.worker_id,
    other.worker_id as other_worker_id,
    scored.n,
    scored.agreement,
    scored.cohen_kappa,
    scored.null_reason,
    one.question
from {{ ref('int_aq__pair_scores') }} as scored
inner join {{ ref('stg_aq__workers') }} as one on scored.worker_key = one.worker_key
inner join {{ ref('stg_aq__workers') }} as other on scored.other_key = other.worker_key
