-- One row per task, round and worker: the vote that counts.
{{ config(materialized=annotation_quality.internal('view')) }}

select question_key, period_key, slice_key, task_key, round, worker_key, label_key, answered_at
from {{ ref('stg_aq__outcomes') }}
where outcome = 'vote'
