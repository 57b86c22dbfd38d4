-- One row per project, question of spans, task and span of its first round.
select
    {{ annotation_quality.columns('tasks', 'project question task_id') }},
    span_start,
    span_end,
    labels.label,
    cast(n as integer) as n_votes,
    probability,
    is_best
from {{ annotation_quality.part('int_aq__fit', 'spans') }} as spans
inner join {{ ref('stg_aq__tasks') }} as tasks on spans.task_key = tasks.task_key
inner join {{ ref('int_aq__labels') }} as labels on spans.label_key = labels.label_key
