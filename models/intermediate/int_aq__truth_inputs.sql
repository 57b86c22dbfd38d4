-- What the Dawid-Skene model reads: a row per task (worker_key -1, with its verdict and any known class)
-- and a row per vote. A control answer is a task of its own, under a negative key. Suspect controls teach
-- nothing.
{{ config(materialized='view') }}

with
    classes as (
        select label_key, class_index, first_class_key, n_classes
        from {{ ref('int_aq__labels') }}
        where is_class
    ),

    controls as (
        select answers.*
        from {{ ref('stg_aq__control_answers') }} as answers
        inner join
            {{ ref('int_aq__control_health') }} as health
            on answers.task_key = health.task_key
            and not health.is_suspect
    ),

    stacked as (
        select
            verdicts.task_key,
            -1 as worker_key,
            verdicts.verdict_key as label_key,
            coalesce(experts.label_key, health.control_key) as anchor_key
        from {{ ref('int_aq__verdicts') }} as verdicts
        left join {{ ref('stg_aq__expert_labels') }} as experts on verdicts.task_key = experts.task_key
        left join
            {{ ref('int_aq__control_health') }} as health
            on verdicts.task_key = health.task_key
            and not health.is_suspect
        where verdicts.round = 1
        union all
        select task_key, worker_key, label_key, null
        from {{ ref('stg_aq__votes') }}
        where round = 1
        union all
        select - answer_key, -1, label_key, control_key
        from controls
        union all
        select - answer_key, worker_key, label_key, null
        from controls
    )

select
    stacked.task_key,
    stacked.worker_key,
    given.class_index as given_class,
    coalesce(anchors.class_index, -1) as anchor_class,
    given.first_class_key,
    given.n_classes
from stacked
inner join classes as given on stacked.label_key = given.label_key
left join classes as anchors on stacked.anchor_key = anchors.label_key
