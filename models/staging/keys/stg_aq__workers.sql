-- One row per question and worker id. Keys follow the order of the ids.
select
    cast(row_number() over (order by questions.question_key, ids.worker_id) as integer) as worker_key,
    questions.question_key,
    ids.project,
    ids.question,
    ids.worker_id
from
    (
        select project, question, worker_id
        from {{ annotation_quality.rows() }}
        group by project, question, worker_id
        having count(worker_id) > 0
    ) as ids
inner join
    {{ annotation_quality.questions() }} as questions
    on ids.project = questions.project
    and ids.question = questions.question
