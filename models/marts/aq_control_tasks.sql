-- One row per project, question and control task.
select
    {{ annotation_quality.columns('tasks', 'project task_id question task_text') }},
    {{ annotation_quality.columns('health', 'n_answers n_repeats is_too_easy is_overexposed') }},
    coalesce(fitted.value, health.accuracy) as accuracy,
    health.is_suspect or coalesce(fitted.is_suspect, false) as is_suspect,
    controls.label as control_label,
    commonest.label as commonest_answer
from {{ ref('int_aq__control_health') }} as health
inner join {{ ref('stg_aq__tasks') }} as tasks on health.task_key = tasks.task_key
inner join {{ ref('int_aq__labels') }} as controls on health.control_key = controls.label_key
inner join {{ ref('int_aq__labels') }} as commonest on health.commonest_key = commonest.label_key
left join
    {{ annotation_quality.part('int_aq__fit', 'controls') }} as fitted on health.task_key = fitted.task_key
