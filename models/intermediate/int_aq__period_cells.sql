-- One row per period, comparison and confusion cell.
{{ config(materialized='view') }}

select period_key, comparison, reference_key, assigned_key, cast(sum(n_tasks * n) as bigint) as n
from {{ ref('int_aq__unit_cells') }}
group by period_key, comparison, reference_key, assigned_key
