-- One row per project, question and kind of doubt about its input.
select
    questions.project,
    questions.question,
    {{ annotation_quality.columns('problems', 'code n_rows message') }},
    problems.blocks_pass
from {{ annotation_quality.part('stg_aq__problems', 'problems') }} as problems
inner join
    {{ annotation_quality.questions() }} as questions
    on coalesce(problems.project, questions.project) = questions.project
    and coalesce(problems.question, questions.question) = questions.question
