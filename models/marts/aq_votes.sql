-- One row per vote. It is a table, since a view would change under its readers when an input is refused.
with labels as (select label_key, label from {{ ref('int_aq__labels') }})

select
    questions.project,
    questions.question,
    tasks.task_id,
    votes.round,
    calendar.period,
    workers.worker_id,
    given.label,
    coalesce(graded.verdict, verdict_labels.label) as verdict,
    coalesce(graded.best_label, best_labels.label) as best_label,
    expert_labels.label as expert_label
from {{ ref('stg_aq__votes') }} as votes
inner join
    {{ ref('int_aq__verdicts') }} as verdicts
    on votes.task_key = verdicts.task_key
    and votes.round = verdicts.round
inner join {{ ref('stg_aq__questions') }} as questions on verdicts.question_key = questions.question_key
inner join {{ ref('stg_aq__tasks') }} as tasks on verdicts.task_key = tasks.task_key
inner join
    (select distinct period_key, period from {{ ref('stg_aq__calendar') }}) as calendar
    on verdicts.period_key = calendar.period_key
inner join {{ ref('stg_aq__workers') }} as workers on votes.worker_key = workers.worker_key
inner join labels as given on votes.label_key = given.label_key
inner join labels as verdict_labels on verdicts.verdict_key = verdict_labels.label_key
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
