-- One row per task, round and voted label: the log of how much likelier the votes are if it is the true label
-- than if an unvoted one is.
{{ config(materialized=annotation_quality.internal('view')) }}

with
    questions as (select distinct question_key, n_classes from {{ ref('int_aq__labels') }}),

    weights as (
        select worker_key, ln(smoothed_accuracy / (1 - smoothed_accuracy)) as log_odds
        from {{ ref('int_aq__skills') }}
        where is_whole_project
    ),

    summed as (
        select
            votes.question_key,
            votes.task_key,
            votes.round,
            votes.label_key,
            -- A worker with no first-round answers is as likely right as wrong.
            sum(coalesce(weights.log_odds, 0)) as log_odds,
            count(*) as n_votes
        from {{ ref('stg_aq__votes') }} as votes
        left join weights on votes.worker_key = weights.worker_key
        where {{ annotation_quality.is_choice('votes.question_key') }}
        group by 1, 2, 3, 4
    )

select
    summed.task_key,
    summed.round,
    summed.label_key = verdicts.verdict_key as is_verdict,
    summed.log_odds + summed.n_votes * ln(greatest(questions.n_classes - 1, 1)) as log_ratio,
    cast(questions.n_classes as integer) as n_classes
from summed
inner join
    {{ ref('int_aq__verdicts') }} as verdicts
    on summed.task_key = verdicts.task_key
    and summed.round = verdicts.round
inner join questions on summed.question_key = questions.question_key
