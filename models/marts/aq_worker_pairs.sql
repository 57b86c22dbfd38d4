-- One row per project, question and pair of workers with enough shared tasks. `worker_id` sorts first.
{% set aq = annotation_quality %}
with
    scored as (
        select
            worker_key,
            other_key,
            sum(n_reference) as n,
            sum(n_right) / sum(n_reference) as agreement,
            {{ aq.ratio('sum(n_right) * sum(n_reference) - sum(n_reference * n_assigned)', 'power(sum(n_reference), 2) - sum(n_reference * n_assigned)') }}
            as cohen_kappa
        from ({{ aq.class_counts(ref('int_aq__pair_cells'), 'worker_key, other_key') }}) as classes
        group by worker_key, other_key
        having sum(n_reference) >= {{ aq.setting('aq_min_shared_tasks') }}
    )
select
    one.project,
    one.worker_id,
    other.worker_id as other_worker_id,
    cast(scored.n as bigint) as n,
    scored.agreement,
    scored.cohen_kappa,
    case when scored.cohen_kappa is null then 'both always gave the same one label' end as null_reason,
    one.question
from scored
inner join {{ ref('stg_aq__workers') }} as one on scored.worker_key = one.worker_key
inner join {{ ref('stg_aq__workers') }} as other on scored.other_key = other.worker_key
