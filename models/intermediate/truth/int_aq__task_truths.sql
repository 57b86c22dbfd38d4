-- One row per first-round task: its verdict, and its class where that is known. A suspect control is not.
{{ config(materialized=annotation_quality.internal('view')) }}

select
    verdicts.task_key, voted.class_index as verdict_class, known.class_index as known_class, voted.n_classes
from {{ ref('int_aq__verdicts') }} as verdicts
inner join {{ ref('int_aq__labels') }} as voted on verdicts.verdict_key = voted.label_key
left join {{ ref('stg_aq__expert_labels') }} as experts on verdicts.task_key = experts.task_key
left join
    {{ ref('int_aq__control_health') }} as health
    on verdicts.task_key = health.task_key
    and not health.is_suspect
left join
    {{ ref('int_aq__labels') }} as known
    on coalesce(experts.label_key, health.control_key) = known.label_key
    and known.is_class
where verdicts.round = 1
