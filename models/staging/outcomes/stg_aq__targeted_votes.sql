-- One row per task and worker who answered it from the relabel queue.
select distinct tasks.task_key, workers.worker_key
from {{ ref('stg_aq__rows') }} as given
inner join {{ ref('stg_aq__tasks') }} as tasks using (project, question, task_id)
inner join {{ ref('stg_aq__workers') }} as workers using (project, question, worker_id)
where given.is_targeted and given.set_aside_as is null and not given.is_model
