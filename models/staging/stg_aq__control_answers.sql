-- One row per control task and worker: the answer that is scored.
-- depends_on: {{ ref('stg_aq__problems') }}
select
    {{ annotation_quality.row_key() }} as answer_key,
    project_key,
    period_key,
    task_key,
    worker_key,
    label_key,
    control_key
from {{ ref('stg_aq__outcomes') }}
where outcome = 'control'
