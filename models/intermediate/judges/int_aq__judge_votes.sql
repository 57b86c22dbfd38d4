-- One row per model and task that it answered, with what people and experts said of the task.
-- depends_on: {{ ref('stg_aq__problems') }}
with
    models as (select * from {{ ref('stg_aq__outcomes') }} where outcome = 'model_vote' and round = 1),

    targeted as (
        select task_key, count(*) as n_votes from {{ ref('stg_aq__targeted_votes') }} group by task_key
    )

select
    models.question_key,
    coalesce(verdicts.period_key, models.period_key) as period_key,
    models.slice_key,
    models.task_key,
    models.worker_key,
    models.label_key as model_key,
    verdicts.round,
    coalesce(verdicts.n_votes, 0) as n_task_votes,
    verdicts.verdict_key,
    case
        when verdicts.task_key is not null
        then verdicts.audit_key
        when experts.is_random
        then experts.label_key
    end as audit_key,
    -- People met it only because someone picked it, so it is no part of a random sample.
    coalesce(targeted.n_votes >= verdicts.n_votes, false) as is_picked
from models
left join
    {{ ref('int_aq__verdicts') }} as verdicts
    on models.task_key = verdicts.task_key
    and verdicts.is_as_submitted
left join {{ ref('stg_aq__expert_labels') }} as experts on models.task_key = experts.task_key
left join targeted on models.task_key = targeted.task_key
