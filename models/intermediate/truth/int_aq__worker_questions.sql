-- One row per worker: their question, and how many classes it has.
{{ config(materialized=annotation_quality.internal('view')) }}
-- depends_on: {{ ref('stg_aq__problems') }}
select
    workers.worker_key,
    workers.question_key,
    case when questions.kind = 'choice' then questions.n_classes else 0 end as n_classes
from {{ ref('stg_aq__workers') }} as workers
inner join
    (select distinct question_key, kind, n_classes from {{ ref('int_aq__labels') }}) as questions
    on workers.question_key = questions.question_key
