-- One row per question and task id, with the integer key that stands for it in the large tables.
select {{ annotation_quality.row_key() }} as task_key, project, question, task_id, task_text
from
    (
        select project, question, task_id, min(task_text) as task_text
        from {{ ref('stg_aq__rows') }}
        where task_id is not null
        group by project, question, task_id
    ) as ids
