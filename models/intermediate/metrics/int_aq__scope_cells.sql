-- One row per scope, comparison and confusion cell.
{{ config(materialized=annotation_quality.internal('view')) }}

select scope_key, comparison, reference_key, assigned_key, cast(sum(n_tasks * n) as bigint) as n
from {{ ref('int_aq__unit_cells') }}
group by scope_key, comparison, reference_key, assigned_key
