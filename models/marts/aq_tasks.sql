-- One row per project, task and round.
with labels as (select label_key, label from {{ ref('int_aq__labels') }})

select
    calendar.project,
    tasks.task_id,
    verdicts.round,
    calendar.period,
    calendar.period_start,
    verdicts.n_votes,
    verdict_labels.label as verdict,
    verdicts.is_tie,
    {{ annotation_quality.ratio('verdicts.n_verdict_votes', 'verdicts.n_votes') }} as credibility,
    posterior.consistency,
    expert_labels.label as expert_label,
    best_labels.label as best_label,
    best.best_probability as best_label_probability,
    tasks.task_text
from {{ ref('int_aq__verdicts') }} as verdicts
inner join {{ ref('stg_aq__tasks') }} as tasks on verdicts.task_key = tasks.task_key
inner join
    (select distinct project, period_key, period, period_start from {{ ref('stg_aq__calendar') }}) as calendar
    on verdicts.period_key = calendar.period_key
inner join labels as verdict_labels on verdicts.verdict_key = verdict_labels.label_key
inner join
    {{ ref('int_aq__consistency') }} as posterior
    on verdicts.task_key = posterior.task_key
    and verdicts.round = posterior.round
left join
    {{ ref('int_aq__best_labels') }} as best
    on verdicts.task_key = best.task_key
    and verdicts.round = best.round
left join labels as best_labels on best.best_key = best_labels.label_key
left join {{ ref('stg_aq__expert_labels') }} as experts on verdicts.task_key = experts.task_key
left join labels as expert_labels on experts.label_key = expert_labels.label_key
