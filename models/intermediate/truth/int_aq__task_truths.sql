-- One row per task, as it was submitted: its verdict, and its class where that is known. A suspect control
-- is not.
{{ config(materialized=annotation_quality.internal('view')) }}

with
    -- Drawn by hash, so that it is the same on every engine.
    calibration_sample as (
        select
            verdicts.task_key,
            row_number() over (partition by question_key order by md5(tasks.task_id)) as place
        from {{ ref('int_aq__verdicts') }} as verdicts
        inner join {{ ref('stg_aq__tasks') }} as tasks on verdicts.task_key = tasks.task_key
        where audit_key is not null
    )

select
    verdicts.task_key,
    voted.class_index as verdict_class,
    known.class_index as known_class,
    voted.n_classes,
    verdicts.audit_key is not null as is_audited,
    case
        when sampled.place <= {{ annotation_quality.limits().calibration_max_tasks }} then known.class_index
    end as sample_class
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
left join calibration_sample as sampled on verdicts.task_key = sampled.task_key
where verdicts.is_as_submitted and voted.kind = 'choice'
