-- One row per project, question, period and watched metric: how it differs from the periods before, and why.
select
    {{ annotation_quality.columns('scopes', 'project period period_start period_number is_recent') }},
    {{ annotation_quality.columns('scopes', 'question') }},
    {{ annotation_quality.columns('changes', 'comparison metric value baseline difference ci_low') }},
    {{ annotation_quality.columns('changes', 'ci_high is_alert is_from_overlap cause turnover_effect') }},
    {{ annotation_quality.columns('changes', 'drift_effect class_mix_effect people is_unrecovered') }},
    labels.label,
    judges.worker_id as judge_id
from {{ ref('int_aq__changes') }} as changes
inner join {{ ref('int_aq__scopes') }} as scopes on changes.scope_key = scopes.scope_key
left join {{ ref('int_aq__labels') }} as labels on changes.label_key = labels.label_key
left join {{ ref('stg_aq__workers') }} as judges on changes.judge_key = judges.worker_key
