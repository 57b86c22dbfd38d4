-- One row per task, round and worker: the vote that counts.
-- depends_on: {{ ref('stg_aq__problems') }}
{{ config(materialized='view') }}

select project_key, period_key, task_key, round, worker_key, label_key, answered_at
from {{ ref('stg_aq__outcomes') }}
where outcome = 'vote'
