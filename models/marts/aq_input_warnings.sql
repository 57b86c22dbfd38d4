-- One row per project, question and kind of doubt about its input.
select
    questions.project,
    questions.question,
    problems.code,
    problems.n_rows,
    problems.message,
    problems.blocks_pass
from {{ ref('stg_aq__problems') }} as problems
inner join
    {{ ref('stg_aq__questions') }} as questions
    on coalesce(problems.project, questions.project) = questions.project
    and coalesce(problems.question, questions.question) = questions.question
