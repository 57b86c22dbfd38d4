-- One row per project, question, period, model and reference: the model's accuracy beside a human's on the
-- same tasks.
select
    scopes.project,
    scopes.period,
    scopes.period_start,
    workers.worker_id,
    scores.reference,
    scores.n,
    scores.accuracy,
    scores.human_accuracy,
    scores.value as difference,
    scores.ci_low,
    scores.ci_high,
    scores.verdict_agreement,
    scopes.question
from {{ ref('int_aq__judge_scores') }} as scores
inner join {{ ref('int_aq__scopes') }} as scopes on scores.scope_key = scopes.scope_key
inner join {{ ref('stg_aq__workers') }} as workers on scores.worker_key = workers.worker_key
