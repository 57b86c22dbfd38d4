-- One row per task, round and label: how many votes the label got, and when. Round 0 is the work before a
-- review.
select
    question_key,
    task_key,
    round,
    label_key,
    cast(count(*) as integer) as n_votes,
    min(answered_at) as first_at,
    {{ annotation_quality.first_period('answered_at') }} as period_key
from {{ ref('stg_aq__votes') }}
group by question_key, task_key, round, label_key
