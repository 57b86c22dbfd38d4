-- One row per worker, given class and true class of control answers. Suspect controls teach nothing.
{{ config(materialized=annotation_quality.internal('view')) }}

select answers.worker_key, given.class_index as given_class, truth.class_index as true_class, count(*) as n
from {{ ref('stg_aq__control_answers') }} as answers
inner join
    {{ ref('int_aq__control_health') }} as health
    on answers.task_key = health.task_key
    and not health.is_suspect
inner join {{ ref('int_aq__labels') }} as given on answers.label_key = given.label_key
inner join {{ ref('int_aq__labels') }} as truth on answers.control_key = truth.label_key
where given.kind = 'choice'
group by answers.worker_key, given.class_index, truth.class_index
