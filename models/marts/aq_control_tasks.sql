-- One row per project, question and control task.
-- depends_on: {{ ref('stg_aq__problems') }}
select
    {{ annotation_quality.columns('tasks', 'project task_id question task_text') }},
    {{ annotation_quality.columns('health', 'n_answers n_repeats accuracy is_suspect is_too_easy') }},
    {{ annotation_quality.columns('health', 'is_overexposed') }},
    controls.label as control_label,
    commonest.label as commonest_answer
from {{ ref('int_aq__control_health') }} as health
inner join {{ ref('stg_aq__tasks') }} as tasks on health.task_key = tasks.task_key
inner join {{ ref('int_aq__labels') }} as controls on health.control_key = controls.label_key
inner join {{ ref('int_aq__labels') }} as commonest on health.commonest_key = commonest.label_key
