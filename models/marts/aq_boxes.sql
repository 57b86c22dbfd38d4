-- One row per project, question of boxes, task and object of its first round.
select
    {{ annotation_quality.columns('tasks', 'project question task_id') }},
    {{ annotation_quality.columns('boxes', 'x_min y_min x_max y_max probability is_best') }},
    labels.label,
    cast(n as integer) as n_votes
from {{ annotation_quality.part('int_aq__fit', 'boxes') }} as boxes
inner join {{ ref('stg_aq__tasks') }} as tasks on boxes.task_key = tasks.task_key
inner join {{ ref('int_aq__labels') }} as labels on boxes.label_key = labels.label_key
