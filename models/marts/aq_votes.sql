-- One row per vote. It is a table, since a view would change under its readers when an input is refused.
with labels as (select label_key, label from {{ ref('int_aq__labels') }})
select
    calendar.project,
    calendar.question,
    tasks.task_id,
    votes.round,
    calendar.period,
    workers.worker_id,
    given.label,
    coalesce(fitted.verdict, verdict_labels.label) as verdict,
    coalesce(fitted.best_label, best_labels.label) as best_label,
    expert_labels.label as expert_label
from {{ ref('stg_aq__votes') }} as votes
inner join
    {{ ref('int_aq__verdicts') }} as verdicts
    on votes.task_key = verdicts.task_key
    and votes.round = verdicts.round
inner join {{ ref('stg_aq__tasks') }} as tasks on verdicts.task_key = tasks.task_key
inner join {{ ref('stg_aq__workers') }} as workers on votes.worker_key = workers.worker_key
inner join labels as given on votes.label_key = given.label_key
inner join
    (
        select distinct project, question, period_key, period, period_start from {{ ref('stg_aq__calendar') }}
    ) as calendar
    on verdicts.period_key = calendar.period_key
inner join labels as verdict_labels on verdicts.verdict_key = verdict_labels.label_key
left join
    {{ annotation_quality.part('int_aq__fit', 'tasks') }} as fitted
    on verdicts.task_key = fitted.task_key
    and verdicts.round = fitted.round
left join labels as best_labels on fitted.best_key = best_labels.label_key
left join labels as expert_labels on verdicts.expert_key = expert_labels.label_key
where verdicts.round > 0
