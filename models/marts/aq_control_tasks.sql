-- One row per project, question and control task.
-- depends_on: {{ ref('stg_aq__problems') }}
select
    tasks.project,
    tasks.task_id,
    controls.label as control_label,
    commonest.label as commonest_answer,
    health.n_answers,
    health.n_repeats,
    health.accuracy,
    health.is_suspect,
    health.is_too_easy,
    health.is_overexposed,
    tasks.question,
    tasks.task_text
from {{ ref('int_aq__control_health') }} as health
inner join {{ ref('stg_aq__tasks') }} as tasks on health.task_key = tasks.task_key
inner join {{ ref('int_aq__labels') }} as controls on health.control_key = controls.label_key
inner join {{ ref('int_aq__labels') }} as commonest on health.commonest_key = commonest.label_key
