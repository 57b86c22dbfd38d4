-- One row per vote. It is a table, since a view would change under its readers when an input is refused.
{% set aq = annotation_quality %}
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
inner join {{ ref('int_aq__verdicts') }} as verdicts using (task_key, round)
inner join {{ ref('stg_aq__tasks') }} as tasks using (task_key)
inner join {{ ref('stg_aq__workers') }} as workers on votes.worker_key = workers.worker_key
inner join labels as given on votes.label_key = given.label_key
inner join {{ aq.periods() }} as calendar on verdicts.period_key = calendar.period_key
inner join labels as verdict_labels on verdicts.verdict_key = verdict_labels.label_key
left join {{ aq.part('int_aq__fit', 'tasks') }} as fitted using (task_key, round)
left join labels as best_labels on fitted.best_key = best_labels.label_key
left join labels as expert_labels on verdicts.expert_key = expert_labels.label_key
where votes.round > 0
