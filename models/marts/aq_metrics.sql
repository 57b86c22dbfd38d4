-- One row per project, question, period, comparison, metric and label (NULL unless per label).
select
    scopes.project,
    scopes.period,
    scopes.period_start,
    scopes.period_number,
    metrics.comparison,
    metrics.metric,
    labels.label,
    metrics.value,
    metrics.n,
    metrics.ci_low,
    metrics.ci_high,
    metrics.null_reason,
    scopes.question
from {{ ref('int_aq__metrics') }} as metrics
inner join {{ ref('int_aq__scopes') }} as scopes on metrics.scope_key = scopes.scope_key
left join {{ ref('int_aq__labels') }} as labels on metrics.label_key = labels.label_key
-- Those rows are only for the gates; aq_judges has each model's own.
where metrics.comparison != 'worst_judge'
