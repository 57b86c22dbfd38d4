-- One row per task, round and worker: the vote that counts.
-- Round 0 is the work before a review, on each task that has both an expert label and a rejected answer.
-- Scoring only what a reviewer left standing would find every answer right.
{% set slices = annotation_quality.slice_scopes('votes') %}
{% set place = 'votes.question_key, period_key, votes.slice_key, task_key' %}
with
    reviewed as (
        select
            *,
            row_number() over (
                partition by task_key, worker_key
                order by outcome = 'vote', answered_at nulls last, period_key, label_key, slice_key
            ) as place,
            {{ annotation_quality.any_true() }} (outcome != 'vote') over (
                partition by task_key
            ) as has_rejection
        from {{ ref('stg_aq__outcomes') }}
        where
            round = 1
            and label_key is not null
            and control_key is null
            and worker_key is not null
            and (outcome = 'vote' or not is_approved)
            and task_key in (
                select rejected.task_key
                from {{ ref('stg_aq__answers') }} as rejected
                inner join
                    {{ ref('stg_aq__expert_labels') }} as experts on rejected.task_key = experts.task_key
                where not rejected.is_approved and experts.audit_key is not null
            )
    )
select {{ slices.columns }} {{ place }}, round, worker_key, label_key, answered_at
from {{ ref('stg_aq__outcomes') }} as votes {{ slices.joins }}
where outcome = 'vote'
union all
select {{ slices.columns }} {{ place }}, 0, worker_key, label_key, answered_at
from reviewed as votes {{ slices.joins }}
where place = 1 and has_rejection
