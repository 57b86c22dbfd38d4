-- One row per project, question, task and round.
with labels as (select label_key, label from {{ ref('int_aq__labels') }})

select
    calendar.project,
    tasks.task_id,
    verdicts.round,
    calendar.period,
    calendar.period_start,
    verdicts.n_votes,
    coalesce(graded.verdict, verdict_labels.label) as verdict,
    coalesce(graded.is_tie, verdicts.is_tie) as is_tie,
    case
        when graded.task_key is null
        then {{ annotation_quality.ratio('verdicts.n_verdict_votes', 'verdicts.n_votes') }}
    end as credibility,
    posterior.consistency,
    expert_labels.label as expert_label,
    coalesce(graded.best_label, best_labels.label) as best_label,
    coalesce(graded.best_probability, best.best_probability) as best_label_probability,
    tasks.task_text,
    calendar.question,
    graded.mean_value,
    graded.best_value,
    graded.best_value_error,
    tasks.left_item,
    tasks.right_item
from {{ ref('int_aq__verdicts') }} as verdicts
inner join {{ ref('stg_aq__tasks') }} as tasks on verdicts.task_key = tasks.task_key
inner join
    (
        select distinct project, question, period_key, period, period_start from {{ ref('stg_aq__calendar') }}
    ) as calendar
    on verdicts.period_key = calendar.period_key
inner join labels as verdict_labels on verdicts.verdict_key = verdict_labels.label_key
left join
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
left join
    {{ annotation_quality.graded_rows('tasks') }} as graded
    on verdicts.task_key = graded.task_key
    and verdicts.round = graded.round
where verdicts.round > 0
