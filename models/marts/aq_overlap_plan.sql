-- One row per project, question and number of votes a task: how often the verdict would be right.
select
    questions.project,
    plan.n_votes,
    plan.expected_accuracy,
    plan.ci_low,
    plan.ci_high,
    plan.basis,
    plan.reference,
    plan.n_tasks,
    plan.null_reason,
    plan.is_ceiling,
    plan.target_accuracy,
    plan.votes_needed,
    questions.question
from {{ ref('int_aq__overlap_plan') }} as plan
inner join {{ ref('stg_aq__questions') }} as questions on plan.question_key = questions.question_key
