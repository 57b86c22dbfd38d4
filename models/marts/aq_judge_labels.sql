-- One row per project, question, period, model, reference and label.
select
    {{ annotation_quality.columns('scopes', 'project question period period_start') }},
    workers.worker_id,
    {{ annotation_quality.columns('scored', 'reference precision recall recall_ci_low recall_ci_high') }},
    {{ annotation_quality.columns('scored', 'n_tasks share ci_low ci_high') }},
    labels.label,
    scored.n as n_reference,
    scored.value as corrected_share
from {{ annotation_quality.part('int_aq__metrics', 'judge_labels') }} as scored
inner join {{ ref('int_aq__scopes') }} as scopes on scored.scope_key = scopes.scope_key
inner join {{ ref('stg_aq__workers') }} as workers on scored.worker_key = workers.worker_key
inner join {{ ref('int_aq__labels') }} as labels on scored.label_key = labels.label_key
