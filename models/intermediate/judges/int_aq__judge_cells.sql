-- One row per scope, model, reference and confusion cell.
select scope_key, worker_key, reference, reference_key, model_key as assigned_key, count(*) as n
from {{ annotation_quality.in_all_scopes(ref('int_aq__judged_tasks'), is_per_task=false) }} as scoped
group by scope_key, worker_key, reference, reference_key, model_key
