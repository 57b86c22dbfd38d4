-- One row per project, question, queue and task to send out.
select
    {{ annotation_quality.columns('queued', 'project queue task_id rank reason question questions') }},
    {{ annotation_quality.columns('queued', 'left_item right_item') }},
    tasks.task_text,
    coalesce(graded.verdict, labels.label) as verdict,
    queued.sampling as {{ annotation_quality.column_name('sample') }},
    workers.worker_id as reviewed_worker_id
from {{ ref('int_aq__queued_tasks') }} as queued
left join {{ ref('stg_aq__tasks') }} as tasks on queued.task_key = tasks.task_key
left join {{ ref('int_aq__labels') }} as labels on queued.verdict_key = labels.label_key
left join {{ ref('stg_aq__workers') }} as workers on queued.worker_key = workers.worker_key
left join
    (select * from {{ ref('int_aq__fit') }} where verdict is not null and round = 1) as graded
    on queued.task_key = graded.task_key
