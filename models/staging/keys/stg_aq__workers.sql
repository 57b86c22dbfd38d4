-- One row per question and worker id. Keys follow the order of the ids.
select
    cast(row_number() over (order by questions.question_key, ids.worker_id) as integer) as worker_key,
    questions.question_key,
    ids.project,
    ids.question,
    ids.worker_id
from
    (
        select distinct project, question, worker_id
        from {{ ref('stg_aq__rows') }}
        where worker_id is not null
    ) as ids
inner join
    {{ ref('stg_aq__questions') }} as questions
    on ids.project = questions.project
    and ids.question = questions.question
