-- The first-round votes of the workers who may be paired. A task with n votes has n (n - 1) / 2 pairs, so
-- past a budget only the busiest workers are paired, on all their tasks.
{{ config(materialized=annotation_quality.internal('view')) }}
{% set limits = annotation_quality.limits() %}

with
    budgets as (
        select
            question_key,
            sum(n_votes) * sqrt(
                greatest({{ limits.pair_budget }}, {{ limits.pair_budget_per_vote }} * sum(n_votes))
                / greatest(sum(cast(n_votes as {{ annotation_quality.double() }}) * (n_votes - 1) / 2), 1)
            ) as vote_budget
        from {{ ref('int_aq__verdicts') }}
        where round = 1
        group by question_key
    ),

    busiest_first as (
        select
            skills.worker_key,
            budgets.vote_budget,
            sum(skills.n_votes) over (
                partition by skills.question_key order by skills.n_votes desc, skills.worker_key
            )
            - skills.n_votes as votes_before
        from {{ ref('int_aq__skills') }} as skills
        inner join budgets on skills.question_key = budgets.question_key
        where
            skills.is_whole_project
            and skills.mv_n_answers >= {{ annotation_quality.setting('aq_min_shared_tasks') }}
    )

select task_key, worker_key, label_key
from {{ ref('stg_aq__votes') }}
where round = 1 and worker_key in (select worker_key from busiest_first where votes_before < vote_budget)
