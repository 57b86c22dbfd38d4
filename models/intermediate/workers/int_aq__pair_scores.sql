-- One row per pair of workers with enough shared tasks.
with
    scored as (
        select
            worker_key,
            other_key,
            sum(n_reference) as n,
            sum(n_right) / sum(n_reference) as agreement,
            {{ annotation_quality.cohen_kappa() }} as cohen_kappa
        from
            (
                {{ annotation_quality.class_scores(ref('int_aq__pair_cells'), 'worker_key, other_key') }}
            ) as classes
        group by worker_key, other_key
        having sum(n_reference) >= {{ annotation_quality.setting('aq_min_shared_tasks') }}
    )

select
    worker_key,
    other_key,
    cast(n as bigint) as n,
    agreement,
    cohen_kappa,
    case when cohen_kappa is null then 'both always gave the same one label' end as null_reason
from scored
