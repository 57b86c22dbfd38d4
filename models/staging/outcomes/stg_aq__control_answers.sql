-- One row per control task and worker: the answer that is scored.
select question_key, period_key, slice_key, task_key, worker_key, label_key, control_key
from {{ ref('stg_aq__outcomes') }}
where outcome = 'control'
