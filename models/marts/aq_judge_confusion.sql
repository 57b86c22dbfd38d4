-- One row per project, question, period, model, reference and confusion cell that is not empty.
select
    {{ annotation_quality.columns('scopes', 'project question period period_start') }},
    workers.worker_id,
    cells.reference,
    truth.label as reference_label,
    coalesce(assigned.label, '(no answer)') as assigned_label,
    cast({{ annotation_quality.round_to('cells.n + 1e-6', 0) }} as bigint) as n
from
    (
        select scope_key, worker_key, reference, reference_key, model_key, sum(n_alike) as n
        from {{ annotation_quality.part('int_aq__fit', 'judge_cells') }} as cells
        where reference != 'none'
        group by 1, 2, 3, 4, 5
    ) as cells
inner join {{ ref('int_aq__scopes') }} as scopes on cells.scope_key = scopes.scope_key
inner join {{ ref('stg_aq__workers') }} as workers on cells.worker_key = workers.worker_key
inner join {{ ref('int_aq__labels') }} as truth on cells.reference_key = truth.label_key
left join {{ ref('int_aq__labels') }} as assigned on cells.model_key = assigned.label_key
where scopes.slice is null and not {{ annotation_quality.kind_has('is_set') }}
