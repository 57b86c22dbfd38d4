-- One row per project and worker id. Keys follow the order of the ids.
select cast(row_number() over (order by project, worker_id) as integer) as worker_key, project, worker_id
from (select distinct project, worker_id from {{ ref('stg_aq__rows') }} where worker_id is not null) as ids
