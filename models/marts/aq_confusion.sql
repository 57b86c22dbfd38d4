-- One row per project, question, period, comparison and confusion cell that is not empty.
select
    {{ annotation_quality.columns('scopes', 'project period period_start') }},
    cells.comparison,
    reference.label as reference_label,
    assigned.label as assigned_label,
    cells.n,
    scopes.question
from
    (
        select scope_key, comparison, reference_key, assigned_key, cast(sum(n_tasks * n) as bigint) as n
        from {{ ref('int_aq__unit_cells') }}
        where trial = 0
        group by 1, 2, 3, 4
    ) as cells
inner join {{ ref('int_aq__scopes') }} as scopes on cells.scope_key = scopes.scope_key
inner join {{ ref('int_aq__labels') }} as reference on cells.reference_key = reference.label_key
inner join {{ ref('int_aq__labels') }} as assigned on cells.assigned_key = assigned.label_key
where scopes.slice is null
