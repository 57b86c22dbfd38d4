-- One row per task with a usable expert label. `label_key` is NULL where experts conflict.
select
    experts.task_key,
    case when min(matches.label_key) = max(matches.label_key) then min(matches.label_key) end as label_key,
    {{ annotation_quality.any_true() }} (experts.sampling = 'random') as is_random
from {{ ref('stg_aq__expert_rows') }} as experts
inner join
    {{ annotation_quality.meanings('expert') }} as matches
    on experts.project = matches.project
    and experts.question = matches.question
    and experts.label = matches.label
where matches.label_key is not null
group by experts.task_key
