-- One row per project, question, period and watched metric: how it differs from the periods before, and why.
select
    scopes.project,
    scopes.period,
    scopes.period_start,
    scopes.period_number,
    changes.comparison,
    changes.metric,
    labels.label,
    changes.value,
    changes.baseline,
    changes.difference,
    changes.ci_low,
    changes.ci_high,
    changes.is_alert,
    scopes.is_recent,
    changes.is_from_overlap,
    changes.cause,
    changes.turnover_effect,
    changes.drift_effect,
    changes.class_mix_effect,
    scopes.question,
    judges.worker_id as judge_id,
    changes.people,
    changes.is_unrecovered
from {{ ref('int_aq__changes') }} as changes
inner join {{ ref('int_aq__scopes') }} as scopes on changes.scope_key = scopes.scope_key
left join {{ ref('int_aq__labels') }} as labels on changes.label_key = labels.label_key
left join {{ ref('stg_aq__workers') }} as judges on changes.judge_key = judges.worker_key
