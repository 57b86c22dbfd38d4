-- One row per row of aq_annotations, with what became of it: 'vote', 'control' or the reason it is set aside.
{{ config(materialized=annotation_quality.internal('view')) }}
-- For `not exists`, DuckDB would first list all distinct pairs, on every read of this view.
select {{ annotation_quality.answer_keys() }}, round, outcome
from {{ ref('stg_aq__answers') }} as answers
left join
    (select distinct task_key as task, worker_key as worker from {{ ref('stg_aq__repeats') }}) as repeats
    on answers.task_key = repeats.task
    and answers.worker_key = repeats.worker
where repeats.task is null or answers.outcome not in ('vote', 'control')
union all
select *
from {{ ref('stg_aq__repeats') }}
