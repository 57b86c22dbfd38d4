-- One row per project, question, period, model, reference and confusion cell that is not empty.
select
    {{ annotation_quality.columns('scopes', 'project question period period_start') }},
    workers.worker_id,
    cells.reference,
    truth.label as reference_label,
    assigned.label as assigned_label,
    cells.n
from
    (
        select scope_key, worker_key, reference, reference_key, model_key, cast(sum(n) as bigint) as n
        from {{ ref('int_aq__judge_cells') }}
        where reference != 'none'
        group by 1, 2, 3, 4, 5
    ) as cells
inner join {{ ref('int_aq__scopes') }} as scopes on cells.scope_key = scopes.scope_key
inner join {{ ref('stg_aq__workers') }} as workers on cells.worker_key = workers.worker_key
inner join {{ ref('int_aq__labels') }} as truth on cells.reference_key = truth.label_key
inner join {{ ref('int_aq__labels') }} as assigned on cells.model_key = assigned.label_key
where scopes.slice is null and not {{ annotation_quality.kind_has('is_set') }}
