-- One row per project, question, period, model, reference and label.
select
    scopes.project,
    scopes.question,
    scopes.period,
    scopes.period_start,
    workers.worker_id,
    scored.reference,
    labels.label,
    scored.n_reference,
    scored.precision,
    scored.recall,
    scored.recall_low as recall_ci_low,
    scored.recall_high as recall_ci_high,
    scored.n_tasks,
    scored.share,
    scored.corrected_share,
    scored.ci_low,
    scored.ci_high
from {{ ref('int_aq__judge_labels') }} as scored
inner join {{ ref('int_aq__scopes') }} as scopes on scored.scope_key = scopes.scope_key
inner join {{ ref('stg_aq__workers') }} as workers on scored.worker_key = workers.worker_key
inner join {{ ref('int_aq__labels') }} as labels on scored.label_key = labels.label_key
