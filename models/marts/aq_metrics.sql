-- One row per project, question, period, comparison, metric and label (NULL unless per label).
select
    {{ annotation_quality.columns('scopes', 'project period period_start period_number question') }},
    {{ annotation_quality.columns('metrics', 'comparison metric value n ci_low ci_high null_reason') }},
    labels.label
from {{ annotation_quality.part('int_aq__metrics', 'metrics') }} as metrics
inner join {{ ref('int_aq__scopes') }} as scopes on metrics.scope_key = scopes.scope_key
left join {{ ref('int_aq__labels') }} as labels on metrics.label_key = labels.label_key
-- Those rows are only for the gates; aq_judges has each model's own.
where metrics.comparison != 'worst_judge' and scopes.slice is null
