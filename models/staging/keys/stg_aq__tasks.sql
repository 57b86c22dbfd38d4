-- One row per project and task id, with the integer key that stands for it in the large tables.
select {{ annotation_quality.row_key() }} as task_key, project, task_id
from (select distinct project, task_id from {{ ref('stg_aq__rows') }} where task_id is not null) as ids
