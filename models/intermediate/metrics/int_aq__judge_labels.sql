-- One row per scope, model, reference and label of a choice: the model's scores on it, and its share of all
-- tasks.
{% set keys = 'scope_key, worker_key, reference, label_key' %}

with
    given as (
        select scope_key, worker_key, model_key as label_key, count(*) as n_given
        from {{ annotation_quality.in_scopes(ref('int_aq__judge_votes')) }} as scoped
        group by scope_key, worker_key, model_key
    ),

    classes as (
        {{ annotation_quality.class_scores(ref('int_aq__judge_cells'), 'scope_key, worker_key, reference') }}
    ),

    checked as (select distinct scope_key, worker_key, reference from classes),

    used as (
        select worker_key, label_key
        from given
        union
        select worker_key, label_key
        from classes
    ),

    listed as (
        select
            scope_key, worker_key, reference, label_key, n_tasks, {{ annotation_quality.confidence_z() }} as z
        from
            (
                select scope_key, worker_key, sum(n_given) as n_tasks
                from given
                group by scope_key, worker_key
            ) as sizes
        inner join used using (worker_key)
        left join checked using (scope_key, worker_key)
        where label_key in (select label_key from {{ ref('int_aq__labels') }} where kind = 'choice')
    )

select
    {{ keys }},
    cast(n_tasks as bigint) as n_tasks,
    {{ annotation_quality.ratio('coalesce(n_given, 0)', 'n_tasks') }} as share,
    cast(coalesce(n_reference, 0) as bigint) as n_reference,
    precision,
    recall,
    abs({{ annotation_quality.wilson('recall', 'n_reference', '-z') }}) as recall_low,
    1 - abs(1 - {{ annotation_quality.wilson('recall', 'n_reference', 'z') }}) as recall_high,
    corrected.value as corrected_share,
    corrected.ci_low,
    corrected.ci_high
from listed
left join given using (scope_key, worker_key, label_key)
left join classes using ({{ keys }})
left join
    (
        select scope_key, judge_key as worker_key, reference, label_key, value, ci_low, ci_high
        from {{ ref('int_aq__corrected_prevalence') }}
    ) as corrected using ({{ keys }})
