-- One row per first-round task: its best label. Without shared tasks, controls or experts nothing shows how
-- often workers err, so there is no probability.
{{ config(materialized=annotation_quality.internal('view')) }}

with
    informed as (
        select distinct workers.question_key
        from {{ ref('int_aq__worker_confusions') }} as cells
        inner join {{ ref('stg_aq__workers') }} as workers on cells.worker_key = workers.worker_key
        where cells.n > 0
    ),

    classes as (
        select
            labels.question_key,
            labels.class_index,
            labels.label_key,
            informed.question_key is not null and labels.n_classes > 1 as is_informed
        from {{ ref('int_aq__labels') }} as labels
        left join informed on labels.question_key = informed.question_key
        where labels.is_class
    )

select
    verdicts.*,
    experts.label_key as expert_key,
    coalesce(experts.label_key, classes.label_key) as best_key,
    case
        when experts.label_key is not null then 1 when classes.is_informed then fitted.best_probability
    end as best_probability,
    case
        when experts.label_key is null and health.task_key is null and classes.is_informed
        then 1 - fitted.best_probability
    end as doubt
from {{ ref('int_aq__verdicts') }} as verdicts
inner join {{ ref('int_aq__task_posteriors') }} as fitted on verdicts.task_key = fitted.task_key
inner join classes on verdicts.question_key = classes.question_key and fitted.best_class = classes.class_index
left join {{ ref('stg_aq__expert_labels') }} as experts on verdicts.task_key = experts.task_key
left join
    {{ ref('int_aq__control_health') }} as health
    on verdicts.task_key = health.task_key
    and not health.is_suspect
where verdicts.round = 1
