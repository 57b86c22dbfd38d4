-- One row per question and outcome.
with
    counted as (
        select question_key, outcome, cast(sum(n_rows) as bigint) as n
        from {{ ref('stg_aq__outcomes') }}
        group by question_key, outcome
    )

select questions.project, questions.question, counted.outcome, counted.n
from counted
inner join {{ ref('stg_aq__questions') }} as questions on counted.question_key = questions.question_key
