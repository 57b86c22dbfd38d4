-- One row per row of aq_annotations, with what became of it: 'vote', 'control' or the reason it is set aside.
{{ config(materialized=annotation_quality.internal('view')) }}

select answers.*
from {{ ref('stg_aq__answers') }} as answers
where answers.outcome not in ('vote', 'control', 'model_vote')
union all
select answers.*
from {{ ref('stg_aq__answers') }} as answers
where
    answers.outcome in ('vote', 'control', 'model_vote')
    and not exists (
        select 1
        from {{ ref('stg_aq__repeats') }} as repeats
        where answers.task_key = repeats.task_key and answers.worker_key = repeats.worker_key
    )
union all
select *
from {{ ref('stg_aq__repeats') }}
